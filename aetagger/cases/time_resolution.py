"""Resolves the time expressions of one report against its start date and against each other."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import lru_cache
from typing import Any

from aetagger.cases.time_context import (
    DATES_EXPOSURE,
    FOLLOWS_EXPOSURE,
    FOLLOWS_TIME,
    NAMES_EXPOSURE,
    NAMES_NOTHING,
)
from aetagger.cases.time_values import Expression, calendar_day
from aetagger.document import Time
from aetagger.errors import InputError

_LAST_DAY = date.max.toordinal()
# A date with no year lies in the twelve months that begin this many days before the start.
_DAYS_BEFORE_START = 120


def resolve(
    times: Sequence[Time],
    expressions: Sequence[Expression],
    flags: Sequence[int],
    meta: Mapping[str, Any],
) -> None:
    """Fill in each time's `value` and `days`, where the report settles them."""
    start = _ordinal(meta["start_date"]) if meta.get("start_date") else None
    if start is None:
        start = _stated_start(expressions, flags, meta)
    day = days = None  # where the story stands: on the calendar, and counted from the start
    for time, expression, flag in zip(times, expressions, flags, strict=True):
        if expression.kind == "date":
            if expression.readings:
                day = _settle(expression, expressions, meta, start, day)
                time.value = _iso(day) if day else None
            else:
                day = expression.day
            time.days = days = day - start if day and start else None
        elif expression.kind == "relative":
            anchor, shift = expression.anchor, expression.days
            if anchor == "named" and flag & (NAMES_EXPOSURE | NAMES_NOTHING):
                anchor = "exposure" if flag & NAMES_EXPOSURE else "previous"
            if shift is None or (shift < 0 and anchor == "previous" and flag & FOLLOWS_EXPOSURE):
                day = days = None
            elif anchor == "exposure" or (anchor == "previous" and flag & FOLLOWS_EXPOSURE):
                day, days = start and start + shift, shift
            elif anchor == "previous" and flag & FOLLOWS_TIME:
                day, days = day and day + shift, None if days is None else days + shift
            else:
                day = days = None
            time.days = days
            if day and 0 < day <= _LAST_DAY:
                time.value = _iso(day)[:7] if expression.rough else _iso(day)
            if expression.rough or not time.value:
                day = None


def _stated_start(
    expressions: Sequence[Expression], flags: Sequence[int], meta: Mapping[str, Any]
) -> int | None:
    """Return the date of the first exposure in the text, or of a later dose in the same series."""
    start = None
    for expression, flag in zip(expressions, flags, strict=True):
        if flag & DATES_EXPOSURE:
            day = expression.day or _settle(expression, expressions, meta, None, start)
            start = max(day, start or day) if day else None
        elif start and expression.kind in ("date", "relative"):
            break
    return start


def _settle(
    expression: Expression,
    others: Sequence[Expression],
    meta: Mapping[str, Any],
    start: int | None,
    latest: int | None,
) -> int | None:
    """Return the day of a date that lacks its year or its order, if only one reading is left."""
    readings = expression.readings
    days = [_day(reading, start or latest) for reading in readings]
    if len(days) < 2:
        return days[0] if days else None
    order = _order(others, meta, start)
    return None if order is None else days[order == "day_first"]


def _order(
    expressions: Sequence[Expression], meta: Mapping[str, Any], start: int | None
) -> str | None:
    """The writer's own dates outrank the source's custom. Dates that disagree settle nothing."""
    # Bounded, so that a text of nothing but dates still takes linear time.
    expressions = expressions[:200]
    orders = {expression.order for expression in expressions if expression.order}
    if not orders and meta.get("date_order") in ("month_first", "day_first"):
        return str(meta["date_order"])
    if not orders and start:
        orders = {
            order
            for expression in expressions
            if len(expression.readings) == 2
            for order, reading in zip(
                ("month_first", "day_first"), expression.readings, strict=True
            )
            if _day(reading, start) == start
        }
    return orders.pop() if len(orders) == 1 else None


@lru_cache(maxsize=1 << 14)
def _day(reading: tuple[int, int, int], near: int | None) -> int | None:
    year, month, day = reading
    if not year and near:
        earliest = date.fromordinal(max(near - _DAYS_BEFORE_START, 1))
        year = earliest.year + ((month, day) < (earliest.month, earliest.day))
    found = calendar_day(year, month, day)
    return found.toordinal() if found else None


@lru_cache(maxsize=1 << 14)
def _iso(day: int) -> str:
    return date.fromordinal(day).isoformat()


def _ordinal(start_date: Any) -> int:
    try:
        return date.fromisoformat(str(start_date)[:10]).toordinal()
    except ValueError:
        raise InputError("meta['start_date'] must be a date such as 2021-01-31") from None
