"""Looks words up by their hashes. A large dict would be slow to load, and would wait for memory."""

import marshal
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from aetagger.kernels import Bytes, Ints, kernel
from aetagger.text.pairs import look_up, pair_table


class Words(list[str]):
    """A batch's distinct words, each followed by NUL in `joined`. They must not change.

    They are hashed once for every index.
    """

    def __init__(self, joined: str) -> None:
        super().__init__(joined.split("\0"))
        self.pop()
        self.hashes = _hashes_of_joined(joined, len(self))


class PackedWords(Sequence[str]):
    """Words that are seldom read. Until then they are one array, which takes no time to load."""

    def __init__(self, words: Sequence[str]) -> None:
        self._count = len(words)
        self._packed = np.frombuffer(marshal.dumps(list(map(str.__str__, words))), np.uint8)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        return self._words[index]

    def __iter__(self) -> Iterator[str]:
        words: list[str] = marshal.loads(self._packed.data)
        return iter(words)

    @cached_property
    def _words(self) -> list[str]:
        return list(self)


class WordIndex:
    """A number for each of some words, by default its place among them. None may be -1.

    >>> WordIndex({"rash": 7}).find(["rash", "fever"]).tolist()
    [7, 0]
    """

    def __init__(self, words: Sequence[str] | Mapping[str, int], default: int = 0) -> None:
        numbers = words.values() if isinstance(words, Mapping) else range(len(words))
        hashes = _hashes(list(words)).T[: len(words)]
        self._table = pair_table(hashes, np.fromiter(numbers, np.int32, len(words)))
        self._default = default

    def find(self, words: Sequence[str]) -> Ints:
        """Return each word's number, or the default."""
        hashes = words.hashes if isinstance(words, Words) else _hashes(words)
        numbers = np.empty(len(words), np.int32)
        look_up(self._table, hashes[0], hashes[1], self._default, numbers)
        return numbers


def _hashes(words: Sequence[str]) -> Ints:
    """Return 64 bits for each word, in two rows. Unlike `hash`, they are alike in every process."""
    joined = "\0".join(words)
    if joined.count("\0") >= max(len(words), 1):
        joined = "\0".join(word.replace("\0", "\uffff") for word in words)
    return _hashes_of_joined(f"{joined}\0", max(len(words), 1))


def _hashes_of_joined(joined: str, count: int) -> Ints:
    hashes = np.empty((2, count), np.int32)
    _hash_words(np.frombuffer(joined.encode(errors="surrogatepass"), np.uint8), hashes)
    return hashes


@kernel
def _hash_words(joined: Bytes, hashes: Ints) -> None:
    """A word's hash so far is written at each of its letters, which takes no branch."""
    word = digest = 0
    for place in range(len(joined)):
        digest = (digest + joined[place] + 1) * 0x2545F4914F6CDD1D
        digest ^= digest >> 32 & 0xFFFFFFFF
        hashes[0, np.uint64(word)], hashes[1, np.uint64(word)] = digest, digest >> 32
        word += joined[place] == 0
        digest *= joined[place] != 0
