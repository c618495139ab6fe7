"""What a time expression says by itself, before the rest of its report is known."""

import struct
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

KINDS = ("date", "relative", "time", "duration")
DATE, RELATIVE, CLOCK, DURATION = range(len(KINDS))
# What an offset's own words say that it counts from: "after the shot", "later", "after", "ago",
# or the other end of a duration.
ANCHORS = ("", "exposure", "previous", "named", "now", "span")
NO_ANCHOR, AFTER_DOSE, LATER, AFTER_NAMED, AGO, SPAN = range(len(ANCHORS))
# What a date's numbers prove of its writer's habit. EITHER, which has the bits of both
# orders, is a date that can be read both ways.
ANY_ORDER, MONTH_FIRST, DAY_FIRST, EITHER = range(4)
# Until a report's other dates say otherwise, two digits mean a year up to this one.
LAST_SHORT_YEAR = 2049
# Far enough below any day that adding days to it gives no day.
UNSTATED = -(1 << 30)

_LEAP_YEAR = 2000


class Expression(NamedTuple):
    """A date has 0 for a `year`, `month` or `day` that it lacks, and EITHER reads month first.

    An offset has `days` from its `anchor`, and `is_rough` if counted in months. `weekday` counts
    from Monday, and `minute` from midnight. `value` is what needs no context, in ISO 8601.
    """

    kind: int
    year: int = 0
    month: int = 0
    day: int = 0
    has_short_year: int = False
    order: int = ANY_ORDER
    anchor: int = NO_ANCHOR
    days: int = UNSTATED
    is_rough: int = False
    weekday: int = UNSTATED
    minute: int = UNSTATED
    value: str | None = None

    def packed(self) -> bytes:
        """Return the numbers as one RECORD."""
        return _PACKER.pack(*self[:-1])


RECORD = np.dtype([(name, np.int32) for name in Expression._fields[:-1]])
Records = NDArray[np.void]
_PACKER = struct.Struct(f"{len(Expression._fields) - 1}i")


def dated(year: str, month: int, day: int, order: int = ANY_ORDER) -> Expression | None:
    """Return a date, given its year as written or "", if the calendar has such a day."""
    number, is_short = int(year or 0), 0 < len(year) <= 2
    if is_short:
        number = LAST_SHORT_YEAR - (LAST_SHORT_YEAR - number) % 100
    try:
        date(number or _LEAP_YEAR, month or 1, day or 1)
    except ValueError:
        return None
    return Expression(DATE, number, month, day, is_short, order)
