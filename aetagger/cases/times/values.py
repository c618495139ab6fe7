"""Reads each form of time expression. A reader sees the `grammar.senses` of its tokens."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from aetagger.cases.times.expressions import (
    AFTER_DOSE,
    AFTER_NAMED,
    AGO,
    ANY_ORDER,
    CLOCK,
    DATE,
    DAY_FIRST,
    DURATION,
    EITHER,
    LATER,
    MONTH_FIRST,
    RELATIVE,
    SPAN,
    UNSTATED,
    Expression,
    dated,
)
from aetagger.cases.times.grammar import MONTHS, ORDINALS, TENS, UNITS, WEEKDAYS

Words = Sequence[str]

_AMOUNT = re.compile("[0-9]{1,4}([.,][0-9]{1,2})?")
_DOTTED_DATE = re.compile(r"[0-9]{1,2}\.[0-9]{1,2}\.([0-9]{2}){1,2}|[0-9]{4}\.[0-9]{2}\.[0-9]{2}")
_COMPACT_DATE = re.compile("(19|20)[0-9]{6}")
_ANCHORS = {"dose": AFTER_DOSE, "ago": AGO} | dict.fromkeys(("after", "p", "before"), AFTER_NAMED)
_BACKWARD = frozenset({"before", "earlier", "ago", "history"})
# A wider range or bound, in days, does not say on which day something happened.
_WIDEST_RANGE, _WIDEST_BOUND = 3, 7


def _numbers(words: Words) -> list[str]:
    return list(filter(str.isdigit, words))


def _month(words: Words) -> int:
    return next(filter(None, map(MONTHS.get, words)), 0)


def _numeric(words: Words) -> Expression | None:
    parts = _numbers(words)
    if len(parts[0]) == 4:
        month, day = int(parts[1]), int(parts[2])
        return dated(parts[0], month, day) if month and day else None
    first, second, year = int(parts[0]), int(parts[1]), "".join(parts[2:])
    if not first or not second:
        return None
    if first > 12:
        return dated(year, second, first, DAY_FIRST)
    order = MONTH_FIRST if second > 12 else ANY_ORDER if first == second else EITHER
    return dated(year, first, second, order)


def _packed(words: Words) -> Expression | None:
    return _numeric(words[0].split(".")) if _DOTTED_DATE.fullmatch(words[0]) else None


def _compact(words: Words) -> Expression | None:
    [word] = words
    is_compact = _COMPACT_DATE.fullmatch(word)
    return _numeric([word[:4], word[4:6], word[6:]]) if is_compact else _packed(words)


def _numeric_month(words: Words) -> Expression | None:
    month, year = sorted(_numbers(words), key=lambda part: len(part) == 4)
    return dated(year, int(month), 0)


def _short_month(words: Words) -> Expression | None:
    return dated(words[-1], _month(words), 0)


def _named(words: Words) -> Expression | None:
    numbers, month = _numbers(words), _month(words)
    if len(numbers) > 1:
        day, year = sorted(numbers, key=lambda part: len(part) == 4)
        return dated(year, month, int(day))
    if not numbers:
        return Expression(DATE)
    number = int(numbers[0])
    return dated("", month, number) if 0 < number <= 31 else dated(numbers[0], month, 0)


def _days_of_month(words: Words) -> Expression | None:
    """Read "3-19 May 2022" as its first day."""
    numbers = _numbers(words)
    year = numbers.pop() if len(numbers[-1]) == 4 else ""
    return dated(year, _month(words), min(int(numbers[0]), int(numbers[-1])))


def _clock(words: Words) -> Expression | None:
    digits = _numbers(words) or ["12" if words[0] == "noon" else "0"]
    hour, minute = map(int, [*digits, "0"][:2])
    if len(digits[0]) > 2:
        hour, minute = divmod(hour, 100)
    if minute > 59:
        return None
    if words[-1].endswith("m") and hour <= 12:
        hour = hour % 12 + 12 * ("pm" in words or "p" in words)
    return Expression(CLOCK, minute=60 * hour + minute, value=f"T{hour:02}:{minute:02}")


def _amounts(words: Words) -> list[float]:
    """Return the numbers stated: one, the two ends of a range, or none for "a few"."""
    amounts: list[float] = []
    before = ""
    for word in words:
        if word == "hundred":
            amounts = [100 * sum(amounts or [1])]
        elif word == "half":
            amounts[-1:] = [sum(amounts[-1:]) + 0.5]
        elif word in TENS or _AMOUNT.fullmatch(word):
            amount = TENS.get(word) or float(word.replace(",", "."))
            if amounts and before == "/" and amount:  # 1 1/2
                amounts = [sum(amounts[:-1]) + amounts[-1] / amount]
            elif amounts and ((before in TENS and amount < 10) or "hundred" in words):
                amounts[-1] += amount
            else:
                amounts.append(amount)
        before = word
    return amounts or ([1.0] if before == "a" else [])


def _length(words: Words) -> tuple[str | None, float | None, bool]:
    """Return a length of time in ISO 8601 and in days, and whether it counts months or years.

    The first two are None if the words are too vague.
    """
    if "fortnight" in words:
        words = ["2", "week"]
    place = next(place for place, word in enumerate(words) if word in UNITS)
    pattern, unit = UNITS[words[place]]
    amounts, rest, is_rough = _amounts(words[:place]), words[place + 1 :], unit > 7
    if not amounts:
        return None, 0 if unit < 1 else None, is_rough
    if not UNITS.keys().isdisjoint(rest):  # 2 weeks and 3 days
        return None, amounts[0] * unit + (_length(rest)[1] or 0), is_rough
    amounts[-1] += sum(_amounts(rest))  # a week and a half
    days = amounts[0] * unit
    if len(amounts) > 1:
        return None, days if (amounts[1] - amounts[0]) * unit <= _WIDEST_RANGE else None, is_rough
    return pattern.format(f"{amounts[0]:g}"), days, is_rough


def _shifted(days: int, words: Words) -> Expression:
    return Expression(RELATIVE, anchor=_ANCHORS.get(words[-1], LATER), days=days)


def _offset(words: Words) -> Expression:
    _, length, is_rough = _length(words)
    if length is None or (words[0] in ("within", "during", "first") and length > _WIDEST_BOUND):
        return _shifted(UNSTATED, words)
    days = int(length + 0.49) * (1 if _BACKWARD.isdisjoint(words) else -1)
    return Expression(RELATIVE, anchor=_ANCHORS.get(words[-1], LATER), days=days, is_rough=is_rough)


def _numbered_day(words: Words) -> Expression:
    numbers = _amounts(words) or [ORDINALS.index(word) + 1 for word in words if word in ORDINALS]
    days = int(numbers[0]) * (7 if "week" in words else 1) if numbers else UNSTATED
    return Expression(RELATIVE, anchor=AFTER_DOSE, days=days)


def _duration(words: Words) -> Expression:
    return Expression(DURATION, value=_length(words)[0])


def _span(words: Words) -> Expression:
    """A duration that may date an event at one end: "for a week when", "a 3-day history"."""
    return _offset(words)._replace(kind=DURATION, anchor=SPAN, value=_length(words)[0])


# A reader for each form of the grammar. None means that the match is no time after all.
READERS: dict[str, Callable[[Words], Expression | None]] = {
    "numeric": _numeric,
    "packed": _packed,
    "compact": _compact,
    "numeric_month": _numeric_month,
    "month_and_digits": _named,
    "short_month": _short_month,
    "named": _named,
    "number_and_date": lambda words: _named(words[1:]),
    "days_of_month": _days_of_month,
    "day_of_month": lambda words: dated("", 0, int(words[0])),
    "clock": _clock,
    "offset": _offset,
    "latency": lambda words: _offset(words)._replace(anchor=AFTER_DOSE),
    "numbered_day": _numbered_day,
    "weekday": lambda words: Expression(RELATIVE, weekday=WEEKDAYS.index(words[0])),
    "next_day": partial(_shifted, 1),
    "day_before": partial(_shifted, -1),
    "same_day": partial(_shifted, 0),
    "vague": partial(_shifted, UNSTATED),
    "today": lambda _: Expression(RELATIVE, anchor=AGO, days=0),
    "yesterday": lambda _: Expression(RELATIVE, anchor=AGO, days=-1),
    "tomorrow": lambda _: Expression(RELATIVE, anchor=AGO, days=1),
    # What lasts "for 2 days after the shot" began on its day.
    "from_exposure": lambda words: _duration(words)._replace(anchor=AFTER_DOSE, days=0),
    "span": _span,
    "duration": _duration,
}
# With no space after the first token, "JAN01" is a month and "1-10 May" a range, unlike "Jan 01"
# and "dose 1 - 10 May".
UNSPACED_FORMS = {"month_and_digits": "short_month", "number_and_date": "days_of_month"}
