"""Looks words up by their hashes. A large dict would mostly wait for memory."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from aetagger.kernels import Ints
from aetagger.text.pairs import look_up, pair_table


class Words(list[str]):
    """A batch's distinct words, which are hashed once for every index. They must not change."""

    @cached_property
    def hashes(self) -> Ints:
        return _hashes(self)


class WordIndex:
    """A number for each of some words, by default its place among them. None may be -1.

    >>> WordIndex({"rash": 7}).find(["rash", "fever"]).tolist()
    [7, 0]
    """

    def __init__(self, words: Sequence[str] | Mapping[str, int], default: int = 0) -> None:
        # Unlike a list, a tuple of strings is not searched by each garbage collection.
        self.words, self._default = tuple(words), default
        numbers = words.values() if isinstance(words, Mapping) else range(len(words))
        self._numbers = np.fromiter(numbers, np.int32, len(words))
        self._table = pair_table(_hashes(self.words).T, self._numbers)

    def __reduce__(self) -> tuple[type["WordIndex"], tuple[dict[str, int], int]]:
        """Hashes differ by process."""
        numbers = dict(zip(self.words, self._numbers.tolist(), strict=True))
        return WordIndex, (numbers, self._default)

    def find(self, words: Sequence[str]) -> Ints:
        """Return each word's number, or the default."""
        hashes = words.hashes if isinstance(words, Words) else _hashes(words)
        numbers = np.empty(len(words), np.int32)
        look_up(self._table, hashes[0], hashes[1], self._default, numbers)
        return numbers


def _hashes(words: Iterable[str]) -> Ints:
    """Return 64 bits for each word, in two rows."""
    return np.fromiter(map(hash, words), np.int64).view(np.int32).reshape(-1, 2).T.copy()
