"""Tables of the scores that a key gives to the tokens around it.

A key has a row of scores for each token of its window, left to right.
"""

import threading
from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from aetagger.kernels import Floats, Ints, as_ints, gather, kernel
from aetagger.lanes import LANES, LOOK_AHEAD, add, load, prefetch, store
from aetagger.linear.groups import PAIR_SEPARATOR, Pair, column_of
from aetagger.linear.weights import SparseWeights, sum_rows
from aetagger.text.batch import Batch
from aetagger.text.column import Column
from aetagger.text.pairs import MISSING, look_up, pair_table
from aetagger.text.words import WordIndex

# How many keys a table remembers beyond those that it starts with.
CACHED_KEYS = 40_000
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
        width = self._window[0] * self._window[1]
        self._weights = np.zeros((sum(len(part.names) for part in parts), width), np.float32)
        self._templates = []
        start = 0
        for part in parts:
            names, places = part.in_window(self._reach)
            own = self._weights[start : start + len(part.names)].reshape(-1)
            np.add.at(own, names * np.int64(width) + places, part.values)
            numbers = dict(zip(part.names, range(start, start + len(part.names)), strict=True))
            self._templates.append((part.template._described, numbers.get))
            start += len(part.names)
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
        self.known = known
        self._rows: dict[str, int] = {}
        self._fixed: tuple[Sequence[str], Ints] = (), np.empty(0, np.int32)
        # A new array, since another thread may still be reading the old one.
        self._capacity = len(known.keys) + max(room, CACHED_KEYS)
        self._scores = _zero_windows(self._capacity, *self._window)
        self._remember(known)

    def _remember(self, described: DescribedKeys) -> None:
        start = len(self._rows)
        keys, bounds, rows, values = described
        windows = self._scores.reshape(-1, self._weights.shape[1])
        sum_rows(bounds, rows, values, self._weights, windows[start:])
        places = np.where(bounds[1:] > bounds[:-1], np.arange(start, start + len(keys)), MISSING)
        self._rows.update(zip(keys, places.tolist(), strict=True))

    def windows(self, batch: Batch) -> Windows:
        """Look up the batch's keys."""
        ids, keys = column_of(batch, self.column)
        ids, rows = as_ints(ids), np.empty(len(batch), np.int32)
        with self._lock:
            if len(self._rows) + len(keys) > self._capacity:
                self.start_with(self.known, 2 * len(keys))
            key_rows = self._rows_of(keys)
            if gather(key_rows, ids, rows) == _UNKNOWN:
                new = list(set(ids[rows == _UNKNOWN].tolist()))
                # A fixed tuple may list a key twice, and one of the two may be known by now.
                unseen = {keys[index] for index in new if keys[index] not in self._rows}
                self._remember(self.describe(list(unseen)))
                key_rows[new] = [self._rows[keys[index]] for index in new]
                gather(key_rows, ids, rows)
            return Windows(rows, self._scores, self._window[0], self._reach)

    def _rows_of(self, keys: Sequence[str]) -> Ints:
        """A column whose keys are always the same tuple has them looked up only once."""
        if keys is self._fixed[0]:
            return self._fixed[1]
        rows = np.fromiter(map(self._rows.get, keys, repeat(_UNKNOWN)), np.int32, len(keys))
        if isinstance(keys, tuple):
            self._fixed = keys, rows
        return rows


class PairTable:
    """Scores for a Pair column, found without spelling the pairs out."""

    def __init__(self, part: SparseWeights, pair: Pair) -> None:
        self._pair, self._reach = pair, max(part.template.offsets)
        self._size = self._reach - min(part.template.offsets) + 1
        names, places = part.in_window(self._reach)
        sizes = np.bincount(names, minlength=len(part.names))
        has_many = sizes > _FEW_WEIGHTS
        numbers = np.where(has_many, has_many.cumsum() - 1, MISSING - (~has_many).cumsum())

        self._scores = _zero_windows(int(has_many.sum()), self._size, part.tag_count)
        many = has_many.repeat(sizes)
        origins = (numbers * self._size * part.tag_count)[has_many].repeat(sizes[has_many])
        np.add.at(self._scores.reshape(-1), origins + places[many], part.values[many])
        is_used = np.arange(_FEW_WEIGHTS) < sizes[~has_many, None]
        self._few = np.zeros((len(is_used), 3 * _FEW_WEIGHTS), np.float32)
        entries = *np.divmod(places[~many], part.tag_count), part.values[~many]
        for columns, values in zip(np.hsplit(self._few, 3), entries, strict=True):
            columns[is_used] = values

        halves = Column.of(PAIR_SEPARATOR.join(part.names).split(PAIR_SEPARATOR))
        self._numbers = WordIndex(halves.keys, MISSING)
        self._table = pair_table(halves.ids.reshape(-1, 2), numbers.astype(np.int32))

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
