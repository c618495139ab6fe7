"""Ages, sexes, seriousness and outcomes as people type them. None is a cell that is not clear."""

import re

from aetagger.formats.io.report_fields import age_in_years
from aetagger.formats.tables.headers import plain

# A keyword of `case_fields`, and its value.
Statement = tuple[str, str | float | bool]


def _by_spelling(**spellings: str) -> dict[str, str]:
    return {word: value for value, words in spellings.items() for word in words.split()}


# The numbers are E2B's codes.
AGE_UNITS = _by_spelling(
    decade="decade decades dec 800",
    year="year years yr yrs y yo 801",
    month="month months mo mos mon mth mths m 802",
    week="week weeks wk wks w 803",
    day="day days dy d 804",
    hour="hour hours hr hrs h 805",
)
_SEXES = _by_spelling(female="female f woman girl", male="male m man boy")
_CRITERIA = _by_spelling(
    life_threatening="lifethreatening",
    hospitalisation="""hospitalisation hospitalization hospitalised hospitalized
        causedprolongedhospitalisation causedprolongedhospitalization""",
    disability="disability disabled disabling disablingincapacitating",
    congenital_anomaly="congenitalanomaly birthdefect congenitalanomalybirthdefect",
    medically_important="""medicallyimportant medicallysignificant othermedicallyimportant
        othermedicallyimportantcondition importantmedicalevent otherserious otheroutcomes
        requiredintervention""",
)
_OUTCOMES = _by_spelling(
    fatal="fatal death died dead deceased resultsindeath",
    not_recovered="""notrecovered notresolved notrecoverednotresolved notyetrecovered unresolved
        ongoing""",
    recovered_with_sequelae="""recoveredwithsequelae resolvedwithsequelae
        recoveredresolvedwithsequelae""",
    recovering="recovering resolving recoveringresolving improving",
    recovered="""recovered resolved recoveredresolved fullyrecovered recoveredwithoutsequelae
        resolvedwithoutsequelae""",
    unknown="unknown unk",
)
# Columns of seriousness and of outcomes are both used for either.
_STATEMENTS: dict[str, Statement] = {
    **{word: ("criteria", criterion) for word, criterion in _CRITERIA.items()},
    **{word: ("outcomes", outcome) for word, outcome in _OUTCOMES.items()},
    "serious": ("serious", True),
    "nonserious": ("serious", False),
    "notserious": ("serious", False),
}
_ANSWERS = {"y": True, "yes": True, "true": True, "n": False, "no": False, "false": False}
# "58M" is more often a man than 58 months, and "5-Dec" is what a spreadsheet makes of 5-12.
_AGE_PART = re.compile(r"([\d.,]+?)[ -]*(?!m\b|dec\b)([a-z]+)\b[ ,.]*(?:and )?")
_AGE_PADDING = re.compile(r"^aged? |[ -]old$|\(s\)|(?<=y)[./]o\.?$")
_THOUSANDS = re.compile(r"\d,\d{3}")


def age(cell: str, unit: str | None) -> list[Statement] | None:
    """Read a number in the column's unit, or one with units of its own.

    >>> age("58", "year"), age("1 yr 6 months", None), age("60s", "year")
    ([('age', 58.0)], [('age', 1.5)], None)
    """
    written = _AGE_PADDING.sub("", " ".join(cell.lower().split()))
    parts = _AGE_PART.findall(written)
    if not parts:
        years = [age_in_years(written, unit)]
    elif _AGE_PART.sub("", written) or len({AGE_UNITS.get(own) for _, own in parts}) < len(parts):
        return None
    else:
        years = [age_in_years(number, AGE_UNITS.get(own)) for number, own in parts]
    if None in years or _THOUSANDS.search(written):
        return None
    return [("age", round(sum(filter(None, years), 0.0), 3))]


def sex(cell: str) -> list[Statement] | None:
    """Read a word or its initial. Tables differ in what 1 and 2 mean."""
    value = _SEXES.get(_word(cell))
    return [("sex", value)] if value else None


def outcomes(cell: str) -> list[Statement] | None:
    """Read a list of outcomes or seriousness criteria."""
    words = list(map(_word, filter(str.strip, re.split(r"[;,|\n]", cell))))
    return [_STATEMENTS[word] for word in words] if _STATEMENTS.keys() >= set(words) else None


def seriousness(cell: str) -> list[Statement] | None:
    """Read yes or no, or a list of criteria."""
    if (answer := _ANSWERS.get(_word(cell))) is not None:
        return [("serious", answer)]
    found = outcomes(cell)
    is_outcome = any(key == "outcomes" and value != "fatal" for key, value in found or ())
    return None if is_outcome else found


def serious(cell: str) -> list[Statement] | None:
    """Like `seriousness`, where the column asks a question, so that 1 and 0 are no grades."""
    return seriousness({"1": "yes", "0": "no"}.get(cell.strip().removesuffix(".0"), cell))


def _word(cell: str) -> str:
    """A question mark is doubt, and so is kept."""
    return cell if "?" in cell else plain(cell)
