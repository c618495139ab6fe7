"""The words of time expressions: the sets that the patterns name, and what each word means."""

from collections.abc import Collection

_MONTH_NAMES = """january february march april may june july august september october november
    december"""
MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3])
} | {"sept": 9}

_SMALL_NUMBERS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
UNITS_PLACE = {word: number for number, word in enumerate(_SMALL_NUMBERS.split(), 1)}
TENS = {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}

# Each unit's ISO 8601 pattern and length in days.
_UNIT_NAMES = {
    ("PT{}S", 1 / 86_400): "seconds sec secs",
    ("PT{}M", 1 / 1440): "minute minutes min mins moments",
    ("PT{}H", 1 / 24): "hour hours hr hrs h",
    ("P{}D", 1.0): "day days d night nights",
    ("P{}W", 7.0): "week weeks wk wks",
    ("P{}M", 30.4): "month months mo mos mon mth mths",
    ("P{}Y", 365.25): "year years yr yrs",
}
UNITS = {word: unit for unit, words in _UNIT_NAMES.items() for word in words.split()}

VACCINE_WORDS = """vax vaxs vac vacc vaccine vaccines vaccination vaccinations vaccinated
    immunization immunizations immunisation immunisations immunized immunised imm immun shot shots
    jab booster inoculation imms immuns imz iz vacs vaccs"""
DOSE_WORDS = (
    "dose doses injection injections inj inject infusion administration drug medication therapy"
)
EXPOSURE_WORDS = frozenset(f"{VACCINE_WORDS} {DOSE_WORDS}".split())
_WEEKDAY_NAMES = (
    *("monday", "tuesday tues", "wednesday wed weds", "thursday thur thurs"),
    *("friday fri", "saturday", "sunday"),
)
WEEKDAYS = [names.split()[0] for names in _WEEKDAY_NAMES]
_ORDINAL_NAMES = "first second third fourth fifth sixth seventh eighth ninth tenth"
ORDINALS = _ORDINAL_NAMES.split()
_SYNONYMS = {
    "after": "aft post following from of into past",
    "later": "afterwards afterward thereafter",
    "earlier": "previously",
    "before": "prior",
    "within": "w with less",
    "few": "several many some",
    "day": "noc nite",
    "minute": '"',
    "history": "hx",
    "half": "½",
    "2": "couple",
    "a": "an",
}
_FILLERS = "the his her my for x lasted lasting over to or through than in s , . - ' # + :"

# Stand-ins for the numbers that are not listed: those of 8 to 10 characters, and shorter ones.
LONG_NUMBER, OTHER_NUMBER = "<long>", "<number>"


def _numerals(low: int, high: int) -> list[str]:
    return [f"{number:{width}}" for number in range(low, high + 1) for width in ("d", "02d")]


def word_sets() -> dict[str, Collection[str]]:
    """Return the sets of words that the patterns name."""
    years = _numerals(1900, 2099)
    clocks = [f"{hour:02}{minute:02}" for hour in range(24) for minute in range(60)]
    short_clocks = [clock[1:] for clock in clocks if "0100" <= clock < "1000"]
    listed = {
        "UNIT_PLURAL": "seconds minutes mins moments hours hrs days weeks months years",
        "SOME": "few several couple many some",
        "ABOUT": "about approx approximately around appx apx roughly nearly almost",
        "ORDINAL": "st nd rd th",
        "DAYTIME": "day morning afternoon evening night noc nite eve am pm date",
        "MEASURE": """mg mcg µg ug g gm kg lb lbs ml cc iu units unit u mm cm inch inches mmhg meq
            % tsp tab tabs tablet tablets strength dilution""",
        "SCALE": "pain bp pressure grade score rated rating scale murmur titer titre apgar vision",
        "PORTION": "of dose doses dollar way hr hrs hour hours patients subjects cases",
        "PERSON": "male female man woman boy girl child infant baby m f",
        "VISIT": "shots vaccines vaccinations immunizations check checkup visit well wcc",
        "AFTER": "after aft post p following",
        "DATED": "on since until till dated began started starting beginning onset",
        "SHOT": "injection inject inj infusion vaccination immunization vaccine vax shot shots",
    }
    return {name: words.split() for name, words in listed.items()} | {
        "WEEKDAY": " ".join(_WEEKDAY_NAMES).split(),
        "NTH": ORDINALS,
        "MONTH": MONTHS,
        "MONTH_NAME": _MONTH_NAMES.split(),
        "HOUR": _numerals(0, 23),
        "M": _numerals(1, 12),
        "D": _numerals(1, 31),
        "D_ONLY": _numerals(13, 31),
        "YY": [f"{number:02}" for number in range(100)],
        "YY_ONLY": _numerals(32, 99),
        "YYYY": years,
        "PADDED": [f"0{number}" for number in range(1, 10)],
        "HHMM": clocks,
        "HMM": short_clocks,
        "N": {*_numerals(0, 99), *years, *clocks, *short_clocks, OTHER_NUMBER},
        "SMALL": UNITS_PLACE,
        "TENS": TENS,
        "UNIT": UNITS,
        "PLAIN_UNIT": [word for word in UNITS if len(word) > 1 and not word.startswith("y")],
        "EXPOSURE": EXPOSURE_WORDS,
    }


def senses() -> dict[str, str]:
    """Return the one word that the readers see for each of its synonyms, or "" to hide it."""
    sets = word_sets()
    hidden = [*sets["ABOUT"], *sets["ORDINAL"], *_FILLERS.split()]
    return {
        **{f"{number:02}": str(number) for number in range(10)},
        **{word: str(number) for word, number in UNITS_PLACE.items()},
        **{word: word[:3] for word in MONTHS},
        **{word: names.split()[0] for names in _WEEKDAY_NAMES for word in names.split()},
        **{word: names.split()[0] for names in _UNIT_NAMES.values() for word in names.split()},
        **{word: sense for sense, words in _SYNONYMS.items() for word in words.split()},
        **dict.fromkeys(EXPOSURE_WORDS, "dose"),
        **dict.fromkeys(hidden, ""),
    }
