"""Counts the tokens of a sorted list that lie in ranges, as numbers or as traits."""

from functools import cache

import numpy as np

from aetagger.cases.classifier.examples import Numbers, Range, bucket
from aetagger.kernels import Flags, Ints, as_ints, inner_kernel, kernel, wide
from aetagger.text.column import Column

_AS_THEY_ARE = np.empty(0, np.int32)


def count(tokens: Numbers, span: Range, levels: Ints = _AS_THEY_ARE) -> Ints:
    """Return how many of the sorted `tokens` lie in each range, or that entry of `levels`."""
    counts = np.empty(len(span[0]), np.int32)
    _count(as_ints(tokens), as_ints(span[0]), as_ints(span[1]), levels, counts)
    return counts


def count_in(tokens: Numbers, span: Range, *edges: int) -> Column:
    """Return that count as a trait, which names the highest of the edges that it reaches."""
    levels, names = _levels(edges)
    return Column(count(tokens, span, levels), names)


@cache
def _levels(edges: tuple[int, ...]) -> Column:
    ids, names = bucket(np.arange(edges[-1] + 1), *edges)
    return Column(as_ints(ids), names)


@kernel
def _count(tokens: Ints, first: Ints, stop: Ints, levels: Ints, counts: Ints) -> None:
    low = high = wide(0)
    for index in range(len(counts)):
        low, high = _seek(tokens, first[index], low), _seek(tokens, stop[index], high)
        found = high - low
        counts[index] = levels[min(max(found, 0), len(levels) - 1)] if len(levels) else found


@inner_kernel
def _seek(ordered: Ints, value: int, last: int) -> int:
    """Return how many are below a value. The answer is nearly always close to the `last` one."""
    low, high, step = last, last, 1
    while low > 0 and ordered[np.uint64(low - 1)] >= value:
        low, high, step = max(low - step, 0), low - 1, 2 * step
    while high < len(ordered) and ordered[np.uint64(high)] < value:
        low, high, step = high + 1, min(high + step, len(ordered)), 2 * step
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if ordered[np.uint64(middle)] < value else (low, middle)
    return low


def is_among(values: Numbers, listed: Numbers) -> Flags:
    """Mark the values that are listed. On small arrays, `np.isin` is far slower."""
    ordered = np.sort(listed)
    return ordered.searchsorted(values) < ordered.searchsorted(values, side="right")
