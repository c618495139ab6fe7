"""How far a score can be trusted: 95% intervals, the paired bootstrap and paired t-tests."""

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
    """A value and its 95% interval. There is no interval for a single run or document."""

    value: float
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        return format(self)

    def __format__(self, sign: str) -> str:
        """The format "+" shows the sign of a positive number too."""
        spec = f"{sign}z.3f"
        interval = "" if self.low is None else f" ({self.low:{spec}} to {self.high:{spec}})"
        return f"{self.value:{spec}}{interval}"


class Comparison(NamedTuple):
    """The first system's score minus the second's, and the two-sided p for no difference."""

    difference: Estimate
    p: float | None


def mean_interval(values: Sequence[float]) -> Estimate:
    """Average the scores of repeated runs, with Student's 95% interval.

    Parameters
    ----------
    values : sequence of float
        A score for each run.

    Returns
    -------
    Estimate
        `value`, `low` and `high`. The bounds are None for a single run.

    Raises
    ------
    InputError
        If there are no values.

    Examples
    --------
    >>> print(mean_interval([0.60, 0.61, 0.62]))
    0.610 (0.585 to 0.635)
    """
    if not len(values):
        raise InputError("there are no runs to average")
    return _t_test(values).difference


def paired_t_test(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Return the two-sided p for two systems' scores on the same folds, or None for one fold."""
    return _t_test(np.subtract(first, second)).p


def corrected_t_test(first: Sequence[float], second: Sequence[float], folds: int) -> Comparison:
    """Compare two systems' scores on some or all of the `folds` of one cross-validation.

    Folds share training data, so the plain test underestimates the variance of the mean
    difference. Nadeau and Bengio (2003) multiply the sample variance by 1/n + test size / training
    size, in place of 1/n.

    >>> difference, p = corrected_t_test([0.72, 0.70, 0.75], [0.70, 0.69, 0.72], folds=3)
    >>> print(f"{difference:+}, p = {p:.2f}")
    +0.020 (-0.019 to +0.059), p = 0.16
    """
    return _t_test(np.subtract(first, second), test_to_train=1 / (folds - 1))


def bootstrap_interval(
    gold: Sequence[Document], scores: Runs, *, resamples: int = RESAMPLES, seed: int = 0
) -> Estimate:
    """Estimate micro F1, with a 95% percentile bootstrap interval over documents.

    Parameters
    ----------
    gold : sequence of Document
        The documents that were scored. Those of one `group` are resampled together.
    scores : Scores or sequence of Scores
        From `score_documents`. The F1 of several runs is averaged.
    resamples : int, default=2000
        The number of bootstrap samples.
    seed : int, default=0
        Fixes the samples.

    Returns
    -------
    Estimate
        `value`, `low` and `high`. The bounds are None for a single document or group.

    Raises
    ------
    InputError
        If the scores are not those of `gold`.

    Examples
    --------
    >>> from aetagger import Entity, score_documents
    >>> gold = [Document("rash", [Entity(0, 4, "AE")])] * 20
    >>> half = score_documents(gold, gold[:10] + [Document("rash")] * 10)
    >>> f1, low, high = bootstrap_interval(gold, half)
    >>> round(f1, 2), low < f1 < high
    (0.67, True)
    """
    return _estimate(*_resampled_f1(_group_counts(gold, scores), resamples, seed))


def paired_bootstrap(
    gold: Sequence[Document],
    first: Runs,
    second: Runs,
    *,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Comparison:
    """Compare two systems' micro F1 on the same bootstrap samples of documents.

    Parameters
    ----------
    gold : sequence of Document
        The documents that were scored. Those of one `group` are resampled together.
    first, second : Scores or sequence of Scores
        From `score_documents`. The F1 of several runs is averaged.
    resamples : int, default=2000
        The number of bootstrap samples.
    seed : int, default=0
        Fixes the samples.

    Returns
    -------
    difference : Estimate
        The first system's F1 minus the second's, with its 95% interval.
    p : float or None
        Two-sided. It is at least 2 / 2**n where the systems' counts differ in n documents or
        groups, as in an exact permutation test. None for a single document or group.

    Raises
    ------
    InputError
        If the scores are not those of `gold`.

    Examples
    --------
    >>> from aetagger import Entity, score_documents
    >>> gold = [Document("rash", [Entity(0, 4, "AE")])] * 20
    >>> half = score_documents(gold, gold[:10] + [Document("rash")] * 10)
    >>> difference, p = paired_bootstrap(gold, score_documents(gold, gold), half)
    >>> round(difference.value, 2), p < 0.01
    (0.33, True)
    """
    counts = [_group_counts(gold, runs) for runs in (first, second)]
    ours, theirs = (_resampled_f1(one, resamples, seed) for one in counts)
    drawn = ours[1] - theirs[1]
    difference = _estimate(ours[0] - theirs[0], drawn)
    if not len(drawn):
        return Comparison(difference, None)
    rarer_side = min(np.count_nonzero(drawn <= 0), np.count_nonzero(drawn >= 0))
    # If a few groups all favour one system, so does every draw, though chance often gives that.
    differing = (counts[0].mean(axis=1) != counts[1].mean(axis=1)).any(axis=1).sum()
    one_sided = max((int(rarer_side) + 1) / (len(drawn) + 1), 0.5 ** int(differing))
    return Comparison(difference, min(1.0, 2 * one_sided))


def group_numbers(documents: Sequence[Document]) -> list[int]:
    """Number the groups in order. A document without one is a group by itself."""
    numbers: dict[str | int, int] = {}
    return [
        numbers.setdefault(document.group or place, len(numbers))
        for place, document in enumerate(documents)
    ]


def _group_counts(gold: Sequence[Document], runs: Runs) -> Any:
    """Return the numerator and denominator of F1, with the shape (groups, runs, 2)."""
    runs = [runs] if isinstance(runs, Scores) else runs
    if not runs or any(len(run.by_document) != len(gold) for run in runs):
        raise InputError(f"the scores are not those of these {len(gold)} documents")
    groups = group_numbers(gold)
    counts = np.zeros((len(set(groups)), len(runs), 2))
    rows = [[(2 * one.hits, one.gold + one.predicted) for one in run.by_document] for run in runs]
    if groups:
        np.add.at(counts, groups, np.swapaxes(rows, 0, 1))
    return counts


def _resampled_f1(counts: Any, resamples: int, seed: int) -> tuple[float, Any]:
    """Return F1, and that of each resampled corpus. All systems get the same samples."""
    value, size = float(_mean_f1(counts.sum(axis=0))), len(counts)
    if size < 2:
        return value, np.empty(0)
    random = np.random.default_rng(seed)
    draws = (np.bincount(random.integers(size, size=size), None, size) for _ in range(resamples))
    return value, _mean_f1(np.array([np.tensordot(times, counts, 1) for times in draws]))


def _mean_f1(sums: Any) -> Any:
    return (sums[..., 0] / np.maximum(sums[..., 1], 1)).mean(axis=-1)


def _estimate(value: float, drawn: Any) -> Estimate:
    return Estimate(value, *np.quantile(drawn, _TAILS).tolist()) if len(drawn) else Estimate(value)


def _t_test(values: Any, test_to_train: float = 0.0) -> Comparison:
    """Test the mean against zero. p is 1 if all values are zero, and 0 for any other constant."""
    mean, count = float(np.mean(values)), len(values)
    if count < 2:
        return Comparison(Estimate(mean), None)
    error = float(np.std(values, ddof=1) * np.sqrt(1 / count + test_to_train))
    margin = float(special.stdtrit(count - 1, _TAILS[1]) * error)
    p = 2 * special.stdtr(count - 1, -abs(mean) / error) if error else mean == 0
    return Comparison(Estimate(mean, mean - margin, mean + margin), float(p))
