"""A hash table from pairs of integers to integers, for use inside kernels."""

import numpy as np

from aetagger.kernels import Index, Ints, inner_kernel, kernel
from aetagger.lanes import LOOK_AHEAD, prefetch

MISSING = -1


@inner_kernel
def _holds_another(table: Ints, slot: Index, first: int, second: int) -> bool:
    differs = (table[slot, 0] != first) | (table[slot, 1] != second)
    return bool(differs & (table[slot, 2] != MISSING))


@inner_kernel
def home_slot(table: Ints, first: int, second: int) -> Index:
    """Return the row of `table` where the search for a pair begins."""
    return np.uint64((((first * 0x9E3779B1 + second) * 0x2545F4914F6CDD1D) >> 32) & len(table) - 1)


@inner_kernel
def pair_slot(table: Ints, first: int, second: int) -> Index:
    """Return the row of `table` that holds the pair, or the free row where it belongs."""
    mask, slot = np.uint64(len(table) - 1), home_slot(table, first, second)
    # The first step takes no branch, since one that is guessed wrong stops other reads from memory.
    slot = (slot + np.uint64(_holds_another(table, slot, first, second))) & mask
    while _holds_another(table, slot, first, second):
        slot = (slot + np.uint64(1)) & mask
    return slot


def empty_pair_table(capacity: int) -> Ints:
    """Return a table with room for `capacity` pairs. A row is (first, second, value)."""
    return np.full((1 << (2 * capacity).bit_length(), 3), MISSING, np.int32)


@kernel
def _insert(table: Ints, pairs: Ints, values: Ints) -> None:
    for index in range(len(pairs)):
        slot = pair_slot(table, pairs[index, 0], pairs[index, 1])
        table[slot, 0], table[slot, 1] = pairs[index, 0], pairs[index, 1]
        table[slot, 2] = values[index]


def pair_table(pairs: Ints, values: Ints | None = None) -> Ints:
    """Return a table from each row of `pairs`, of shape (n, 2), to its value or else its index."""
    table = empty_pair_table(len(pairs))
    values = np.arange(len(pairs), dtype=np.int32) if values is None else values
    _insert(table, np.array(pairs, np.int32, order="C"), values)
    return table


def find_pairs(table: Ints, pairs: Ints, default: int = MISSING) -> Ints:
    """Return the value of each row of `pairs`."""
    values = np.empty(len(pairs), np.int32)
    _find(table, pairs, default, values)
    return values


@kernel
def _find(table: Ints, pairs: Ints, default: int, values: Ints) -> None:
    for index in range(len(pairs)):
        ahead = min(index + LOOK_AHEAD, len(pairs) - 1)
        prefetch(table, home_slot(table, pairs[ahead, 0], pairs[ahead, 1]), 0)
        value = table[pair_slot(table, pairs[index, 0], pairs[index, 1]), 2]
        values[index] = default if value == MISSING else value
