"""How far a score can be trusted: 95% intervals, the paired bootstrap and the paired t-test."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.evaluation.scores import Scores

RESAMPLES = 2_000
_TAILS = (0.025, 0.975)

# One system's scores, or those of its repeated runs, whose F1 is then averaged.
Runs = Scores | Sequence[Scores]


class Estimate(NamedTuple):
    """A value and its 95% interval, which one run or one document is too little to give."""

    value: float
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        interval = "" if self.low is None else f" ({self.low:.3f} to {self.high:.3f})"
        return f"{self.value:.3f}{interval}"


class Comparison(NamedTuple):
    """The first system's F1 less the second's, and the two-sided p of there being no difference."""

    difference: Estimate
    p: float | None


def mean_interval(values: Sequence[float]) -> Estimate:
    """Return the mean of repeated runs, with Student's interval.

    >>> print(mean_interval([0.60, 0.61, 0.62]))
    0.610 (0.585 to 0.635)
    """
    if not len(values):
        raise InputError("there are no runs to average")
    mean = float(np.mean(values))
    if len(values) < 2:
        return Estimate(mean)
    margin = float(special.stdtrit(len(values) - 1, _TAILS[1]) * _standard_error(values))
    return Estimate(mean, mean - margin, mean + margin)


def paired_t_test(first: Sequence[float], second: Sequence[float]) -> float:
    """Return the two-sided p for two systems' scores on the same folds.

    It is defined where scipy's is not: 1 for equal scores, and 0 for a constant difference.
    """
    differences = np.subtract(first, second)
    if not (error := _standard_error(differences)):
        return float(not differences.any())
    return float(2 * special.stdtr(len(differences) - 1, -abs(differences.mean()) / error))


def bootstrap_interval(
    gold: Sequence[Document], scores: Runs, *, resamples: int = RESAMPLES, seed: int = 0
) -> Estimate:
    """Return micro F1, and its spread as the `gold` documents are redrawn, each group as one."""
    return _estimate(*_resampled_f1(gold, scores, resamples, seed))


def paired_bootstrap(
    gold: Sequence[Document],
    first: Runs,
    second: Runs,
    *,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Comparison:
    """Compare two systems' micro F1 on the same redrawn documents."""
    ours, theirs = (_resampled_f1(gold, runs, resamples, seed) for runs in (first, second))
    drawn = ours[1] - theirs[1]
    rarer_side = min(np.count_nonzero(drawn <= 0), np.count_nonzero(drawn >= 0))
    p = min(1.0, 2 * (int(rarer_side) + 1) / (len(drawn) + 1)) if len(drawn) else None
    return Comparison(_estimate(ours[0] - theirs[0], drawn), p)


def group_numbers(documents: Sequence[Document]) -> list[int]:
    """Number the groups in order. A document without one is a group by itself."""
    numbers: dict[str | int, int] = {}
    return [
        numbers.setdefault(document.group or place, len(numbers))
        for place, document in enumerate(documents)
    ]


def _resampled_f1(
    gold: Sequence[Document], runs: Runs, resamples: int, seed: int
) -> tuple[float, Any]:
    """Return F1, and that of each redrawn corpus. One seed gives the same draws for any system."""
    runs = [runs] if isinstance(runs, Scores) else runs
    if not runs or any(len(run.by_document) != len(gold) for run in runs):
        raise InputError(f"the scores are not those of these {len(gold)} documents")
    value = float(np.mean([run.f1 for run in runs]))
    groups = group_numbers(gold)
    count = len(set(groups))
    if count < 2:
        return value, np.empty(0)
    # F1 is the ratio of two sums. The shape is (groups, runs, 2).
    parts = np.zeros((count, len(runs), 2))
    rows = [[(2 * one.hits, one.gold + one.predicted) for one in run.by_document] for run in runs]
    np.add.at(parts, groups, np.swapaxes(rows, 0, 1))
    random = np.random.default_rng(seed)
    draws = (np.bincount(random.integers(count, size=count), None, count) for _ in range(resamples))
    sums = np.array([np.tensordot(times, parts, 1) for times in draws])
    return value, (sums[..., 0] / np.maximum(sums[..., 1], 1)).mean(axis=1)


def _estimate(value: float, drawn: Any) -> Estimate:
    return Estimate(value, *np.quantile(drawn, _TAILS).tolist()) if len(drawn) else Estimate(value)


def _standard_error(values: Any) -> float:
    return float(np.std(values, ddof=1) / np.sqrt(len(values)))
