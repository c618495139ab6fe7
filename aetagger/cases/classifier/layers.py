"""The words of a batch as a mention classifier reads them, and the numbers that it gives them."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np

from aetagger.kernels import Flags, Ints, gather, kernel
from aetagger.text.column import Column
from aetagger.text.words import WordIndex, Words


class Vocabulary:
    """Numbers the keys that features are made of. 0 is an empty or unknown key."""

    def __init__(self, keys: Sequence[str] = ("",), *, grows: bool = False) -> None:
        self.numbers = {key: number for number, key in enumerate(keys)}
        self._grows = grows
        self._fixed: dict[tuple[str, ...], Ints] = {}
        self._joined: dict[tuple[tuple[str, ...], ...], tuple[Ints, Ints]] = {}

    def encode(self, keys: Sequence[str]) -> Ints:
        """Return each key's number. A tuple of keys is looked up only once."""
        if isinstance(keys, tuple):
            if (numbers := self._fixed.get(keys)) is None:
                numbers = self._fixed[keys] = self.encode(list(keys))
            return numbers
        if self._grows:
            for key in keys:
                self.numbers.setdefault(key, len(self.numbers))
        elif isinstance(keys, Words):
            return self._index.find(keys)
        return np.fromiter(map(self.numbers.get, keys, repeat(0)), np.int32, len(keys))

    def encode_columns(self, columns: Collection[Column]) -> Ints:
        """Return a row of numbers for each column. Most have fixed keys, and are done together."""
        fixed = tuple(keys if isinstance(keys, tuple) else ("",) for _, keys in columns)
        if (joined := self._joined.get(fixed)) is None:
            starts = np.cumsum([0, *map(len, fixed[:-1])], dtype=np.int32)[:, None]
            joined = self._joined[fixed] = np.concatenate([*map(self.encode, fixed)]), starts
        rows: Ints = np.array([ids for ids, _ in columns], np.int32)
        rows += joined[1]
        rows = joined[0].take(rows, mode="clip")
        for row, (ids, keys) in enumerate(columns):
            if keys is not fixed[row]:
                rows[row] = self.encode(keys).take(ids)
        return rows

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self.numbers)


class Layer(NamedTuple):
    """A key for each token, and the tokens to keep. Windows count those and skip the others."""

    ids: Ints
    kept: Flags


class Layers:
    """The named layers of one batch, which all its examples share.

    Their ids count through the `fixed_keys`, of which the first is empty, and then the `words`. The
    kept tokens of all layers stand in one list, in which each has a place. Place 0 is empty.

    Attributes:
        ranks: for each layer and token, the place of the first kept token from there on.
    """

    def __init__(
        self, fixed_keys: tuple[str, ...], words: Sequence[str], layers: Mapping[str, Layer]
    ) -> None:
        self.names, self._keys = tuple(layers), (fixed_keys, words)
        token_count = len(next(iter(layers.values())).ids)
        self.ranks: Ints = np.empty((len(layers), token_count + 1), np.int32)
        listed, count = np.empty(self.ranks.size + 1, np.int32), 1
        listed[0] = 0
        for ranks, layer in zip(self.ranks, layers.values(), strict=True):
            count = _list_kept(*layer, count, listed, ranks)
        self._ids = listed[:count]
        self._encoded: dict[Vocabulary, Ints] = {}

    def ranks_of(self, name: str) -> Ints:
        """Return one layer's ranks. Two differ by the number of kept tokens between them."""
        ranks: Ints = self.ranks[self.names.index(name)]
        return ranks

    def encode(self, vocabulary: Vocabulary) -> Ints:
        """Return the number of the key at each place, and a spare zero."""
        if vocabulary not in self._encoded:
            numbers = self._encoded[vocabulary] = np.empty(len(self._ids) + 1, np.int32)
            numbers[-1] = 0
            gather(np.concatenate([*map(vocabulary.encode, self._keys)]), self._ids, numbers)
        return self._encoded[vocabulary]


@kernel
def _list_kept(ids: Ints, kept: Flags, count: int, listed: Ints, ranks: Ints) -> int:
    for token in range(len(ids)):
        ranks[token], listed[np.uint64(count)] = count, ids[token]
        count += kept[token]
    ranks[len(ids)] = count
    return count
