"""Settles dates that lack their century, year, month or order, from the rest of their report."""

import logging
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import get_args

from aetagger.cases.times.values import Expression, Readings, calendar_day, in_century
from aetagger.document import DateOrder

LAST_DAY = date.max.toordinal()
# A date with no year lies in the twelve months that begin this many days before a known one.
_DAYS_BEFORE = 120
# How many years after a report's own its other dates may lie. One aside from the story, such as a
# birth, is more likely long past.
_YEARS_AHEAD, _YEARS_AHEAD_IF_ASIDE = 25, 6
_ORDERS = get_args(DateOrder)


def with_centuries(
    expressions: Sequence[Expression], is_aside: Sequence[bool], known: int | None
) -> list[Expression]:
    """Place two-digit years by a `known` day, or a year in full, or else the story's first date."""
    if known:
        year = date.fromordinal(known).year
    else:
        in_full = (_year_of(one) for one in expressions if not one.has_short_year)
        dated = sorted(zip(is_aside, range(len(expressions)), strict=True))
        in_short = (_year_of(expressions[index]) for _, index in dated)
        year = max(in_full, default=0) or next(filter(None, in_short))
    year = min(max(year, 1100), date.max.year - _YEARS_AHEAD)
    return [
        in_century(one, year + (_YEARS_AHEAD_IF_ASIDE if aside else _YEARS_AHEAD))
        if one.has_short_year
        else one
        for one, aside in zip(expressions, is_aside, strict=True)
    ]


def date_order(
    expressions: Sequence[Expression], custom: str | None, start: int | None
) -> str | None:
    """The writer's own dates outrank the source's custom. Dates that disagree settle nothing."""
    orders = {expression.order for expression in expressions} - {None}
    if not orders and custom in _ORDERS:
        return custom
    if not orders and start:  # one of the dates may be the start date, in one order only
        orders = {
            order
            for expression in expressions
            for order in _ORDERS
            if len(expression.readings) == 2 and settle(expression.readings, order, start) == start
        }
    return orders.pop() if len(orders) == 1 else None


@lru_cache(maxsize=1 << 14)
def settle(readings: Readings, order: str | None, near: int | None) -> int | None:
    """Return the day of an incomplete date, if only one reading is left."""
    if not readings or (len(readings) > 1 and order is None):
        return None
    year, month, day = readings[-1 if order == "day_first" else 0]
    if not month and near:  # "on the 22nd" is the next such day
        known = date.fromordinal(near)
        year, month = divmod(12 * known.year + known.month - (day >= known.day), 12)
        month += 1
    elif not year and near:
        earliest = date.fromordinal(max(near - _DAYS_BEFORE, 1))
        year = earliest.year + ((month, day) < (earliest.month, earliest.day))
    found = calendar_day(year, month, day)
    return found.toordinal() if found else None


@lru_cache(maxsize=1 << 14)
def iso_day(day: int) -> str:
    """Return an ordinal day in ISO 8601."""
    return date.fromordinal(day).isoformat()


@lru_cache(maxsize=1 << 14)
def ordinal_day(start_date: str) -> int | None:
    """Return the day of a report's `start_date`."""
    try:
        return date.fromisoformat(start_date[:10]).toordinal()
    except ValueError:
        logging.getLogger(__name__).warning(
            "A start_date is not a whole date such as 2021-01-31, so it is not used."
        )
        return None


def _year_of(expression: Expression) -> int:
    if expression.readings:
        return expression.readings[0][0]
    return int(expression.value[:4]) if expression.kind == "date" and expression.value else 0
