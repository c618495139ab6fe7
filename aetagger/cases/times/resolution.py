"""Resolves the time expressions of one report against its start date and against each other."""

import logging
from collections.abc import Mapping, Sequence
from datetime import date
from functools import lru_cache
from operator import attrgetter
from typing import Any, get_args

from aetagger.cases.times.context import (
    DATES_EXPOSURE,
    FOLLOWS_CHANGE,
    FOLLOWS_EXPOSURE,
    FOLLOWS_TIME,
    NAMES_CHANGE,
    NAMES_EXPOSURE,
    NAMES_NOTHING,
    RESTATES,
)
from aetagger.cases.times.values import Anchor, DateOrder, Expression, Readings, calendar_day
from aetagger.document import Time

_LAST_DAY = date.max.toordinal()
# A date with no year lies in the twelve months that begin this many days before the start.
_DAYS_BEFORE_START = 120
_ORDERS = get_args(DateOrder)
_order_of = attrgetter("order")


def resolve(
    times: Sequence[Time],
    expressions: Sequence[Expression],
    flags: Sequence[int],
    meta: Mapping[str, Any],
) -> None:
    """Fill in each time's `value` and `days`, where the report settles them."""
    start = _ordinal(str(stated)) if (stated := meta.get("start_date")) else None
    order: str | None = None
    for expression in expressions:
        if expression.readings:
            order = _order(expressions, meta.get("date_order"), start)
            break
    start = start or _stated_start(expressions, flags, order)
    # Where the story stands, on the calendar and from the start, then the last full date
    # in it and the dose that it has just dated.
    day = days = latest = dose = None
    last_anchor: Anchor = "previous"
    for time, expression, flag in zip(times, expressions, flags, strict=True):
        if expression.kind == "date":
            day = expression.day
            if expression.readings and (
                day := _settle(expression.readings, order, start or latest)
            ):
                time.value = _iso(day)
            latest, last_anchor = day or latest, "previous"
            dose = max(day, dose or day) if day and flag & DATES_EXPOSURE else None
            time.days = days = day - start if day and start else None
            if not start and flag & DATES_EXPOSURE:
                days = 0  # "2 days later" is day 2, whichever day 01/05/2021 was
        elif expression.kind == "relative":
            anchor, shift = expression.anchor, expression.days
            if flag & (FOLLOWS_CHANGE if anchor == "previous" else NAMES_CHANGE):
                anchor = None  # it counts from the day that a drug was stopped or altered
            elif anchor == "named" and flag & (NAMES_EXPOSURE | NAMES_NOTHING):
                # A bare "9 days after" counts from whatever the offset before it did.
                anchor = "exposure" if flag & NAMES_EXPOSURE else last_anchor
            last_anchor = "exposure" if anchor == "exposure" else "previous"
            if flag & RESTATES and (day or anchor == "previous"):
                anchor, shift = "previous", 0
            elif anchor == "previous" and flag & FOLLOWS_EXPOSURE:
                # "Had X two days earlier" dates the exposure itself, from an unknown day.
                anchor = "exposure" if shift is not None and shift >= 0 else None
            if shift is not None and anchor == "exposure":
                day = (dose or start or 0) + shift if dose or start else None
                days = day - start if day and start else shift
            elif shift is not None and anchor == "previous" and flag & FOLLOWS_TIME:
                day, days = day and day + shift, None if days is None else days + shift
            else:
                day = days = None
            time.days = days
            if day and 0 < day <= _LAST_DAY:
                time.value = _iso(day)[:7] if expression.rough else _iso(day)
            if expression.rough:
                day = None


def _stated_start(
    expressions: Sequence[Expression], flags: Sequence[int], order: str | None
) -> int | None:
    """Return the date of the first exposure in the text, or of the last dose listed with it."""
    start = None
    for expression, flag in zip(expressions, flags, strict=True):
        if flag & DATES_EXPOSURE:
            day = expression.day or _settle(expression.readings, order, start)
            start = max(day, start or day) if day else None
        elif start and expression.kind in ("date", "relative"):
            break
    return start


def _order(expressions: Sequence[Expression], custom: str | None, start: int | None) -> str | None:
    """The writer's own dates outrank the source's custom. Dates that disagree settle nothing."""
    orders = set(map(_order_of, expressions)) - {None}
    if not orders and custom in _ORDERS:
        return custom
    if not orders and start:  # one of the dates may be the start date, in one order only
        orders = {
            order
            for expression in expressions
            for order in _ORDERS
            if len(expression.readings) == 2 and _settle(expression.readings, order, start) == start
        }
    return orders.pop() if len(orders) == 1 else None


@lru_cache(maxsize=1 << 14)
def _settle(readings: Readings, order: str | None, near: int | None) -> int | None:
    """Return the day of a date that lacks its year or its order, if only one reading is left."""
    if not readings or (len(readings) > 1 and order is None):
        return None
    year, month, day = readings[-1 if order == "day_first" else 0]
    if not year and near:
        earliest = date.fromordinal(max(near - _DAYS_BEFORE_START, 1))
        year = earliest.year + ((month, day) < (earliest.month, earliest.day))
    found = calendar_day(year, month, day)
    return found.toordinal() if found else None


@lru_cache(maxsize=1 << 14)
def _iso(day: int) -> str:
    return date.fromordinal(day).isoformat()


@lru_cache(maxsize=1 << 14)
def _ordinal(start_date: str) -> int | None:
    try:
        return date.fromisoformat(start_date[:10]).toordinal()
    except ValueError:
        logging.getLogger(__name__).warning(
            "A start_date is not a whole date such as 2021-01-31, so it is not used."
        )
        return None
