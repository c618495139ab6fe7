"""Measures of how much more often an event is reported with a drug than with the others."""

from math import exp, log2, sqrt
from typing import NamedTuple

# The normal quantile for a two-sided 95% interval.
_Z = 1.959963984540054
FEWEST_SIGNAL_REPORTS = 3


class Disproportionality(NamedTuple):
    """The proportional reporting ratio, reporting odds ratio and information component."""

    prr: float
    prr_lower: float
    prr_upper: float
    ror: float
    ror_lower: float
    ror_upper: float
    ic: float
    ic025: float


def disproportionality(a: int, b: int, c: int, d: int) -> Disproportionality | None:
    """Measure a two-by-two table of reports, or return None if there are no other reports.

    `a` have the drug and the event, `b` the drug alone, `c` the event alone and `d` neither.

    >>> measures = disproportionality(20, 80, 100, 9800)
    >>> round(measures.prr, 1), round(measures.ror, 1), round(measures.ic025, 2)
    (19.8, 24.5, 2.84)
    """
    if not c + d:
        return None
    # A ratio that would divide by zero takes Haldane's correction: half a report in each cell.
    corrected = a + 0.5, b + 0.5, c + 0.5, d + 0.5
    prr = _reporting_ratio(*((a, b, c, d) if a and c else corrected))
    ror = _odds_ratio(*((a, b, c, d) if a and b and c and d else corrected))
    # The shrunk observed-to-expected ratio, and Norén's approximation of its 2.5% quantile.
    observed, expected = a + 0.5, (a + b) * (a + c) / (a + b + c + d) + 0.5
    ic = log2(observed / expected)
    return Disproportionality(*prr, *ror, ic, ic - 3.3 * observed**-0.5 - 2 * observed**-1.5)


def _reporting_ratio(a: float, b: float, c: float, d: float) -> tuple[float, float, float]:
    return _interval(a / (a + b) * (c + d) / c, b / (a * (a + b)) + d / (c * (c + d)))


def _odds_ratio(a: float, b: float, c: float, d: float) -> tuple[float, float, float]:
    return _interval(a * d / (b * c), 1 / a + 1 / b + 1 / c + 1 / d)


def _interval(ratio: float, log_variance: float) -> tuple[float, float, float]:
    factor = exp(_Z * sqrt(log_variance))
    return ratio, ratio / factor, ratio * factor
