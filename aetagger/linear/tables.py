"""Tables of the scores that a key gives to the tokens around it.

A row holds the scores of a whole window of tokens, left to right, so adding it is one sweep.
"""

import threading
from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from aetagger.kernels import Floats, Ints, kernel
from aetagger.linear.groups import PAIR_SEPARATOR, Pair, column_of
from aetagger.linear.weights import TemplateWeights, sum_rows
from aetagger.text.batch import Batch
from aetagger.text.pairs import MISSING, pair_slot, pair_table

# How many keys a table remembers beyond those that it starts with.
CACHED_KEYS = 40_000
_UNKNOWN = MISSING - 1


class DescribedKeys(NamedTuple):
    """Keys with their features, as a compressed-row matrix over a table's feature names."""

    keys: list[str]
    bounds: Ints
    rows: Ints
    values: Floats


class _Windowed:
    """Lays out the weights of templates that share a column, one row for each feature name."""

    def __init__(self, parts: Sequence[TemplateWeights]) -> None:
        offsets = [offset for part in parts for offset in part.template.offsets]
        self.reach = max(offsets)  # a key is seen from this many tokens to its left
        width = self.reach - min(offsets) + 1
        tag_count = parts[0].weights.shape[2]
        weights = np.zeros((sum(len(part.names) for part in parts), width, tag_count), np.float32)
        start = 0
        for template, names, part_weights in parts:
            for index, offset in enumerate(template.offsets):
                weights[start : start + len(names), self.reach - offset] += part_weights[:, index]
            start += len(names)
        self.weights: Floats = weights.reshape(len(weights), width * tag_count)


class KeyTable(_Windowed):
    """Scores for one column. A key is described when first met, and then remembered."""

    def __init__(self, parts: Sequence[TemplateWeights]) -> None:
        super().__init__(parts)
        self.column = parts[0].template.column
        self._templates = []
        start = 0
        for template, names, _ in parts:
            numbers = dict(zip(names, range(start, start + len(names)), strict=True))
            self._templates.append((template, numbers))
            start += len(names)
        self._lock = threading.Lock()
        self.start_with(self.describe([]))

    def describe(self, keys: list[str]) -> DescribedKeys:
        """Run the feature functions, keeping the features that have weights."""
        bounds, rows, values = [0], [], []
        for key in keys:
            for template, numbers in self._templates:
                for name, value in template.features(key):
                    if name in numbers:
                        rows.append(numbers[name])
                        values.append(value)
            bounds.append(len(rows))
        return DescribedKeys(
            keys, np.array(bounds, np.int32), np.array(rows, np.int32), np.array(values, np.float32)
        )

    def start_with(self, known: DescribedKeys, room: int = 0) -> None:
        """Forget every key but `known`, whose feature functions then need not run."""
        self.known = known
        self._rows: dict[str, int] = {}
        self._fixed: tuple[Sequence[str], Ints] = (), np.empty(0, np.int32)
        # A new array, since another thread may still be reading the old one.
        capacity = len(known.keys) + max(room, CACHED_KEYS)
        self._scores: Floats = np.empty((capacity, self.weights.shape[1]), np.float32)
        self._remember(known)

    def _remember(self, described: DescribedKeys) -> None:
        start = len(self._rows)
        keys, bounds, rows, values = described
        sum_rows(bounds, rows, values, self.weights, self._scores[start:])
        places = np.where(bounds[1:] > bounds[:-1], np.arange(start, start + len(keys)), MISSING)
        self._rows.update(zip(keys, places.tolist(), strict=True))

    def lookup(self, batch: Batch) -> tuple[Ints, Floats]:
        """Return each token's row, or MISSING, and the table of scores."""
        ids, keys = column_of(batch, self.column)
        with self._lock:
            if len(self._rows) + len(keys) > len(self._scores):
                self.start_with(self.known, 2 * len(keys))
            key_rows = self._rows_of(keys)
            rows = key_rows.take(ids)
            if len(rows) and rows[rows.argmin()] == _UNKNOWN:  # argmin starts faster than min
                new = list(set(ids[rows == _UNKNOWN].tolist()))
                # A fixed tuple may list a key twice, and one of the two may be known by now.
                unseen = {keys[index] for index in new if keys[index] not in self._rows}
                self._remember(self.describe(list(unseen)))
                key_rows[new] = [self._rows[keys[index]] for index in new]
                rows = key_rows.take(ids)
            return rows, self._scores

    def _rows_of(self, keys: Sequence[str]) -> Ints:
        """A column whose keys are always the same tuple has them looked up only once."""
        if keys is self._fixed[0]:
            return self._fixed[1]
        rows = np.fromiter(map(self._rows.get, keys, repeat(_UNKNOWN)), np.int32, len(keys))
        if isinstance(keys, tuple):
            self._fixed = keys, rows
        return rows


class PairTable(_Windowed):
    """Scores for a Pair column, found without spelling the pairs out."""

    def __init__(self, part: TemplateWeights, pair: Pair) -> None:
        super().__init__([part])
        self._pair = pair
        halves = PAIR_SEPARATOR.join(part.names).split(PAIR_SEPARATOR) if part.names else []
        self._numbers = {key: number for number, key in enumerate(dict.fromkeys(halves))}
        pairs = np.fromiter(map(self._numbers.__getitem__, halves), np.int32)
        self._table = pair_table(pairs.reshape(-1, 2))

    def lookup(self, batch: Batch) -> tuple[Ints, Floats]:
        """Return each token's row, or MISSING, and the table of scores."""
        pair = self._pair
        first = second = column_of(batch, pair.first).lookup(self._numbers, MISSING)
        if pair.second != pair.first:
            second = column_of(batch, pair.second).lookup(self._numbers, MISSING)
        rows = _find_pairs(self._table, first, second, pair.distance, batch.sentence_bounds)
        return rows, self.weights


@kernel
def _find_pairs(table: Ints, first: Ints, second: Ints, distance: int, bounds: Ints) -> Ints:
    rows = np.empty(len(first), np.int32)
    for sentence in range(len(bounds) - 1):
        start, stop = bounds[sentence], bounds[sentence + 1]
        for token in range(start, stop):
            rows[token] = MISSING
            partner = token + distance
            if start <= partner < stop and first[token] != MISSING and second[partner] != MISSING:
                rows[token] = table[pair_slot(table, first[token], second[partner]), 2]
    return rows
