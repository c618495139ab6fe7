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
from aetagger.linear.weights import SparseWeights, sum_rows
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


class KeyTable:
    """Scores for one column. A key is described when first met, and then remembered."""

    def __init__(self, parts: Sequence[SparseWeights]) -> None:
        self.column = parts[0].template.column
        offsets = [offset for part in parts for offset in part.template.offsets]
        self._reach = max(offsets)  # a key is seen from this many tokens to its left
        width = (self._reach - min(offsets) + 1) * parts[0].tag_count
        self._weights = np.zeros((sum(len(part.names) for part in parts), width), np.float32)
        self._templates = []
        start = 0
        for part in parts:
            names, places = part.in_window(self._reach)
            own = self._weights[start : start + len(part.names)].reshape(-1)
            np.add.at(own, names * np.int64(width) + places, part.values)
            numbers = dict(zip(part.names, range(start, start + len(part.names)), strict=True))
            self._templates.append((part.template, numbers))
            start += len(part.names)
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
        self._scores: Floats = np.empty((capacity, self._weights.shape[1]), np.float32)
        self._remember(known)

    def _remember(self, described: DescribedKeys) -> None:
        start = len(self._rows)
        keys, bounds, rows, values = described
        sum_rows(bounds, rows, values, self._weights, self._scores[start:])
        places = np.where(bounds[1:] > bounds[:-1], np.arange(start, start + len(keys)), MISSING)
        self._rows.update(zip(keys, places.tolist(), strict=True))

    def add_to(self, scores: Floats, batch: Batch) -> None:
        """Add this column's share to scores of shape (tokens, tags)."""
        sentences = batch.sentence_ids, batch.sentence_bounds
        _add_windows(scores, *self._lookup(batch), self._reach, *sentences)

    def _lookup(self, batch: Batch) -> tuple[Ints, Floats]:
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


class PairTable:
    """Scores for a Pair column, found without spelling the pairs out.

    A pair has few weights, so its row holds only those, each with its place in the window.
    """

    def __init__(self, part: SparseWeights, pair: Pair) -> None:
        self._reach = max(part.template.offsets)
        names, places = part.in_window(self._reach)
        bounds = np.append(0, np.bincount(names, minlength=len(part.names)).cumsum())
        self._weights = bounds.astype(np.int32), places, part.values
        self._pair = pair
        halves = PAIR_SEPARATOR.join(part.names).split(PAIR_SEPARATOR) if part.names else []
        self._numbers = {key: number for number, key in enumerate(dict.fromkeys(halves))}
        pairs = np.fromiter(map(self._numbers.__getitem__, halves), np.int32)
        self._table = pair_table(pairs.reshape(-1, 2))

    def add_to(self, scores: Floats, batch: Batch) -> None:
        """Add this column's share to scores of shape (tokens, tags)."""
        pair = self._pair
        first = second = column_of(batch, pair.first).lookup(self._numbers, MISSING)
        if pair.second != pair.first:
            second = column_of(batch, pair.second).lookup(self._numbers, MISSING)
        keys = self._table, first, second, pair.distance
        _add_pairs(scores, *keys, *self._weights, self._reach, batch.sentence_bounds)


@kernel
def _add_windows(
    scores: Floats, rows: Ints, table: Floats, reach: int, sentences: Ints, bounds: Ints
) -> None:
    """Add each token's row to the scores of its window, clipped to its sentence."""
    flat, tag_count = scores.reshape(scores.size), scores.shape[1]
    for token in range(len(rows)):
        if rows[token] == MISSING:
            continue
        # Unsigned indexes spare the check for negative ones, which would stop vectorising.
        row, sentence = np.uint64(rows[token]), np.uint32(sentences[token])
        window = (token - reach) * tag_count
        start = max(window, bounds[sentence] * tag_count)
        stop = min(window + table.shape[1], bounds[sentence + 1] * tag_count)
        target, source = np.uint64(start), np.uint64(start - window)
        for place in range(np.uint64(max(stop - start, 0))):
            flat[target + place] += table[row, source + place]


@kernel
def _add_pairs(
    scores: Floats,
    table: Ints,
    first: Ints,
    second: Ints,
    distance: int,
    row_bounds: Ints,
    places: Ints,
    values: Floats,
    reach: int,
    bounds: Ints,
) -> None:
    """Add the weights of each token's pair to the scores of its window, within its sentence."""
    flat, tag_count = scores.reshape(scores.size), scores.shape[1]
    for sentence in range(len(bounds) - 1):
        start, stop = bounds[sentence], bounds[sentence + 1]
        low, high = start * tag_count, stop * tag_count
        for token in range(start, stop):
            partner = token + distance
            if not start <= partner < stop or first[token] == MISSING or second[partner] == MISSING:
                continue
            row = table[pair_slot(table, first[token], second[partner]), 2]
            if row == MISSING:
                continue
            window = (token - reach) * tag_count
            for entry in range(np.uint64(row_bounds[row]), np.uint64(row_bounds[row + 1])):
                target = window + places[entry]
                if low <= target < high:
                    flat[np.uint64(target)] += values[entry]
