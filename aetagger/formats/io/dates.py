"""The date spellings of the report formats, as ISO 8601."""

import re
from datetime import date
from functools import lru_cache

_SPELLINGS = (
    r"(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>\d{4})(?!\d)",  # VAERS, always month first
    r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",  # E2B and openFDA
)


@lru_cache(maxsize=1 << 14)
def iso_date(written: str) -> str | None:
    """Return the day, or None if the text does not give a whole one.

    >>> iso_date("1/31/2005"), iso_date("20140312"), iso_date("201403")
    ('2005-01-31', '2014-03-12', None)
    """
    for spelling in _SPELLINGS:
        if match := re.match(spelling, written.strip(), re.ASCII):
            try:
                return date(*map(int, match.group("year", "month", "day"))).isoformat()
            except ValueError:
                return None
    return None


def year_first_date(written: str) -> str | None:
    """Like `iso_date`, for a source that may put the day first: 03/04/2021 gives None."""
    return None if "/" in written else iso_date(written)
