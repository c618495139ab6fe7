"""Resolves each report's times against its start date and against each other.

A moment is a day of the calendar. Where the start's day is not known, it stands at _FLOATING, far
beyond the calendar, so that moments can still be counted from it.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from aetagger.cases.times.calendar import (
    DAY_KNOWN,
    LAST_DAY,
    MONTH_KNOWN,
    PRECISIONS,
    YEAR_KNOWN,
    day_of,
    ordinal_day,
)
from aetagger.cases.times.expressions import (
    AFTER_DOSE,
    AGO,
    ANY_ORDER,
    CLOCK,
    DATE,
    DAY_FIRST,
    EITHER,
    MONTH_FIRST,
    RELATIVE,
    UNSTATED,
    Records,
)
from aetagger.kernels import Ints, Longs, kernel

# What a time dates: something in the story, the giving of a suspect, or something aside from the
# story, such as a birth, an expiry or the report itself. A duration dates NOTHING.
USES = ("story", "exposure", "aside")
STORY, EXPOSURE, ASIDE, NOTHING = range(4)
# What a relative time counts from. One that "restates" names the same day as the time before it.
ORIGINS = ("unknown", "exposure", "previous", "restates")
UNKNOWN, FROM_EXPOSURE, FROM_PREVIOUS, RESTATES = range(4)

_ORDERS = {"month_first": MONTH_FIRST, "day_first": DAY_FIRST}
_FLOATING, _FAR = 1 << 29, 1 << 28
_MONDAY, _YEAR = 1, 365.2425
# How many years after a report's own its other dates may lie. One aside from the story, such as a
# birth, is more likely long past.
_YEARS_AHEAD, _YEARS_AHEAD_IF_ASIDE = 25, 6


class Resolved(NamedTuple):
    """Each time's days from the start, or UNSTATED, and its stamp for `iso_date`, or 0."""

    days: Ints
    stamps: Ints


def resolve(
    times: Records, uses: Ints, origins: Ints, bounds: Longs, metas: Sequence[Mapping[str, Any]]
) -> Resolved:
    """Report `i` has the times from `bounds[i]` up to the next."""
    starts = np.array([ordinal_day(str(meta.get("start_date") or "")) for meta in metas], np.int64)
    customs = [_ORDERS.get(str(meta.get("date_order")), ANY_ORDER) for meta in metas]
    resolved = Resolved(np.full(len(times), UNSTATED, np.int32), np.zeros(len(times), np.int32))
    _settle_dates(times, uses, bounds, starts, np.array(customs, np.int64), resolved.stamps)
    _follow_stories(times, uses, origins, bounds, starts, *resolved)
    return resolved


@kernel
def _settle_dates(
    times: Records, uses: Ints, bounds: Longs, starts: Longs, customs: Longs, stamps: Ints
) -> None:
    """Stamp the dates. A report with no start gets the one that its text states."""
    for report in range(len(starts)):
        low, high, start = bounds[report], bounds[report + 1], starts[report]
        # Two-digit years follow the start, or a year in full, or else the story's first date.
        in_full = in_story = aside = proven = 0
        for at in range(high - 1, low - 1, -1):
            time = times[at]
            if not time["has_short_year"]:
                in_full = max(in_full, time["year"])
            elif uses[at] == ASIDE:
                aside = time["year"]
            else:
                in_story = time["year"]
            if time["order"] != EITHER:
                proven |= time["order"]
        year = 1 + int(start / _YEAR) if start else in_full or in_story or aside
        year = max(year, 100)

        # The writer's own dates outrank the source's custom. Failing both, one of the dates may be
        # the start in one order only. Dates that disagree settle nothing.
        order = proven or customs[report]
        if start and not order:
            for at in range(low, high):
                if times[at]["order"] == EITHER:
                    for tried in range(MONTH_FIRST, DAY_FIRST + 1):
                        if day_of(times[at], year + _YEARS_AHEAD, tried, start) == start:
                            order |= tried

        # The text states the start by its first dated exposure, or the last dose listed with it.
        if not start:
            for at in range(low, high):
                if uses[at] == EXPOSURE and times[at]["kind"] == DATE:
                    day = day_of(times[at], year + _YEARS_AHEAD, order, start)
                    start = max(day, start) if day and times[at]["day"] else 0
                elif start and uses[at] != NOTHING:
                    break

        near = starts[report] = start
        for at in range(low, high):
            time = times[at]
            ahead = _YEARS_AHEAD_IF_ASIDE if uses[at] == ASIDE else _YEARS_AHEAD
            day = day_of(time, year + ahead, order, near)
            if day:
                partly = MONTH_KNOWN if time["month"] else YEAR_KNOWN
                stamps[at] = PRECISIONS * day + (DAY_KNOWN if time["day"] else partly)
                near = start or (day if time["day"] else near)


@kernel
def _follow_stories(
    times: Records,
    uses: Ints,
    origins: Ints,
    bounds: Longs,
    starts: Longs,
    days: Ints,
    stamps: Ints,
) -> None:
    """Follow each report's times in order, keeping the moments that later ones count from."""
    for report in range(len(starts)):
        low, high, start = bounds[report], bounds[report + 1], starts[report]
        zero = dose = start or _FLOATING
        previous = now = minute = UNSTATED
        monday, opening, was_rough = _MONDAY, high, False
        # The first exposure is the start. "Two weeks ago" or "on Friday" then places the others.
        for at in range(high - 1, low - 1, -1):
            opening = at if uses[at] == EXPOSURE else opening
        if opening < high:
            time = times[opening]
            if time["days"] != UNSTATED and (time["anchor"] == AGO or time["days"] < 0):
                now = zero - time["days"]
            elif time["weekday"] != UNSTATED:
                monday = zero - time["weekday"]

        for at in range(low, high):
            time, use, origin = times[at], uses[at], origins[at]
            if use == NOTHING:
                minute = time["minute"] if time["kind"] == CLOCK else minute
                continue
            moment, is_rough = UNSTATED, time["is_rough"] != 0
            follows_on = origin != FROM_EXPOSURE and time["anchor"] != AFTER_DOSE
            known = previous if follows_on else dose
            if time["kind"] == DATE:
                if stamps[at] % PRECISIONS == DAY_KNOWN:
                    moment = stamps[at] // PRECISIONS
                if use != EXPOSURE or moment == UNSTATED:
                    dose = zero
                elif start and moment >= dose:
                    dose = moment
            elif origin == RESTATES and previous > -_FAR:
                moment, is_rough = previous, was_rough
            elif now != UNSTATED and (time["anchor"] == AGO or (follows_on and time["days"] < 0)):
                moment = now + time["days"] if time["days"] != UNSTATED else UNSTATED
            elif origin == UNKNOWN or (origin == FROM_EXPOSURE and time["anchor"] == AGO):
                moment = UNSTATED
            elif time["kind"] == CLOCK:  # the next day's, if a later hour has passed
                moment = known + (time["minute"] < minute)
            elif time["weekday"] != UNSTATED:  # the next such day
                known = known if known > -_FAR else dose
                if abs(known - monday) < _FAR:
                    moment = known + (monday + time["weekday"] - known) % 7
            elif time["days"] != UNSTATED:
                moment, is_rough = known + time["days"], is_rough or (follows_on and was_rough)
            if at == opening and not (start and time["kind"] == DATE):
                moment = zero

            minute = time["minute"]
            if use != ASIDE:
                previous, was_rough = moment, is_rough
            if abs(moment - zero) < _FAR:
                days[at] = moment - zero
            if 0 < moment <= LAST_DAY and time["kind"] == RELATIVE:
                stamps[at] = PRECISIONS * moment + (MONTH_KNOWN if is_rough else DAY_KNOWN)
