"""A fixed table from pairs of integers to integers, for use inside kernels.

It is a perfect hash table, so a lookup takes no branch and many can wait for memory at once. The
pairs that hash to one row are hashed again with that row's salt, which parts them from all others.
"""

import numpy as np

from aetagger.kernels import Index, Ints, as_ints, inner_kernel, kernel, wide

MISSING = -1
_FIRST, _SECOND, _VALUE, _SALT = range(4)
_ROWS_FOR_EACH_PAIR = 1.5


def pair_table(pairs: Ints, values: Ints | None = None) -> Ints:
    """Return a table from each row of `pairs`, of shape (n, 2), to its value or else its index.

    Of two equal pairs, the later one wins.
    """
    table = np.full((int(_ROWS_FOR_EACH_PAIR * len(pairs)) + 1, 4), MISSING, np.int32)
    values = np.arange(len(pairs), dtype=np.int32) if values is None else values
    _fill(table, np.array(pairs, np.int32, order="C"), values, np.empty(len(pairs), np.int32))
    return table


def find_pairs(table: Ints, pairs: Ints) -> Ints:
    """Return the value of each row of `pairs`, or MISSING."""
    values = np.empty(len(pairs), np.int32)
    look_up(table, as_ints(pairs[:, 0]), as_ints(pairs[:, 1]), MISSING, values)
    return values


@inner_kernel
def _row(table: Ints, first: int, second: int, salt: int) -> Index:
    digest = (first << 32 | second & 0xFFFFFFFF) * (0x2545F4914F6CDD1D + salt * 0x369DEA0F31A53F86)
    return np.uint64((digest >> 32 & 0xFFFFFFFF) * len(table) >> 32)


@inner_kernel
def _value(table: Ints, row: Index, first: int, second: int) -> int:
    differs = (table[row, _FIRST] != first) | (table[row, _SECOND] != second)
    return wide(table[row, _VALUE]) | -wide(differs)


@inner_kernel
def pair_value(table: Ints, first: int, second: int) -> int:
    """Return one pair's value, or MISSING."""
    salt = wide(table[_row(table, first, second, wide(0)), _SALT])
    return _value(table, _row(table, first, second, salt), first, second)


@kernel
def look_up(table: Ints, first: Ints, second: Ints, default: int, values: Ints) -> None:
    """Write the value of each pair. Short loops let the processor work on many pairs at once."""
    for index in range(len(values)):
        values[index] = _row(table, wide(first[index]), wide(second[index]), wide(0))
    for index in range(len(values)):
        values[index] = table[np.uint32(values[index]), _SALT]
    for index in range(len(values)):
        values[index] = _row(table, wide(first[index]), wide(second[index]), wide(values[index]))
    for index in range(len(values)):
        value = _value(
            table, np.uint64(np.uint32(values[index])), wide(first[index]), wide(second[index])
        )
        values[index] = default if value == MISSING else value


@kernel
def _fill(table: Ints, pairs: Ints, values: Ints, chained: Ints) -> None:
    """Until a row has its salt, that column leads a chain of the pairs which hash to the row."""
    for index in range(len(pairs) - 1, -1, -1):
        first, second = wide(pairs[index, 0]), wide(pairs[index, 1])
        home = _row(table, first, second, wide(0))
        other = table[home, _SALT]
        while other >= 0 and (pairs[other, 0] != first or pairs[other, 1] != second):
            other = chained[other]
        if other < 0:
            chained[index], table[home, _SALT] = table[home, _SALT], index
    for leading in range(len(table)):
        salt, index = wide(0), table[leading, _SALT]
        while index >= 0:
            row = _row(table, wide(pairs[index, 0]), wide(pairs[index, 1]), salt)
            if table[row, _VALUE] == MISSING:
                table[row, _FIRST], table[row, _SECOND] = pairs[index, 0], pairs[index, 1]
                table[row, _VALUE], index = values[index], chained[index]
                continue
            placed = table[leading, _SALT]  # take them out again, and try the next salt
            while placed != index:
                row = _row(table, wide(pairs[placed, 0]), wide(pairs[placed, 1]), salt)
                table[row, _VALUE], placed = MISSING, chained[placed]
            salt, index = salt + 1, table[leading, _SALT]
        table[leading, _SALT] = salt
