"""Resolves the times of one report against its start date and against each other."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from aetagger.cases.times.calendar import (
    LAST_DAY,
    date_order,
    iso_day,
    ordinal_day,
    settle,
    with_centuries,
)
from aetagger.cases.times.values import Expression
from aetagger.document import Time

# What a time dates: something in the story, the giving of a suspect, or something aside from the
# story, such as a birth, an expiry or the report itself.
USES = ("story", "exposure", "aside")
STORY, EXPOSURE, ASIDE = range(3)
# What a relative time counts from. One that "restates" names the same day as the time before it.
ORIGINS = ("unknown", "exposure", "previous", "restates")
UNKNOWN, FROM_EXPOSURE, FROM_PREVIOUS, RESTATES = range(4)


class Point(Struct, frozen=True, gc=False):
    """A date or relative time, with what the classifiers made of it."""

    time: Time
    expression: Expression
    use: int
    origin: int


class _Moment(Struct, frozen=True, gc=False):
    """Where a time lies, as far as is known: on the calendar, from the start, and in the week."""

    day: int | None = None
    days: int | None = None
    weekday: int | None = None

    def plus(self, shift: int) -> "_Moment":
        return _Moment(
            None if self.day is None else self.day + shift,
            None if self.days is None else self.days + shift,
            None if self.weekday is None else self.weekday + shift,
        )


_NOWHERE = _Moment()
_HAS_SHORT_YEAR, _READINGS = attrgetter("has_short_year"), attrgetter("readings")


def resolve(points: Sequence[Point], meta: Mapping[str, Any]) -> None:
    """Fill in each time's `value` and `days`, where the report settles them."""
    start = ordinal_day(str(stated)) if (stated := meta.get("start_date")) else None
    expressions = [point.expression for point in points]
    if any(map(_HAS_SHORT_YEAR, expressions)):
        expressions = with_centuries(expressions, [point.use == ASIDE for point in points], start)
    order = None
    if any(map(_READINGS, expressions)):
        order = date_order(expressions, meta.get("date_order"), start)
    story = _Story(start or _stated_start(points, expressions, order), order)
    for point, expression in zip(points, expressions, strict=True):
        time, moment = point.time, story.follow(expression, point.use, point.origin)
        time.value, time.days, day = expression.value, moment.days, moment.day
        if day and 0 < day <= LAST_DAY and expression.kind in ("date", "relative"):
            time.value = iso_day(day)[:7] if expression.rough else iso_day(day)


class _Story:
    """Follows a narrative's times in order, keeping the moments that later ones count from."""

    def __init__(self, start: int | None, order: str | None) -> None:
        self._start, self._order = start, order
        self._first_dose = self._dose = _Moment(start, 0)
        self._previous = self._now = _NOWHERE
        self._last_date: int | None = None
        self._is_exposed = False
        self._hour = ""

    def follow(self, expression: Expression, use: int, origin: int) -> _Moment:
        if expression.kind == "date":
            moment = self._date(expression)
        elif expression.kind == "time":
            moment = self._clock(expression.value or "", origin)
        else:
            moment = self._relative(expression, origin)
        self._hour = expression.value or "" if expression.kind == "time" else ""
        if use == EXPOSURE:
            moment = self._exposure(expression, moment)
        elif expression.kind == "date":
            self._dose = self._first_dose
        if use != ASIDE:
            self._previous = _Moment(None, moment.days) if expression.rough else moment
        return moment

    def _date(self, expression: Expression) -> _Moment:
        near = self._start or self._last_date
        day = expression.day or settle(expression.readings, self._order, near)
        self._last_date = day or self._last_date
        return _Moment(day, day - self._start if day and self._start else None)

    def _relative(self, expression: Expression, origin: int) -> _Moment:
        if origin == RESTATES and self._previous != _NOWHERE:
            return self._previous
        if expression.weekday is not None:
            return self._weekday(expression.weekday, origin)
        if expression.days is None:
            return _NOWHERE
        if expression.anchor == "now" and self._now != _NOWHERE:
            return self._now.plus(expression.days)
        if origin == UNKNOWN or (origin == FROM_EXPOSURE and expression.anchor == "now"):
            return _NOWHERE
        follows_on = origin == FROM_PREVIOUS and expression.anchor != "exposure"
        return (self._previous if follows_on else self._dose).plus(expression.days)

    def _clock(self, hour: str, origin: int) -> _Moment:
        """An hour is of the story's day, or of the next if the story had reached a later one."""
        if origin == UNKNOWN:
            return _NOWHERE
        known = self._dose if origin == FROM_EXPOSURE else self._previous
        return known.plus(hour < self._hour)

    def _weekday(self, weekday: int, origin: int) -> _Moment:
        """A weekday is the next such day of the story."""
        known = (
            self._dose if origin == FROM_EXPOSURE or self._previous == _NOWHERE else self._previous
        )
        today = known.weekday if known.day is None else known.day - 1  # day 1 was a Monday
        if today is None or origin == UNKNOWN:
            return _Moment(weekday=weekday)
        return known.plus((weekday - today) % 7)

    def _exposure(self, expression: Expression, moment: _Moment) -> _Moment:
        """Note a dose. The first is the start, even if its own day is not known."""
        is_start = not self._is_exposed and moment.days is None
        if expression.kind == "date" and self._start:
            is_start = False
        self._is_exposed = True
        if is_start:
            self._dose = _Moment(self._start, 0, moment.weekday)
            if expression.anchor == "now" and expression.days is not None:
                self._now = self._dose.plus(-expression.days)
            self._previous = self._dose
            return self._dose if expression.kind != "date" else replace(self._dose, day=None)
        if expression.kind == "date" and (moment.days or 0) >= (self._dose.days or 0):
            self._dose = moment if moment.day else self._first_dose
        return moment


def _stated_start(
    points: Sequence[Point], expressions: Sequence[Expression], order: str | None
) -> int | None:
    """Return the date of the first exposure in the text, or of the last dose listed with it."""
    start = None
    for point, expression in zip(points, expressions, strict=True):
        if point.use == EXPOSURE and expression.kind == "date":
            day = expression.day or settle(expression.readings, order, start)
            start = max(day, start or day) if day else None
        elif start:
            break
    return start
