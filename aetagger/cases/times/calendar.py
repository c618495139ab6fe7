"""Settles dates that lack their century, year, month or order, from the rest of their report.

A day is an ordinal of `datetime.date`, and 0 is no day.
"""

import logging
from datetime import date
from functools import lru_cache

import numpy as np

from aetagger.cases.times.expressions import DAY_FIRST, EITHER, MONTH_FIRST
from aetagger.kernels import inner_kernel, wide

LAST_DAY = date.max.toordinal()
# A stamp is a day times PRECISIONS, plus how much of it is known.
PRECISIONS = 3
YEAR_KNOWN, MONTH_KNOWN, DAY_KNOWN = range(PRECISIONS)

# A date with no year lies in the twelve months that begin this many days before a known one.
_DAYS_BEFORE = 120


@inner_kernel
def day_of(time: np.void, last_year: int, order: int, near: int) -> int:
    """Return a date's day, or the first of its month or year, if only one reading is left.

    A two-digit year is the latest such year up to `last_year`.
    """
    year, month, day = wide(time["year"]), wide(time["month"]), wide(time["day"])
    if time["order"] == EITHER and order != MONTH_FIRST:
        if order != DAY_FIRST:
            return 0
        month, day = day, month
    if time["has_short_year"]:
        year = last_year - (last_year - year) % 100
    months = 12 * year + max(month - 1, 0)
    if not year:
        if not near or not day:
            return 0
        earliest = max(near - _DAYS_BEFORE, 1) if month else near  # "the 22nd" is the next such day
        months = earliest * 4800 // 146_097 + 10  # a month or two early
        while _eve_of(months) + day < earliest or (month and months % 12 != month - 1):
            months += 1
    found = _eve_of(months) + max(day, 1)
    return found if found <= min(_eve_of(months + 1), LAST_DAY) else 0


@inner_kernel
def _eve_of(months: int) -> int:
    """Return the day before a month, counted from January of the year 0."""
    year, month = (months - 2) // 12, (months - 2) % 12  # from March, so that leap days come last
    return 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 - 306


@lru_cache(maxsize=1 << 13)
def iso_date(stamp: int) -> str:
    """Return a stamp in ISO 8601."""
    day, precision = divmod(stamp, PRECISIONS)
    return date.fromordinal(day).isoformat()[: 4 + 3 * precision]


@lru_cache(maxsize=1 << 13)
def ordinal_day(start_date: str) -> int:
    """Return the day of a report's `start_date`."""
    try:
        return date.fromisoformat(start_date[:10]).toordinal() if start_date else 0
    except ValueError:
        logging.getLogger(__name__).warning(
            "A start_date is not a whole date such as 2021-01-31, so it is not used."
        )
        return 0
