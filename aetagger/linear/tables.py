"""Tables of the scores that a key gives to the tokens around it."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aetagger.kernels import Floats, Ints, Longs, as_ints, kernel
from aetagger.linear.groups import PAIR_SEPARATOR, Pair, column_of
from aetagger.linear.weights import SparseWeights
from aetagger.linear.windows import FEW_WEIGHTS, Windows, zero_windows
from aetagger.text.batch import Batch
from aetagger.text.pairs import MISSING, look_up, pair_table
from aetagger.text.words import WordIndex

# How many keys a table remembers beyond those that it starts with.
CACHED_KEYS = 15_000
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
        self._window = self._reach - min(offsets) + 1, parts[0].tag_count
        self._templates = []
        start = 0
        for part in parts:
            numbers = dict(zip(part.names, range(start, start + len(part.names)), strict=True))
            self._templates.append((part.template._described, numbers.get))
            start += len(part.names)
        own = [(*part.in_window(self._reach), part.values) for part in parts]
        sizes, places, values = map(np.concatenate, zip(*own, strict=True))
        self._weights = _bounds_of(sizes), places, values
        self._lock = threading.Lock()
        self.start_with(self.describe([]))

    def describe(self, keys: list[str]) -> DescribedKeys:
        """Run the feature functions, keeping the features that have weights."""
        bounds, rows, values = [0], [], []
        for key in keys:
            for described, number_of in self._templates:
                for feature in described(key):
                    name, value = (feature, 1.0) if isinstance(feature, str) else feature
                    if (row := number_of(name)) is not None:
                        rows.append(row)
                        values.append(value)
            bounds.append(len(rows))
        return DescribedKeys(
            keys, np.array(bounds, np.int32), np.array(rows, np.int32), np.array(values, np.float32)
        )

    def start_with(self, known: DescribedKeys, room: int = 0) -> None:
        """Forget every key but `known`, whose feature functions then need not run."""
        self.known, self._known_index = known, WordIndex(known.keys, len(known.keys))
        self._cached: dict[str, int] = {}
        self._fixed: tuple[Sequence[str], Ints] = (), np.empty(0, np.int32)
        self._room = max(room, CACHED_KEYS)
        # A new array, since another thread may still be reading the old one.
        self._scores = zero_windows(len(known.keys) + self._room, *self._window)
        self._known_numbers = np.append(self._fill(known, 0), np.int32(_UNKNOWN))

    def windows(self, batch: Batch) -> Windows:
        """Look up the batch's keys."""
        ids, keys = column_of(batch, self.column)
        ids, unknown = as_ints(ids), np.empty(len(ids), np.int32)
        with self._lock:
            while count := _list_unknown(numbers := self._numbers_of(keys), ids, unknown):
                new = list(set(unknown[:count].tolist()))
                # A fixed tuple may list a key twice, and one of the two may be cached by now.
                unseen = list({keys[index] for index in new}.difference(self._cached))
                if len(self._cached) + len(unseen) > self._room:
                    self.start_with(self.known, min(len(keys), len(ids)))
                    continue
                found = self._fill(self.describe(unseen), len(self.known.keys) + len(self._cached))
                self._cached.update(zip(unseen, found.tolist(), strict=True))
                numbers[new] = [self._cached[keys[index]] for index in new]
                break
            return Windows(ids, numbers, self._scores, self._window[0], self._reach)

    def _fill(self, described: DescribedKeys, start: int) -> Ints:
        """Write the keys' windows from number `start` on, and return each one's, or MISSING."""
        windows = self._scores.reshape(-1, self._window[0] * self._window[1])
        numbers = np.empty(len(described.keys), np.int32)
        _sum_features(*described[1:], *self._weights, start, windows, numbers)
        return numbers

    def _numbers_of(self, keys: Sequence[str]) -> Ints:
        """A column whose keys are always the same tuple has them looked up only once."""
        if keys is self._fixed[0]:
            return self._fixed[1]
        numbers = self._known_numbers.take(self._known_index.find(keys))
        if others := (numbers == _UNKNOWN).nonzero()[0].tolist():
            numbers[others] = [self._cached.get(keys[index], _UNKNOWN) for index in others]
        if isinstance(keys, tuple):
            self._fixed = keys, numbers
        return numbers


class PairTable:
    """Scores for a Pair column, found without spelling the pairs out.

    Pairs with few weights are most of a model's, and few of a text's. They get no window.
    """

    def __init__(self, part: SparseWeights, pair: Pair) -> None:
        self._pair, self._reach = pair, max(part.template.offsets)
        self._size = self._reach - min(part.template.offsets) + 1
        sizes, places = part.in_window(self._reach)
        has_many = sizes > FEW_WEIGHTS
        numbers = np.where(has_many, has_many.cumsum() - 1, MISSING - (~has_many).cumsum())

        self._scores = zero_windows(int(has_many.sum()), self._size, part.tag_count)
        rows = as_ints(has_many.nonzero()[0])
        each = np.arange(len(rows) + 1, dtype=np.int32), rows, np.ones(len(rows), np.float32)
        windows = self._scores.reshape(-1, self._size * part.tag_count)
        _sum_features(*each, _bounds_of(sizes), places, part.values, 0, windows, rows.copy())
        few = ~has_many.repeat(sizes)
        is_used = np.arange(FEW_WEIGHTS) < sizes[~has_many, None]
        self._few = np.zeros((len(is_used), 3 * FEW_WEIGHTS), np.float32)
        entries = *np.divmod(places[few], part.tag_count), part.values[few]
        for columns, values in zip(np.hsplit(self._few, 3), entries, strict=True):
            columns[is_used] = values

        halves: dict[str, int] = {}
        sides = (side for name in part.names for side in name.split(PAIR_SEPARATOR))
        pairs = np.fromiter((halves.setdefault(side, len(halves)) for side in sides), np.int32)
        self._numbers = WordIndex(halves, MISSING)
        self._table = pair_table(pairs.reshape(-1, 2), as_ints(numbers))

    def windows(self, batch: Batch) -> Windows:
        """Look up the batch's pairs."""
        pair = self._pair
        first = second = column_of(batch, pair.first).lookup(self._numbers)
        if pair.second != pair.first:
            second = column_of(batch, pair.second).lookup(self._numbers)
        numbers = np.full(len(batch), MISSING, np.int32)
        count = max(len(batch) - abs(pair.distance), 0)
        own, other = (
            slice(start, start + count) for start in (max(-pair.distance, 0), max(pair.distance, 0))
        )
        look_up(self._table, first[own], second[other], MISSING, numbers[own])
        numbers[own][batch.sentence_ids[own] != batch.sentence_ids[other]] = MISSING
        each = np.arange(len(batch), dtype=np.int32)
        return Windows(each, numbers, self._scores, self._size, self._reach, self._few)


def _bounds_of(sizes: Longs) -> Ints:
    return as_ints(np.append(0, sizes.cumsum()))


@kernel
def _sum_features(
    bounds: Ints,
    features: Ints,
    values: Floats,
    weight_bounds: Ints,
    places: Ints,
    weights: Floats,
    start: int,
    windows: Floats,
    numbers: Ints,
) -> None:
    """Multiply two compressed-row matrices, of keys' features and of features' weights."""
    for key in range(len(numbers)):
        window = np.uint64(start + key)
        numbers[key] = window if bounds[key] < bounds[key + 1] else MISSING
        for entry in range(bounds[key], bounds[key + 1]):
            feature, value = features[entry], values[entry]
            for at in range(
                np.uint64(weight_bounds[feature]), np.uint64(weight_bounds[feature + 1])
            ):
                windows[window, np.uint32(places[at])] += value * weights[at]


@kernel
def _list_unknown(numbers: Ints, ids: Ints, listed: Ints) -> int:
    count = 0
    for token in range(len(ids)):
        if numbers[np.uint32(ids[token])] == _UNKNOWN:
            listed[count] = ids[token]
            count += 1
    return count
