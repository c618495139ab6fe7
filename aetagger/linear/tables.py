"""Tables of the scores that a key gives to the tokens around it."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from aetagger.kernels import Floats, Ints, Longs, as_ints, kernel
from aetagger.linear.groups import PAIR_SEPARATOR, Pair, column_of
from aetagger.linear.weights import SparseWeights
from aetagger.linear.windows import FEW_WEIGHTS, Windows, zero_windows
from aetagger.text.batch import Batch
from aetagger.text.column import Column
from aetagger.text.pairs import MISSING, look_up, pair_table
from aetagger.text.words import PackedWords, WordIndex

# How many keys a table remembers beyond those that it starts with.
CACHED_KEYS = 15_000
_UNKNOWN = MISSING - 1


class DescribedKeys(NamedTuple):
    """Keys with their features, as a compressed-row matrix over a table's feature names."""

    keys: Sequence[str]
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
        self._describers = [part.template._described for part in parts]
        names = Column.of([name for part in parts for name in part.names])
        self._names = WordIndex(names.keys, len(names.keys))
        # Each template's feature of each name, or MISSING. The last row is for unknown names.
        self._features = np.full((len(names.keys) + 1, len(parts)), MISSING, np.int32)
        templates = np.arange(len(parts)).repeat([len(part.names) for part in parts])
        self._features[names.ids, templates] = np.arange(len(templates))
        own = [(*part.in_window(self._reach), part.values) for part in parts]
        sizes, places, values = map(np.concatenate, zip(*own, strict=True))
        self._weights = _bounds_of(sizes), places, values
        self._lock = threading.Lock()
        self.start_with(self.describe([]))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lock": None, "_cache": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def describe(self, keys: list[str]) -> DescribedKeys:
        """Run the feature functions, keeping the features that have weights."""
        listed: list[Any] = []
        ends = []
        for key in keys:
            for described in self._describers:
                listed += described(key)
                ends.append(len(listed))
        values = np.ones(len(listed), np.float32)
        valued = [at for at, feature in enumerate(listed) if not isinstance(feature, str)]
        values[valued] = [listed[at][1] for at in valued]
        for at in valued:
            listed[at] = listed[at][0]
        calls = np.array(ends, np.int64).searchsorted(np.arange(len(listed)), side="right")
        owners, templates = np.divmod(calls, len(self._describers))
        rows = self._features[self._names.find(listed), templates]
        kept = rows != MISSING
        bounds = as_ints(owners[kept].searchsorted(np.arange(len(keys) + 1)))
        return DescribedKeys(keys, bounds, rows[kept], values[kept])

    def start_with(self, known: DescribedKeys) -> None:
        """Forget every key but `known`, whose feature functions then need not run."""
        self.known = known._replace(keys=PackedWords(known.keys))
        self._known_index = WordIndex(known.keys, len(known.keys))
        self._known_rows = zero_windows(len(known.keys), *self._window)
        self._known_numbers = np.append(self._fill(known, self._known_rows, 0), np.int32(MISSING))
        self._cache: _Cache | None = None

    def windows(self, batch: Batch) -> list[Windows]:
        """Look up the batch's keys: the known ones, and then the others."""
        ids, keys = column_of(batch, self.column)
        ids, shape, found = as_ints(ids), (self._window[0], self._reach), []
        with self._lock:
            cache = self._cache = self._cache or self._new_cache(keys, ids)
            known, others = self._numbers_of(keys, cache)
            if len(self.known.keys):
                found.append(Windows(ids, known, self._known_rows, *shape))
            if others is None:
                return found
            unknown = np.empty(len(ids), np.int32)
            while new := list(set(unknown[: _list_unknown(others, ids, unknown)].tolist())):
                # A fixed tuple may list a key twice, and one of the two may be cached by now.
                unseen = list({keys[index] for index in new}.difference(cache.numbers))
                if len(cache.numbers) + len(unseen) <= cache.room:
                    numbers = self._fill(self.describe(unseen), cache.rows, len(cache.numbers))
                    cache.numbers.update(zip(unseen, numbers.tolist(), strict=True))
                    others[new] = [cache.numbers[keys[index]] for index in new]
                    break
                # A new one, since another thread may still be reading the old one.
                cache = self._cache = self._new_cache(keys, ids)
                others = self._numbers_of(keys, cache)[1]
            return [*found, Windows(ids, others, cache.rows, *shape)]

    def _new_cache(self, keys: Sequence[str], ids: Ints) -> "_Cache":
        """It has room for any batch like this one."""
        room = max(min(len(keys), len(ids)), CACHED_KEYS)
        room = min(room, len(keys)) if isinstance(keys, tuple) else room
        return _Cache(room, zero_windows(room, *self._window))

    def _fill(self, described: DescribedKeys, rows: Floats, start: int) -> Ints:
        """Write the keys' windows from number `start` on, and return each one's, or MISSING."""
        windows = rows.reshape(-1, self._window[0] * self._window[1])
        numbers = np.empty(len(described.keys), np.int32)
        _sum_features(*described[1:], *self._weights, start, windows, numbers)
        return numbers

    def _numbers_of(self, keys: Sequence[str], cache: "_Cache") -> tuple[Ints, Any]:
        """Return each key's known window, and its cached one unless all the keys are known."""
        if keys is cache.fixed_keys:
            return cache.fixed_numbers  # type: ignore[no-any-return]
        places, others = self._known_index.find(keys), None
        if rest := (places == len(self.known.keys)).nonzero()[0].tolist():
            others = np.full(len(keys), MISSING, np.int32)
            others[rest] = [*map(cache.numbers.get, map(keys.__getitem__, rest), repeat(_UNKNOWN))]
        numbers = self._known_numbers.take(places), others
        if isinstance(keys, tuple):
            cache.fixed_keys, cache.fixed_numbers = keys, numbers
        return numbers


@dataclass
class _Cache:
    """The windows of the other keys met. A fixed tuple of keys is looked up only once."""

    room: int
    rows: Floats
    numbers: dict[str, int] = field(default_factory=dict)
    fixed_keys: Sequence[str] | None = None
    fixed_numbers: Any = None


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

    def windows(self, batch: Batch) -> list[Windows]:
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
        return [Windows(each, numbers, self._scores, self._size, self._reach, self._few)]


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
