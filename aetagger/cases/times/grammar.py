"""The words and patterns of time expressions, in the notation of `automaton`."""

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
UNITS = {
    word: unit
    for unit, words in {
        ("PT{}S", 1 / 86_400): "seconds sec secs",
        ("PT{}M", 1 / 1440): "minute minutes min mins moments",
        ("PT{}H", 1 / 24): "hour hours hr hrs h",
        ("P{}D", 1.0): "day days d night nights",
        ("P{}W", 7.0): "week weeks wk wks",
        ("P{}M", 30.4): "month months mo mos mon mth mths",
        ("P{}Y", 365.25): "year years yr yrs",
    }.items()
    for word in words.split()
}

VACCINE_WORDS = """vax vaxs vac vacc vaccine vaccines vaccination vaccinations vaccinated
    immunization immunizations immunisation immunisations immunized immunised imm immun shot shots
    jab booster inoculation"""
DOSE_WORDS = (
    "dose doses injection injections inj inject infusion administration drug medication therapy"
)
EXPOSURE_WORDS = frozenset(f"{VACCINE_WORDS} {DOSE_WORDS}".split())
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
ORDINALS = (
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
)
AFTER_WORDS = frozenset({"after", "aft", "post", "p", "following", "from", "of", "into"})
BEFORE_WORDS = frozenset({"before", "prior", "earlier", "previously"})

# Stand-ins for the numbers that are not listed: those of 8 to 10 characters, and shorter ones.
LONG_NUMBER, OTHER_NUMBER = "<long>", "<number>"


def _numerals(low: int, high: int) -> list[str]:
    return [f"{number:{width}}" for number in range(low, high + 1) for width in ("d", "02d")]


def word_sets() -> dict[str, Collection[str]]:
    """Return the sets of words that the patterns name."""
    years = _numerals(1900, 2099)
    listed = {
        "UNIT_PLURAL": "seconds minutes mins moments hours hrs days weeks months years",
        "SOME": "few several couple many some",
        "ABOUT": "about approx approximately around appx apx roughly nearly almost",
        "ORDINAL": "st nd rd th",
        "DAYTIME": "day morning afternoon evening night noc eve am pm date",
        "MEASURE": """mg mcg µg ug g gm kg lb lbs ml cc iu units unit u mm cm inch inches mmhg meq
            % tsp tab tabs tablet tablets strength dilution""",
        "SCALE": "pain bp pressure grade score rated rating scale murmur titer titre apgar vision",
        "PORTION": "of dose doses dollar way hr hrs hour hours patients subjects cases",
        "PERSON": "male female man woman boy girl child infant baby m f",
        "VISIT": "shots vaccines vaccinations immunizations check checkup visit well wcc",
        "AFTER": "after aft post p following",
        "DATED": "on since until till dated",
    }
    return {name: words.split() for name, words in listed.items()} | {
        "WEEKDAY": WEEKDAYS,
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
        "N": [*_numerals(0, 99), *years, OTHER_NUMBER],
        "SMALL": UNITS_PLACE,
        "TENS": TENS,
        "UNIT": UNITS,
        "PLAIN_UNIT": [word for word in UNITS if len(word) > 1 and not word.startswith("y")],
        "EXPOSURE": EXPOSURE_WORDS,
    }


_COUNT = "N|SMALL|TENS"
_AMOUNTS = (
    f"{_COUNT} -? UNIT",
    f"{_COUNT} -|to|or {_COUNT} -? UNIT",
    "TENS -? SMALL -? UNIT",
    "N? M / M UNIT",
    "N|SMALL UNIT and|,? N|SMALL UNIT",
    "a|an? SOME of? UNIT",
    "half? a|an half? UNIT",
    "half UNIT",
    "UNIT_PLURAL",
    "N|SMALL -? and|& -? a -? half -? UNIT",
    "N ½ UNIT",
    "a|an|N|SMALL UNIT and a half",
    "a|SMALL hundred and? TENS? -? SMALL? UNIT",
    "a fortnight",
)
_WITHIN = ("within|after", "w / in", "with in", "less than")
_THE_EXPOSURE = "/|-? the|his|her|my? EXPOSURE"
_DAY = "D ORDINAL? of|-|/|.?"
_PROMPTLY = "immediately|immed|immediate|instantly|shortly|soon|right|just|directly"

# The patterns of each form of expression. `values` has a reader for each form.
PATTERNS = {
    "numeric": [
        *(f"D {mark} D {mark} YY|YYYY" for mark in "/-"),
        *(f"YYYY {mark} M {mark} D" for mark in "/-"),
        "D . D . YYYY",
        "~DATED D / D",
        "M / D_ONLY",
        "D_ONLY / M ~:",
        "M / D ~:",
    ],
    "packed": [LONG_NUMBER],
    "compact": [f"~DATED|date {LONG_NUMBER}", f"~date ~: {LONG_NUMBER}"],
    "numeric_month": ["M / YYYY", "YYYY - M", "~DATED M / YY_ONLY", "~in M / YY"],
    "named": [
        f"{_DAY} MONTH",
        f"{_DAY} MONTH .? -|/|'? YY|YYYY",
        f"{_DAY} MONTH .? ,|of YYYY",
        f"{_DAY} MONTH ~YY ~UNIT_PLURAL|MEASURE",
        f"{_DAY} MONTH ~YY ~: ~YY",
        "MONTH .? -|/|the? D ORDINAL?",
        "MONTH .? D ORDINAL? ,|of? YYYY",
        "MONTH .? D ORDINAL? ,? ' YY",
        "MONTH -|/ D -|/ YY|YYYY",
        "YYYY -|/ MONTH -|/ D",
        "MONTH .? of|,|-|/? YYYY",
        "MONTH .? of|-|/? YY_ONLY",
        "MONTH of? ' YY",
        "~in|since|until|early|late|mid|last MONTH_NAME",
        "~in|since|until|during|early|late|between|around YYYY",
    ],
    "days_of_month": [
        "D ORDINAL? - D ORDINAL? MONTH ,? YYYY?",
        "~from|between|on D ORDINAL? ,? D? to|and|through D ORDINAL? of? MONTH ,? YYYY?",
        "MONTH D ORDINAL? -|to|through|and D ORDINAL? ,? YYYY",
    ],
    "day_of_month": ["~on|by|since|until ~the D ORDINAL"],
    "clock": ["HOUR : YY am|pm?", "M am|pm", "HOUR : YY a|p . m", "M a|p . m", "noon|midnight"],
    "offset": [
        *(
            f"ABOUT? {amount} {direction}"
            for amount in _AMOUNTS
            for direction in (
                "later|afterwards|afterward|thereafter|ago|earlier|previously|before|prior|AFTER",
                f",? AFTER|before|from {_THE_EXPOSURE}",
                "after that|this",
                f"prior to {_THE_EXPOSURE}",
            )
        ),
        *(
            f"{within} ABOUT? {amount} {ending}"
            for within in _WITHIN
            for amount in _AMOUNTS
            for ending in ("of|AFTER?", f"of|from|AFTER {_THE_EXPOSURE}")
        ),
        "p / N UNIT",
        "in ABOUT? N|SMALL hours|hrs|hour|hr|minutes|min|mins",
        "N|SMALL UNIT into",
        "N|SMALL UNIT s / p",
    ],
    "latency": ["~latency|onset ~:|of|was N UNIT"],
    "numbered_day": [
        "day|week #|+? N|SMALL",
        "NTH day|night|morning|week",
        "D ORDINAL day|night",
        f"day #|+? N|SMALL AFTER|of {_THE_EXPOSURE}",
        f"NTH day|night|morning AFTER|of {_THE_EXPOSURE}",
        f"D ORDINAL day|night AFTER|of {_THE_EXPOSURE}",
    ],
    "weekday": ["WEEKDAY DAYTIME?"],
    "nearby": [
        "next|following|same DAYTIME AFTER?",
        f"next|following|same|the DAYTIME AFTER|of|as {_THE_EXPOSURE}",
        "the DAYTIME after|before",
        "later? that DAYTIME",
        "later in the DAYTIME",
        "~in|during|through|throughout the evening|night",
        "middle of the night",
        f"DAYTIME of {_THE_EXPOSURE}",
        "~by the? afternoon|evening|night",
        f"day|morning|am AFTER {_THE_EXPOSURE}",
        "next|following week|month|year",
        "immediately|immed|instantly|overnight",
        "right away",
        f"{_PROMPTLY} AFTER|afterwards|thereafter",
        f"{_PROMPTLY} AFTER|upon {_THE_EXPOSURE}",
    ],
    "floating": [
        "today|yesterday|tonight|tomorrow",
        "last night|week|month|year",
        "this morning|afternoon|evening|am",
    ],
    "from_exposure": [
        f"for|x ABOUT? {amount} {after} ~EXPOSURE"
        for amount in (*_AMOUNTS[:2], _AMOUNTS[5])
        for after in ("~AFTER", "~p ~/", "~AFTER ~the|his|her|my")
    ],
    "duration": [
        *(f"for|x|lasted|lasting|over|past|last ABOUT? {amount}" for amount in _AMOUNTS),
        f"{_COUNT} -? PLAIN_UNIT",
        f"{_COUNT} -|to|or {_COUNT} -? PLAIN_UNIT",
        "TENS -? SMALL -? PLAIN_UNIT",
        "a? SOME of? UNIT_PLURAL",
    ],
}

# Ages, rates, scores and measures. They win by being longer than the time that they hold.
LOOKALIKES = [
    *(f"for|over? {amount} -? old|PERSON|VISIT|gestation|pregnant" for amount in _AMOUNTS[:5]),
    *(f"{amount} of age|life|gestation|pregnancy" for amount in _AMOUNTS[:5]),
    *(f"age|aged|every|q|per of|:? {amount}" for amount in _AMOUNTS[:3]),
    "N? times|x|once|twice|MEASURE a|/ N? UNIT",
    "~at N|SMALL month|months|mo|mos",
    "immediately life",
    "N / N SCALE|MEASURE|PORTION",
    "N /|- N /|- N MEASURE",
    "SCALE of|was|is|at|:? N / N",
    "MONTH? N MEASURE",
    "N / N",
    "N : N MEASURE",
    "titer|titre|ratio|ana|epinephrine|epi of|was? N : N",
]
