"""Turns terms and mentions into numbers that ignore case, inflection and the order of words.

A key is the sum of a hash of each word's stem, so a mention costs one cached lookup a word.
"""

import re
import struct
from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b

import numpy as np

from aetagger.analysis.variants import variants
from aetagger.kernels import Longs, kernel
from aetagger.text.tokens import fold

CACHE_SIZE = 40_000
LONGEST_MENTION = 200  # in characters; it also keeps each sum within _KEY_MASK
KEY_COUNT = 5

# A word's code is its stem's hash, then three bits for its part. "acute" is a detail, "severe" a
# degree, and "without" makes the order of the words matter, as two numbers do.
_CORE, _NUMBER, _DETAIL, _DEGREE, _ORDERING, _IGNORED, _END = range(7)
_CODE = struct.Struct("q")
_KEY_MASK = (1 << 56) - 1
_SEPARATOR = "END"  # in capitals, which no lower-case text holds
_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?")


def words_of(text: str) -> list[str]:
    """Return the words and numbers in plain lower case."""
    return _WORD.findall(fold(text))


def word_hash(text: str) -> int:
    """Return 48 bits that are the same in every process."""
    return int.from_bytes(blake2b(text.encode(), digest_size=6).digest())


class TermKeys(dict[str, bytes]):
    """Maps what stands between two spaces to its words' codes, as they are first needed."""

    def __init__(self, stem: Callable[[str], str]) -> None:
        self._stem = stem
        lists = variants()
        self._parts = (
            dict.fromkeys(lists.ordering, _ORDERING)
            | dict.fromkeys(lists.detail, _DETAIL)
            | dict.fromkeys(lists.degree, _DEGREE)
            | dict.fromkeys(lists.ignored, _IGNORED)
        )

    def __missing__(self, chunk: str) -> bytes:
        if chunk == _SEPARATOR:
            codes = _CODE.pack(_END)
        elif chunk.isascii() and chunk.isalpha():
            codes = self._code(chunk)
        else:
            codes = b"".join([self.get(word) or self._code(word) for word in words_of(chunk)])
        if len(self) >= CACHE_SIZE:
            self.clear()
        self[chunk] = codes
        return codes

    def codes(self, words: Iterable[str]) -> Longs:
        """Return the codes of the words, end to end."""
        return np.frombuffer(b"".join(map(self.__getitem__, words)), np.int64)

    def remember(self, words: Sequence[str], codes: Longs) -> None:
        """Take in what `codes` gave for single words, which then need no stemming or mending."""
        self.update(zip(words, codes.view("V8").tolist(), strict=True))

    def of(self, texts: Sequence[str], implied: int = 0) -> Longs:
        """Return a row of keys for each text, best first; 0 stands for none.

        They are the keys of the whole text, of it without the degree, of it without the details
        too, and of that with and without the word whose hash is `implied`.
        """
        plain = [
            text.lower().removeprefix("a ").removeprefix("an ") * (len(text) <= LONGEST_MENTION)
            for text in texts
        ]
        chunks = f" {_SEPARATOR} ".join([*plain, ""]).split()
        keys = np.zeros((len(texts), KEY_COUNT), np.int64)
        _add_up(self.codes(chunks), implied, keys)
        return keys

    def _code(self, word: str) -> bytes:
        root = self._stem(word)
        part = self._parts.get(root.partition(".")[0], _NUMBER if root[0].isdigit() else _CORE)
        return _CODE.pack(word_hash(root) << 3 | part)


@kernel
def _add_up(codes: Longs, implied: int, keys: Longs) -> None:
    row = core = detail = degree = in_order = ordering = 0
    for code in codes:
        word, part = code >> 3, code & 7
        if part < _IGNORED:
            core += word * (part <= _NUMBER)
            detail += word * (part == _DETAIL)
            degree += word * (part == _DEGREE)
            ordering += (part == _NUMBER) + 2 * (part == _ORDERING)
            in_order = (in_order * 0x2545F4914F6CDD1D + word) & _KEY_MASK
        elif part == _END:
            if ordering >= 2:
                keys[row, 0] = last = in_order
            else:
                keys[row, 0] = last = core + detail + degree
                if core:
                    keys[row, 1] = core + detail if degree else 0
                    keys[row, 2] = core if detail else 0
                    last = core
            if last and implied:
                keys[row, 3], keys[row, 4] = last + implied, last - implied
            row += 1
            core = detail = degree = in_order = ordering = 0
