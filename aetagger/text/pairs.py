"""A hash table from pairs of integers to integers, for use inside kernels."""

import numpy as np

from aetagger.kernels import Ints, kernel

MISSING = -1


@kernel
def pair_slot(table: Ints, first: int, second: int) -> int:
    """Return the row of `table` that holds the pair, or the free row where it belongs."""
    mask = len(table) - 1
    slot = (((first * 0x9E3779B1 + second) * 0x2545F4914F6CDD1D) >> 32) & mask
    while table[slot, 2] != MISSING and (table[slot, 0] != first or table[slot, 1] != second):
        slot = (slot + 1) & mask
    return slot


def empty_pair_table(capacity: int) -> Ints:
    """Return a table with room for `capacity` pairs. A row is (first, second, value)."""
    return np.full((1 << (2 * capacity).bit_length(), 3), MISSING, np.int32)


@kernel
def _insert(table: Ints, pairs: Ints) -> None:
    for index in range(len(pairs)):
        slot = pair_slot(table, pairs[index, 0], pairs[index, 1])
        table[slot, 0], table[slot, 1], table[slot, 2] = pairs[index, 0], pairs[index, 1], index


def pair_table(pairs: Ints) -> Ints:
    """Return a table from each row of `pairs`, of shape (n, 2), to its index."""
    table = empty_pair_table(len(pairs))
    _insert(table, np.array(pairs, np.int32, order="C"))
    return table


def find_pairs(table: Ints, pairs: Ints) -> Ints:
    """Return the value of each row of `pairs`, or MISSING."""
    values = np.empty(len(pairs), np.int32)
    _find(table, pairs, values)
    return values


@kernel
def _find(table: Ints, pairs: Ints, values: Ints) -> None:
    for index in range(len(pairs)):
        values[index] = table[pair_slot(table, pairs[index, 0], pairs[index, 1]), 2]
