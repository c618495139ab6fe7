"""The date spellings of reports and spreadsheets, as ISO 8601."""

import re
from datetime import date
from functools import lru_cache

from aetagger.document import DateOrder

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_FULL_YEAR = r"(?P<year>(?:19|20)\d\d)"
# What follows a two-digit year must not make it an hour.
_ANY_YEAR = r"(?P<year>(?:19|20)\d\d|\d\d(?![:.]))"
_CLEAR_SPELLINGS = [
    re.compile(spelling, re.ASCII | re.IGNORECASE)
    for spelling in (
        rf"{_FULL_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d)",
        rf"{_FULL_YEAR}(?P<month>\d\d)(?P<day>\d\d)",  # E2B and openFDA, with or without a time
        rf"{_FULL_YEAR}[-/ ]{_MONTH}[-/ ]{_DAY}(?!\d)",
        rf"(?:[a-z]+,? )?{_DAY}[-/. ]*{_MONTH}[-/., ]*{_ANY_YEAR}(?!\d)",
        rf"(?:[a-z]+,? )?{_MONTH}[-/. ]*{_DAY}[-/, ]+{_ANY_YEAR}(?!\d)",
    )
]
_NUMBERS = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2{_ANY_YEAR}(?!\d)", re.ASCII)


@lru_cache(maxsize=1 << 14)
def parse_date(written: str, order: DateOrder | None = None) -> str | None:
    """Return the day, or None unless the text gives a whole one that has one reading.

    >>> [parse_date(day) for day in ("06-MAR-2023", "25/03/2023", "03/04/2021", "201403")]
    ['2023-03-06', '2023-03-25', None, None]
    >>> parse_date("03/04/21", "day_first")
    '2021-04-03'
    """
    written = written.strip()
    if numbers := _NUMBERS.match(written):
        first, _, second, year = numbers.groups()
        if order is not None:
            month, day = (first, second) if order == "month_first" else (second, first)
            return _iso(year, month, day)
        readings = {_iso(year, first, second), _iso(year, second, first)} - {None}
        # In 25/03/23, either end may be the year.
        return readings.pop() if len(readings) == 1 and len(year) == 4 else None
    for spelling in _CLEAR_SPELLINGS:
        if match := spelling.match(written):
            return _iso(*match.group("year", "month", "day"))
    return None


def iso_date(written: str) -> str | None:
    """Like `parse_date`, for a source from the United States."""
    return parse_date(written, "month_first")


def _iso(year: str, month: str, day: str) -> str | None:
    century = 0 if len(year) == 4 else 1900 if year >= "69" else 2000  # as in POSIX
    number = int(month) if month.isdecimal() else _MONTHS.index(month.lower()) + 1
    try:
        return date(century + int(year), number, int(day)).isoformat()
    except ValueError:
        return None
