"""Reads what a time expression says by itself, before the rest of its report is known."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from aetagger.cases.times.grammar import (
    AFTER_WORDS,
    BEFORE_WORDS,
    EXPOSURE_WORDS,
    MONTHS,
    TENS,
    UNITS,
    UNITS_PLACE,
)
from aetagger.text.tokens import fold

DateOrder = Literal["month_first", "day_first"]
# An offset counts from the exposure, from the time before it, or from whatever is named next.
Anchor = Literal["exposure", "previous", "named"]
Readings = tuple[tuple[int, int, int], ...]

_MONTH = re.compile("|".join(name for name in MONTHS if len(name) == 3))
_NUMBERS = re.compile("[0-9]+")
_AMOUNT = re.compile("[0-9]{1,4}([.,][0-9]{1,2})?")
_GLUED_WORDS = re.compile("(?<=[a-z]{4})(?=[A-Z][a-z])")  # as the tokenizer parts "nextDay"
_GLUED_YEAR = re.compile("([a-z]-?|' ?)[0-9]{2}$")
_WORDS = re.compile(r"[0-9]+(?:[.,][0-9]+)*|[^\W\d]+|/")
_DOTTED_DATE = re.compile(r"[0-9]{1,2}\.[0-9]{1,2}\.([0-9]{2}){1,2}|[0-9]{4}\.[0-9]{2}\.[0-9]{2}")
# Cutting here leaves the amount alone, which many expressions share.
_DIRECTION = re.compile(" (?:after|post|later|following|p ?/)")
_DAY_AFTER = re.compile(r"(the\s+)?(day|morning|am)\s+(aft|p|following)")
_LEAP_YEAR = 2000
# A wider range or bound, in days, does not say on which day something happened.
_WIDEST_RANGE, _WIDEST_BOUND = 3, 7


class Expression(Struct, frozen=True, gc=False):
    """What the words alone say.

    A whole date has its ordinal `day`. One that lacks its year or its order has `readings`
    instead, as (year or 0, month, day), month first. `order` is what its numbers prove about the
    writer's habit. An offset has `days` from its `anchor`, and is `rough` if counted in months.
    """

    kind: str
    value: str | None = None
    day: int | None = None
    readings: Readings = ()
    order: DateOrder | None = None
    anchor: Anchor | None = None
    days: int | None = None
    rough: bool = False


Reader = Callable[[str], Expression | None]


def calendar_day(year: int, month: int, day: int) -> date | None:
    """Return the date, if there is one."""
    try:
        return date(year, month, day)
    except ValueError:
        return None


@lru_cache(maxsize=256)
def _year(written: str) -> int:
    """Two digits mean the latest such year, allowing for expiry dates a little ahead."""
    year = int(written)
    if len(written) > 2:
        return year
    return 2000 + year if 2000 + year <= date.today().year + 3 else 1900 + year


def _date(year: int, month: int, day: int, order: DateOrder | None = None) -> Expression | None:
    if not (found := calendar_day(year or _LEAP_YEAR, month, day)):
        return None
    if year:
        return Expression("date", found.isoformat(), found.toordinal(), order=order)
    return Expression("date", readings=((0, month, day),), order=order)


def _numeric(text: str) -> Expression | None:
    parts = _NUMBERS.findall(text)
    first, second = int(parts[0]), int(parts[1])
    if len(parts[0]) == 4:
        return _date(first, second, int(parts[2]))
    year = _year(parts[2]) if len(parts) > 2 else 0
    if first > 12:
        return _date(year, second, first, "day_first")
    if second > 12 or first == second:
        return _date(year, first, second, "month_first" if second > 12 else None)
    if not first or not second:
        return None
    return Expression("date", readings=((year, first, second), (year, second, first)))


def _packed(text: str) -> Expression | None:
    return _numeric(text) if _DOTTED_DATE.fullmatch(text) else None


def _compact(text: str) -> Expression | None:
    if re.fullmatch(r"(19|20)[0-9]{6}", text):
        return _date(int(text[:4]), int(text[4:6]), int(text[6:]))
    return _packed(text)


def _numeric_month(text: str) -> Expression:
    parts = _NUMBERS.findall(text)
    month, year = parts[::-1] if len(parts[0]) == 4 else parts
    return Expression("date", f"{_year(year)}-{int(month):02}")


def _named(text: str) -> Expression | None:
    numbers, name = _NUMBERS.findall(text), _MONTH.search(text)
    month = MONTHS[name[0]] if name else 0
    if not month or not numbers:
        return Expression("date", numbers[0] if numbers else None)
    if len(numbers) > 1:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        return _date(_year(year), month, int(day))
    # JAN01, Jan-01 and Jan '01 are months; Jan 01 is a day.
    if int(numbers[0]) > 31 or _GLUED_YEAR.search(text):
        return Expression("date", f"{_year(numbers[0])}-{month:02}")
    return _date(0, month, int(numbers[0]))


def _clock(text: str) -> Expression | None:
    numbers = [*_NUMBERS.findall(text), "0"]
    if len(numbers) == 1:
        return Expression("time", "T12:00" if text == "noon" else "T00:00")
    hour, minute = int(numbers[0]), int(numbers[1])
    if minute > 59:
        return None
    if text.endswith("m") and hour <= 12:
        hour = hour % 12 + 12 * ("p" in text)
    return Expression("time", f"T{hour:02}:{minute:02}")


def _amounts(words: Sequence[str]) -> list[float]:
    """Return the numbers stated: one, the two ends of a range, or none for `a few`."""
    amounts: list[float] = []
    before = ""
    for word in words:
        if word in UNITS_PLACE and before in TENS:
            amounts[-1] += UNITS_PLACE[word]
        elif word in UNITS_PLACE or word in TENS:
            amounts.append(UNITS_PLACE.get(word) or TENS[word])
        elif _AMOUNT.fullmatch(word):
            amount = float(word.replace(",", "."))
            if before == "/" and amounts and amount:  # 1 1/2
                amounts = [sum(amounts[:-1]) + amounts[-1] / amount]
            else:
                amounts.append(amount)
        before = word
    if not amounts and before in ("a", "an", "half"):
        return [0.5 if "half" in words else 1.0]
    return amounts


@lru_cache(maxsize=1 << 12)
def _length(written: str) -> tuple[str | None, float | None, bool]:
    """Return a length of time in ISO 8601 and in days, and whether it counts months or years.

    The first two are None if the words are too vague.
    """
    words = _WORDS.findall(written)
    place = next((place for place, word in enumerate(words) if word in UNITS), None)
    if place is None:
        return None, None, False
    pattern, unit = UNITS[words[place]]
    amounts = _amounts(words[:place] or words)  # "day 3" has its number last
    rough = unit > 7
    if not amounts:
        return None, 0 if unit < 1 else None, rough
    days = amounts[0] * unit
    if not UNITS.keys().isdisjoint(rest := words[place + 1 :]):  # 2 weeks and 3 days
        return None, days + (_length(" ".join(rest))[1] or 0), rough
    if len(amounts) > 1:
        return None, days if (amounts[1] - amounts[0]) * unit <= _WIDEST_RANGE else None, rough
    return pattern.format(f"{amounts[0]:g}"), days, rough


def _anchor(words: list[str]) -> Anchor | None:
    if words[-1] in EXPOSURE_WORDS:
        return "exposure"
    if words[-1] in AFTER_WORDS or words[-1] in ("before", "prior"):
        return "named"
    return None if words[-1] in ("ago", "previously") else "previous"


def _offset(text: str) -> Expression:
    words = _WORDS.findall(text)
    _, length, rough = _length(_DIRECTION.split(text, 1)[0])
    if length is None or (words[0] in ("within", "w", "with") and length > _WIDEST_BOUND):
        return Expression("relative", anchor=_anchor(words))
    days = int(length + 0.49) * (1 if BEFORE_WORDS.isdisjoint(words) else -1)
    return Expression("relative", anchor=_anchor(words), days=days, rough=rough)


def _nearby(text: str) -> Expression:
    words = _WORDS.findall(text)
    days: int | None = 0
    if words[-1] in ("week", "month", "year") or words[0] == "soon":
        days = None
    elif words[-1] == "before":
        days = -1
    elif words[0] in ("next", "following") or _DAY_AFTER.match(text):
        days = 1
    return Expression("relative", anchor=_anchor(words), days=days)


def _duration(text: str) -> Expression:
    return Expression("duration", _length(text)[0])


def _remembered(read: Reader) -> Reader:
    return lru_cache(maxsize=1 << 13)(lambda text: read(fold(_GLUED_WORDS.sub(" ", text))))


# A reader for each form of the grammar. None means that the match is no time after all.
READERS = {
    "numeric": _remembered(_numeric),
    "packed": _remembered(_packed),
    "compact": _remembered(_compact),
    "numeric_month": _remembered(_numeric_month),
    "named": _remembered(_named),
    "clock": _remembered(_clock),
    "offset": _remembered(_offset),
    "nearby": _remembered(_nearby),
    "floating": _remembered(lambda text: Expression("relative")),
    "duration": _remembered(_duration),
}
