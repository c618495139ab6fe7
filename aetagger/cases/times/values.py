"""Reads what a time expression says by itself, before the rest of its report is known."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from aetagger.cases.times.grammar import (
    AFTER_WORDS,
    BEFORE_WORDS,
    EXPOSURE_WORDS,
    MONTHS,
    ORDINALS,
    TENS,
    UNITS,
    UNITS_PLACE,
    WEEKDAYS,
)
from aetagger.document import DateOrder
from aetagger.text.tokens import fold

# What an offset's own words say that it counts from: "after the shot", "later", "after", "ago".
Anchor = Literal["exposure", "previous", "named", "now"]
Readings = tuple[tuple[int, int, int], ...]

_MONTH = re.compile("|".join(name for name in MONTHS if len(name) == 3))
_NUMBERS = re.compile("[0-9]+")
_AMOUNT = re.compile("[0-9]{1,4}([.,][0-9]{1,2})?")
_GLUED_WORDS = re.compile("(?<=[a-z]{4})(?=[A-Z][a-z])")  # as the tokenizer parts "nextDay"
_LONG_YEAR = re.compile("[0-9]{4}")
_GLUED_YEAR = re.compile("([a-z]-?|' ?)[0-9]{2}$")
_WORDS = re.compile(r"[0-9]+(?:[.,][0-9]+)*|[^\W\d]+|/")
_DOTTED_DATE = re.compile(r"[0-9]{1,2}\.[0-9]{1,2}\.([0-9]{2}){1,2}|[0-9]{4}\.[0-9]{2}\.[0-9]{2}")
# Cutting here leaves the amount alone, which many expressions share.
_DIRECTION = re.compile(" (?:after|post|later|following|p ?/)")
_DAY_AFTER = re.compile(r"(the\s+)?(day|morning|am)\s+(aft|p|following)")
_LEAP_YEAR = 2000
# Until a report's other dates say otherwise, two digits mean a year up to this one.
_LAST_SHORT_YEAR = 2049
# A wider range or bound, in days, does not say on which day something happened.
_WIDEST_RANGE, _WIDEST_BOUND = 3, 7


class Expression(Struct, frozen=True, gc=False):
    """What the words alone say.

    A whole date has its ordinal `day`. One that lacks its year, month or order has `readings`
    instead, as (year or 0, month or 0, day), month first. `order` is what its numbers prove about
    the writer's habit. An offset has `days` from its `anchor`, and is `rough` if counted in months.
    A `weekday` counts from 0 for Monday.
    """

    kind: str
    value: str | None = None
    day: int | None = None
    readings: Readings = ()
    order: DateOrder | None = None
    anchor: Anchor | None = None
    days: int | None = None
    rough: bool = False
    weekday: int | None = None
    has_short_year: bool = False


Reader = Callable[[str], Expression | None]


def calendar_day(year: int, month: int, day: int) -> date | None:
    """Return the date, if there is one."""
    try:
        return date(year, month, day)
    except ValueError:
        return None


@lru_cache(maxsize=1 << 13)
def in_century(expression: Expression, last_year: int) -> Expression:
    """Return a date whose two-digit year is the latest such year up to `last_year`."""
    if expression.readings:
        readings = tuple((_up_to(year, last_year), *rest) for year, *rest in expression.readings)
        return replace(expression, readings=readings)
    written = expression.value or ""
    year = _up_to(int(written[:4]), last_year)
    if expression.day is None:
        return replace(expression, value=f"{year}{written[4:]}")
    return _date(year, int(written[5:7]), int(written[8:]), expression.order) or expression


def _up_to(year: int, last_year: int) -> int:
    return last_year - (last_year - year) % 100


def _year(written: str) -> int:
    return int(written) if len(written) > 2 else _up_to(int(written), _LAST_SHORT_YEAR)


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


def _days_of_month(text: str) -> Expression | None:
    """Read "3-19 May 2022" as its first day. In "dose 1 - 10 May", the 1 is no day."""
    numbers, name = _NUMBERS.findall(text), _MONTH.search(text)
    year = int(numbers.pop()) if len(numbers[-1]) == 4 else 0
    is_range = int(numbers[0]) < int(numbers[-1]) and " - " not in text
    return _date(year, MONTHS[name[0]], int(numbers[0 if is_range else -1])) if name else None


def _day_of_month(text: str) -> Expression:
    return Expression("date", readings=((0, 0, int(_NUMBERS.findall(text)[0])),))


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
        number = UNITS_PLACE.get(word) or TENS.get(word)
        if word == "hundred":
            amounts = [100 * sum(amounts or [1])]
        elif word == "half" and amounts:
            amounts[-1] += 0.5
        elif number and amounts and (before in TENS or "hundred" in words):
            amounts[-1] += number
        elif number:
            amounts.append(number)
        elif word == "couple":
            amounts.append(2)
        elif word in ORDINALS:
            amounts.append(ORDINALS.index(word) + 1)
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
    words = _WORDS.findall(written.replace("fortnight", "2 weeks").replace("½", " half "))
    place = next((place for place, word in enumerate(words) if word in UNITS), None)
    if place is None:
        return None, None, False
    pattern, unit = UNITS[words[place]]
    amounts = _amounts(words[:place] or words)  # "day 3" has its number last
    rough = unit > 7
    if not amounts:
        return None, 0 if unit < 1 else None, rough
    amounts[-1] += 0.5 * (words[place + 1 : place + 4] == ["and", "a", "half"])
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
    return "now" if words[-1] == "ago" else "previous"


def _offset(text: str) -> Expression:
    words = _WORDS.findall(text)
    _, length, rough = _length(_DIRECTION.split(text, 1)[0])
    if length is None or (words[0] in ("within", "w", "with", "less") and length > _WIDEST_BOUND):
        return Expression("relative", anchor=_anchor(words))
    days = int(length + 0.49) * (1 if BEFORE_WORDS.isdisjoint(words) and "ago" not in words else -1)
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


def _numbered_day(text: str) -> Expression:
    words = _WORDS.findall(text)
    numbers = _amounts(words)
    days = int(numbers[0]) * (7 if "week" in words else 1) if numbers else None
    return Expression("relative", anchor="exposure", days=days)


def _weekday(text: str) -> Expression:
    named = [number for number, name in enumerate(WEEKDAYS) if name in text]
    return Expression("relative", weekday=named[0] if named else None)


def _floating(text: str) -> Expression:
    words = _WORDS.findall(text)
    if words[-1] in ("week", "month", "year"):
        return Expression("relative")
    days = {"yesterday": -1, "last": -1, "tomorrow": 1}.get(words[0], 0)
    return Expression("relative", anchor="now", days=days)


def _duration(text: str) -> Expression:
    return Expression("duration", _length(text)[0])


def _from_exposure(text: str) -> Expression:
    """What lasts "for 2 days after the shot" began on its day."""
    return replace(_duration(text), anchor="exposure", days=0)


def _remembered(read: Reader) -> Reader:
    @lru_cache(maxsize=1 << 13)
    def remembered(text: str) -> Expression | None:
        found = read(fold(_GLUED_WORDS.sub(" ", text)))
        has_year = found and (found.value or (found.readings and found.readings[0][0]))
        if found and has_year and found.kind == "date" and not _LONG_YEAR.search(text):
            return replace(found, has_short_year=True)
        return found

    return remembered


# A reader for each form of the grammar. None means that the match is no time after all.
READERS = {
    "numeric": _remembered(_numeric),
    "packed": _remembered(_packed),
    "compact": _remembered(_compact),
    "numeric_month": _remembered(_numeric_month),
    "named": _remembered(_named),
    "days_of_month": _remembered(_days_of_month),
    "day_of_month": _remembered(_day_of_month),
    "numbered_day": _remembered(_numbered_day),
    "latency": _remembered(lambda text: replace(_offset(text), anchor="exposure")),
    "weekday": _remembered(_weekday),
    "clock": _remembered(_clock),
    "offset": _remembered(_offset),
    "nearby": _remembered(_nearby),
    "floating": _remembered(_floating),
    "from_exposure": _remembered(_from_exposure),
    "duration": _remembered(_duration),
}
