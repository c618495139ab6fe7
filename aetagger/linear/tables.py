"""Tables of the scores that a key gives to the tokens around it.

A key has a row of scores for each token of its window, left to right.
"""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aetagger.kernels import Floats, Ints, Longs, as_ints, gather, kernel
from aetagger.lanes import LANES, LOOK_AHEAD, add, load, prefetch, store
from aetagger.linear.groups import PAIR_SEPARATOR, Pair, column_of
from aetagger.linear.weights import SparseWeights
from aetagger.text.batch import Batch
from aetagger.text.pairs import MISSING, look_up, pair_table
from aetagger.text.words import WordIndex

# How many keys a table remembers beyond those that it starts with.
CACHED_KEYS = 15_000
_UNKNOWN = MISSING - 1
# A pair with no more weights gets no window. Such pairs are most of a model's, and few of a text's.
_FEW_WEIGHTS = 5
_SCORES_IN_CACHE_LINE = 16


class Windows(NamedTuple):
    """What one table adds to the scores of a batch.

    Attributes:
        numbers: each token's window, or MISSING. Below that, they count down the rows of `few`.
        rows: the windows, one after another.
        size: how many tokens a window has.
        reach: how many of them are to the left of its own token.
        few: for each key with few weights, their tokens in the window, their tags and their values.
    """

    numbers: Ints
    rows: Floats
    size: int
    reach: int
    few: Floats = np.empty((0, 3 * _FEW_WEIGHTS), np.float32)

    def add_to(self, scores: Floats, start: int, batch: Batch, scratch: Ints) -> None:
        """Add to the lane rows of some whole sentences, which begin at the token `start`."""
        _add_windows(scores, start, *self, batch.sentence_ids, batch.sentence_bounds, scratch)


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
        self._scores = _zero_windows(len(known.keys) + self._room, *self._window)
        self._known_numbers = np.append(self._fill(known, 0), np.int32(_UNKNOWN))

    def windows(self, batch: Batch) -> Windows:
        """Look up the batch's keys."""
        ids, keys = column_of(batch, self.column)
        ids, numbers = as_ints(ids), np.empty(len(batch), np.int32)
        with self._lock:
            while gather(own := self._numbers_of(keys), ids, numbers) == _UNKNOWN:
                new = list(set(ids[numbers == _UNKNOWN].tolist()))
                # A fixed tuple may list a key twice, and one of the two may be cached by now.
                unseen = list({keys[index] for index in new}.difference(self._cached))
                if len(self._cached) + len(unseen) > self._room:
                    self.start_with(self.known, min(len(keys), len(ids)))
                    continue
                found = self._fill(self.describe(unseen), len(self.known.keys) + len(self._cached))
                self._cached.update(zip(unseen, found.tolist(), strict=True))
                own[new] = [self._cached[keys[index]] for index in new]
                gather(own, ids, numbers)
                break
            return Windows(numbers, self._scores, self._window[0], self._reach)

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
    """Scores for a Pair column, found without spelling the pairs out."""

    def __init__(self, part: SparseWeights, pair: Pair) -> None:
        self._pair, self._reach = pair, max(part.template.offsets)
        self._size = self._reach - min(part.template.offsets) + 1
        sizes, places = part.in_window(self._reach)
        has_many = sizes > _FEW_WEIGHTS
        numbers = np.where(has_many, has_many.cumsum() - 1, MISSING - (~has_many).cumsum())

        self._scores = _zero_windows(int(has_many.sum()), self._size, part.tag_count)
        rows = as_ints(has_many.nonzero()[0])
        each = np.arange(len(rows) + 1, dtype=np.int32), rows, np.ones(len(rows), np.float32)
        windows = self._scores.reshape(-1, self._size * part.tag_count)
        _sum_features(*each, _bounds_of(sizes), places, part.values, 0, windows, rows.copy())
        few = ~has_many.repeat(sizes)
        is_used = np.arange(_FEW_WEIGHTS) < sizes[~has_many, None]
        self._few = np.zeros((len(is_used), 3 * _FEW_WEIGHTS), np.float32)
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
        return Windows(numbers, self._scores, self._size, self._reach, self._few)


def _zero_windows(count: int, size: int, tag_count: int) -> Floats:
    """Return the rows of `count` windows, with room to read the last one as lanes."""
    return np.zeros(((count + LANES) * size, tag_count), np.float32)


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
def _add_windows(
    scores: Floats,
    start: int,
    numbers: Ints,
    rows: Floats,
    size: int,
    reach: int,
    few: Floats,
    sentences: Ints,
    bounds: Ints,
    listed: Ints,
) -> None:
    """Add each token's window, clipped to its sentence. Listing them first takes no branch."""
    count = 0
    for token in range(np.uint64(start), np.uint64(start + len(scores))):
        listed[np.uint64(count)] = token
        count += numbers[token] >= 0
    for index in range(count):
        ahead = numbers[np.uint32(listed[np.uint64(min(index + LOOK_AHEAD, count - 1))])]
        for column in range(0, size * rows.shape[1] + LANES // 2, _SCORES_IN_CACHE_LINE):
            prefetch(rows, ahead * size, column)
        own = np.uint32(listed[index])
        sentence, first = np.uint32(sentences[own]), listed[index] - reach
        low, high = max(first, bounds[sentence]), min(first + size, bounds[sentence + np.uint32(1)])
        shift = numbers[own] * size - first
        for block in range(0, scores.shape[1], LANES):
            for token in range(low, high):
                seen = load(rows, token + shift, block)
                store(scores, token - start, block, add(load(scores, token - start, block), seen))

    count = 0
    for token in range(np.uint64(start), np.uint64(start + len(scores) * (len(few) > 0))):
        listed[np.uint64(count)] = token
        count += numbers[token] < MISSING
    for index in range(count):
        prefetch(few, _UNKNOWN - numbers[listed[min(index + LOOK_AHEAD, count - 1)]], 0)
        own = listed[index]
        key, low, high = _UNKNOWN - numbers[own], bounds[sentences[own]], bounds[sentences[own] + 1]
        for entry in range(_FEW_WEIGHTS):
            target, tag = own - reach + int(few[key, entry]), int(few[key, _FEW_WEIGHTS + entry])
            if low <= target < high:
                scores[target - start, tag] += few[key, 2 * _FEW_WEIGHTS + entry]
