"""Turns a term or mention into numbers that ignore case, inflection and the order of words.

A key is the sum of a hash of each word's stem, so a mention costs one cached lookup a word.
One integer holds four such sums side by side: the core words, the details ("acute"), the degree
("severe"), and a count of the words that make order matter.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from hashlib import blake2b
from itertools import chain

from aetagger.analysis.variants import variants
from aetagger.text.tokens import fold

CACHE_SIZE = 200_000
LONGEST_MENTION = 200  # in characters; it also keeps each sum within its field

_FIELD = 56
_MASK = (1 << _FIELD) - 1
_DETAIL, _DEGREE, _NUMBER = _FIELD, 2 * _FIELD, 3 * _FIELD
_ORDERED = 2 << _NUMBER
_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?")


def words_of(text: str) -> list[str]:
    """Return the words and numbers in plain lower case."""
    return _WORD.findall(fold(text))


def word_hash(text: str) -> int:
    """Return 48 bits that are the same in every process."""
    return int.from_bytes(blake2b(text.encode(), digest_size=6).digest())


class TermKeys(dict[str, int]):
    """Maps what stands between two spaces to its sums, as they are first needed."""

    def __init__(self, stem: Callable[[str], str]) -> None:
        self._stem = stem
        self._variants = variants()
        self._stems = lru_cache(CACHE_SIZE)(self._find_stems)

    def __missing__(self, chunk: str) -> int:
        lists = self._variants
        total = 0
        for root in self._stems(chunk):
            if root in lists.degree:
                total += word_hash(root) << _DEGREE
            elif root.partition(".")[0] in lists.detail:
                total += word_hash(root) << _DETAIL
            elif root in lists.ordering:
                total += _ORDERED
            else:
                total += word_hash(root) + (root[0].isdigit() << _NUMBER)
        if len(self) >= CACHE_SIZE:
            self.clear()
        self[chunk] = total
        return total

    def of(self, text: str) -> tuple[int, ...]:
        """Return the key of the whole text, then its keys without the degree and the details."""
        if len(text) > LONGEST_MENTION:
            return ()
        chunks = text.lower().removeprefix("a ").removeprefix("an ").split()
        total = sum(map(self.__getitem__, chunks))
        if total <= _MASK:
            return (total,) if total else ()
        if total >= _ORDERED:
            return (word_hash(" ".join(chain.from_iterable(map(self._stems, chunks)))),)
        core = total & _MASK
        detailed = core + (total >> _DETAIL & _MASK)
        whole = detailed + (total >> _DEGREE & _MASK)
        return (whole, detailed, core) if core else (whole,)

    def _find_stems(self, chunk: str) -> list[str]:
        ignored = self._variants.ignored
        return [root for root in map(self._stem, words_of(chunk)) if root not in ignored]
