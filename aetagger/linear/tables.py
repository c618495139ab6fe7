"""The scores that a key gives to the tokens around it."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from aetagger.kernels import Floats, Ints, as_ints, kernel
from aetagger.linear.groups import column_of
from aetagger.linear.weights import SparseWeights
from aetagger.linear.windows import Windows, bounds_of, sum_features, zero_windows
from aetagger.text.batch import Batch
from aetagger.text.column import Column
from aetagger.text.pairs import MISSING
from aetagger.text.words import PackedWords, WordIndex

# How many keys a table holds. At least a quarter as many are beyond those that it starts with.
CACHED_KEYS = 56_000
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
        self._weights = bounds_of(sizes), places, values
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
        room = max(min(len(keys), len(ids)), CACHED_KEYS - len(self.known.keys), CACHED_KEYS // 4)
        room = min(room, len(keys)) if isinstance(keys, tuple) else room
        return _Cache(room, zero_windows(room, *self._window))

    def _fill(self, described: DescribedKeys, rows: Floats, start: int) -> Ints:
        """Write the keys' windows from number `start` on, and return each one's, or MISSING."""
        windows = rows.reshape(-1, self._window[0] * self._window[1])
        numbers = np.empty(len(described.keys), np.int32)
        sum_features(*described[1:], *self._weights, start, windows, numbers)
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


@kernel
def _list_unknown(numbers: Ints, ids: Ints, listed: Ints) -> int:
    count = 0
    for token in range(len(ids)):
        if numbers[np.uint32(ids[token])] == _UNKNOWN:
            listed[count] = ids[token]
            count += 1
    return count
