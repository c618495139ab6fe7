"""Reads what a time expression says by itself, before the rest of its report is known."""

import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from aetagger.cases.time_grammar import (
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

_WORDS = re.compile(r"[0-9]+(?:[.,][0-9]+)*|[a-z]+|/")
_DOTTED_DATE = re.compile(r"[0-9]{1,2}\.[0-9]{1,2}\.([0-9]{2}){1,2}|[0-9]{4}\.[0-9]{2}\.[0-9]{2}")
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
    readings: tuple[tuple[int, int, int], ...] = ()
    order: DateOrder | None = None
    anchor: Anchor | None = None
    days: int | None = None
    rough: bool = False


@lru_cache(maxsize=1 << 15)
def read_expression(form: str, text: str) -> Expression | None:
    """Read a match of one of the grammar's forms. None means that it is no time after all.

    >>> read_expression("named", "12MAR99").value, read_expression("offset", "2 wks later").days
    ('1999-03-12', 14)
    """
    return _READERS[form](fold(text))


def calendar_day(year: int, month: int, day: int) -> date | None:
    """Return the date, if there is one."""
    try:
        return date(year, month, day)
    except ValueError:
        return None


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
    parts = re.findall(r"[0-9]+", text)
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
    parts = re.findall(r"[0-9]+", text)
    month, year = parts[::-1] if len(parts[0]) == 4 else parts
    return Expression("date", f"{_year(year)}-{int(month):02}")


def _named(text: str) -> Expression | None:
    words = _WORDS.findall(text)
    numbers = [word for word in words if word.isdecimal()]
    month = next((MONTHS[word] for word in words if word in MONTHS), 0)
    if not month or not numbers:
        return Expression("date", numbers[0] if numbers else None)
    if len(numbers) > 1:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        return _date(_year(year), month, int(day))
    # JAN01, Jan-01 and Jan '01 are months; Jan 01 is a day.
    if int(numbers[0]) > 31 or re.search(r"([a-z]-?|' ?)[0-9]{2}$", text):
        return Expression("date", f"{_year(numbers[0])}-{month:02}")
    return _date(0, month, int(numbers[0]))


def _clock(text: str) -> Expression | None:
    numbers = [*re.findall(r"[0-9]+", text), "0"]
    if len(numbers) == 1:
        return Expression("time", "T12:00" if text == "noon" else "T00:00")
    hour, minute = int(numbers[0][:3]), int(numbers[1])
    if hour > 23 or minute > 59:
        return None
    if text.endswith("m") and hour <= 12:
        hour = hour % 12 + 12 * ("p" in text)
    return Expression("time", f"T{hour:02}:{minute:02}")


def _amounts(words: list[str]) -> list[float]:
    """Return the numbers stated: one, the two ends of a range, or none for `a few`."""
    amounts: list[float] = []
    for before, word in zip(["", *words], words, strict=False):
        if word in UNITS_PLACE and before in TENS:
            amounts[-1] += UNITS_PLACE[word]
        elif word in UNITS_PLACE or word in TENS:
            amounts.append(UNITS_PLACE.get(word) or TENS[word])
        elif word.isdecimal() and before == "/" and amounts:  # 1 1/2
            amounts = [sum(amounts[:-1]) + amounts[-1] / int(word)]
        elif re.fullmatch(r"[0-9]{1,4}([.,][0-9]{1,2})?", word):
            amounts.append(float(word.replace(",", ".")))
    if amounts or not words or words[-1] not in ("a", "an", "half"):
        return amounts
    return [0.5 if "half" in words else 1.0]


def _length(words: list[str]) -> tuple[str | None, float | None]:
    """Return a length of time in ISO 8601 and in days, each None if the words are too vague."""
    places = [place for place, word in enumerate(words) if word in UNITS]
    if not places:
        return None, None
    pattern, unit = UNITS[words[places[0]]]
    amounts = _amounts(words[: places[0]] or (words if words[0] == "day" else []))
    if not amounts:
        return None, 0 if unit < 1 else None
    if len(places) > 1:  # 2 weeks and 3 days
        return None, amounts[0] * unit + (_length(words[places[0] + 1 :])[1] or 0)
    if len(amounts) > 1:
        return None, amounts[0] * unit if (
            amounts[1] - amounts[0]
        ) * unit <= _WIDEST_RANGE else None
    return pattern.format(f"{amounts[0]:g}"), amounts[0] * unit


def _anchor(words: list[str]) -> Anchor | None:
    if words[-1] in EXPOSURE_WORDS:
        return "exposure"
    if words[-1] in AFTER_WORDS or words[-1] in ("before", "prior"):
        return "named"
    return None if words[-1] in ("ago", "previously") else "previous"


def _offset(text: str) -> Expression:
    words = _WORDS.findall(text)
    length = _length(words)[1]
    if length is None or (words[0] in ("within", "w", "with") and length > _WIDEST_BOUND):
        return Expression("relative", anchor=_anchor(words))
    days = int(length + 0.49) * (1 if BEFORE_WORDS.isdisjoint(words) else -1)
    rough = any(UNITS[word][1] > 7 for word in words if word in UNITS)
    return Expression("relative", anchor=_anchor(words), days=days, rough=rough)


def _nearby(text: str) -> Expression:
    words = _WORDS.findall(text)
    days: int | None = 0
    if words[-1] in ("week", "month", "year") or words[0] == "soon":
        days = None
    elif words[-1] == "before":
        days = -1
    elif words[0] in ("next", "following") or (
        words[0] == "the" and words[2] in AFTER_WORDS - {"of"}
    ):
        days = int(words[0] != "the" or words[1] in ("day", "morning", "am"))
    return Expression("relative", anchor=_anchor(words), days=days)


_READERS: dict[str, Callable[[str], Expression | None]] = {
    "numeric": _numeric,
    "packed": _packed,
    "compact": _compact,
    "numeric_month": _numeric_month,
    "named": _named,
    "clock": _clock,
    "offset": _offset,
    "nearby": _nearby,
    "floating": lambda text: Expression("relative"),
    "duration": lambda text: Expression("duration", _length(_WORDS.findall(text))[0]),
}
