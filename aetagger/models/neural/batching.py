"""Groups sequences of similar length, so that little work goes on padding."""

from collections.abc import Iterator

import numpy as np

from aetagger.kernels import Ints, Longs

# Lengths get random noise of up to this factor, so that batches differ from epoch to epoch.
_JITTER = 1.5


def shuffled_batches(lengths: Ints | Longs, size: int, rng: np.random.Generator) -> list[Longs]:
    """Return one epoch's batches of indexes, each of at most `size`."""
    order = np.argsort(lengths * rng.uniform(1, _JITTER, len(lengths)))
    batches = np.array_split(order, batch_count(len(lengths), size))
    return [batches[index] for index in rng.permutation(len(batches))]


def batch_count(sequences: int, size: int) -> int:
    return -(-sequences // size)


def sorted_batches(lengths: Ints | Longs, cells: int) -> Iterator[Longs]:
    """Yield batches of indexes, longest first, that hold about `cells` items once padded."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        count = max(cells // int(lengths[order[0]]), 1)
        yield order[:count]
        order = order[count:]
