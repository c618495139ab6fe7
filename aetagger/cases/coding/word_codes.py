"""Turns terms and mentions into numbers that ignore case, inflection and the order of words.

A word's code is the hash of its root, then a bit that says whether its spelling was corrected,
then its class. A text's key is the sum of its words' hashes.
"""

import re
import struct
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from aetagger.cases.coding.spelling import SHORTEST_CORRECTED, Speller
from aetagger.cases.coding.word_rules import (
    CHANGE,
    END,
    IGNORED,
    LETTER,
    MEASURE,
    NUMBER,
    ORDERING,
    SCALE,
    SIDE,
    SPECIMEN,
    UNIT,
    UNKNOWN,
    word_rules,
)
from aetagger.kernels import Longs, index_in, kernel
from aetagger.text.plain import plain_text
from aetagger.text.tokens import fold

CACHE_SIZE = 60_000
HASH_BITS, HASH_SHIFT = 48, 8
KEY_MASK = (1 << HASH_BITS) - 1
CORRECTED, CLASS_MASK = 1 << 7, (1 << 7) - 1

_SMALLEST_MEASURE = 25  # smaller whole numbers may name a type, as in "trisomy 21"
_CODE = struct.Struct("q")
_SEPARATOR = "END"  # in capitals, which no lower-case text holds
_PUNCTUATION = bytes.maketrans(b",;:/()-+", b" " * 8)
_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?")
# A decoding error often leaves a question mark for the apostrophe.
_CONTRACTION = re.compile(r"n['?\ufffd]t\b")


class Lexicon(NamedTuple):
    """The sorted codes of real words, and the words that a misspelling may be corrected to."""

    codes: Longs
    targets: list[str]


class Phrases(NamedTuple):
    """Text `i` has the key `keys[i]`, and the words from `codes[bounds[i]]` up to the next's."""

    codes: Longs
    bounds: Longs
    keys: Longs


def words_of(text: str) -> list[str]:
    """Return the words and numbers in plain lower case."""
    return _WORD.findall(_CONTRACTION.sub("nt", fold(text)).replace("&", " and "))


def word_hash(root: str) -> int:
    """Return a number that is the same in every process."""
    return int.from_bytes(blake2b(root.encode(), digest_size=HASH_BITS // 8).digest())


class WordCodes(dict[bytes, bytes]):
    """Maps what stands between two spaces to its words' codes, as they are first needed.

    A word that no lexicon holds is corrected if it can be, so with none, no word is changed.
    """

    def __init__(self, *lexicons: Lexicon) -> None:
        self._rules = word_rules()
        self._known = [lexicon.codes.data for lexicon in lexicons]
        self._speller = Speller(*(lexicon.targets for lexicon in lexicons))
        pairs = sorted(
            (2 * word_hash(first) + word_hash(second), self._code_of(root))
            for (first, second), root in self._rules.pairs.items()
        )
        self._pairs, self._merged = np.array(pairs, np.int64).T.copy()

    def __missing__(self, chunk: bytes) -> bytes:
        text = chunk.decode()
        if text == _SEPARATOR:
            codes = _CODE.pack(END)
        elif chunk.isalpha():
            codes = self._packed(text)
        else:
            words = words_of(text)
            codes = b"".join([self.get(word.encode()) or self._packed(word) for word in words])
        if len(self) >= CACHE_SIZE:
            self.clear()
        self[chunk] = codes
        return codes

    def codes(self, words: Iterable[str]) -> Longs:
        """Return the codes of the words, end to end."""
        return np.frombuffer(b"".join(self[word.encode()] for word in words), np.int64)

    def remember(self, words: Sequence[bytes], codes: Longs) -> None:
        """Take in what `codes` gave for single words, which then need no stemming or correction."""
        self.update(zip(words, codes.view("V8").tolist(), strict=True))

    def phrases(self, texts: Sequence[str]) -> Phrases:
        """Return the distinct words of each text, and its key. The key of no words is 0."""
        lower = f" {_SEPARATOR} ".join([*map(str.lower, map(plain_text, texts)), ""])
        # Bytes split and hash faster than strings, and few chunks are new without punctuation.
        chunks = lower.encode(errors="replace").translate(_PUNCTUATION).split()
        codes = np.frombuffer(bytearray().join(map(self.__getitem__, chunks)), np.int64)
        bounds, keys = np.zeros(len(texts) + 1, np.int64), np.zeros(len(texts), np.int64)
        _normalise(codes, self._pairs, self._merged, bounds, keys)
        return Phrases(codes, bounds, keys)

    def _packed(self, word: str) -> bytes:
        code = self._code_of(self._rules.root(word))
        if code & CLASS_MASK == UNKNOWN and len(word) >= SHORTEST_CORRECTED:
            roots = set(map(self._rules.root, self._speller.candidates(word)))
            if len(roots) == 1:
                code = self._code_of(roots.pop()) | CORRECTED
        return _CODE.pack(code)

    def _code_of(self, root: str) -> int:
        code = word_hash(root) << HASH_SHIFT
        if root in self._rules.classes:
            return code | self._rules.classes[root]
        if root[0].isdecimal():
            is_measure = "." in root or float(root) >= _SMALLEST_MEASURE
            return code | (MEASURE if is_measure else NUMBER)
        if len(root) == 1:
            return code | LETTER
        for known in self._known:
            place = bisect_left(known, code)
            if place < len(known) and known[place] & ~CLASS_MASK == code:
                return known[place]
        return code | UNKNOWN


@kernel
def _normalise(codes: Longs, pairs: Longs, merged: Longs, bounds: Longs, keys: Longs) -> None:
    """Merge the listed pairs of words, then compact each text's words in place."""
    row = start = stop = int(bounds[0])  # a literal 0 would compile the callees twice
    for at in range(len(codes)):
        code = codes[at]
        if code == END:
            if stop - start > 1:
                _mark_measures(codes, start, stop)
            stop = _keep_distinct(codes, start, stop)
            keys[row] = _key(codes, start, stop)
            row += 1
            bounds[row] = start = stop
            continue
        if stop > start:
            pair = 2 * (codes[stop - 1] >> HASH_SHIFT) + (code >> HASH_SHIFT)
            place = index_in(pairs, pair)
            if place >= 0:
                stop, code = stop - 1, merged[place]
        codes[stop] = code
        stop += 1


@kernel
def _mark_measures(codes: Longs, start: int, stop: int) -> None:
    """A number after a scale ("grade 3-4") or before a unit ("5 mg") names no type.

    It gets another hash too, so that "grade 4 thrombocytopenia" is not Thrombocytopenia 4.
    """
    for at in range(start, stop):
        if codes[at] & CLASS_MASK == NUMBER and (
            (at > start and codes[at - 1] & CLASS_MASK in (SCALE, MEASURE))
            or (at + 1 < stop and codes[at + 1] & CLASS_MASK == UNIT)
        ):
            codes[at] = (codes[at] ^ 1 << HASH_SHIFT) + MEASURE - NUMBER


@kernel
def _keep_distinct(codes: Longs, start: int, stop: int) -> int:
    """Drop repeated and ignored words, and return where the rest end."""
    has_change = False
    for at in range(start, stop):
        has_change |= codes[at] & CLASS_MASK == CHANGE
    end = start
    for at in range(start, stop):
        word_class = codes[at] & CLASS_MASK
        is_kept = word_class != IGNORED and not (has_change and word_class == SPECIMEN)
        for earlier in range(start, end):
            is_kept &= codes[earlier] >> HASH_SHIFT != codes[at] >> HASH_SHIFT
        if is_kept:
            codes[end] = codes[at]
            end += 1
    return end


@kernel
def _key(codes: Longs, start: int, stop: int) -> int:
    """Order counts with two numbers, two sides, or a word such as "without"."""
    total = in_order = numbers = sides = ordering = 0
    for at in range(start, stop):
        word, word_class = codes[at] >> HASH_SHIFT, codes[at] & CLASS_MASK
        total += word
        in_order = (in_order * 0x2545F4914F6CDD1D + word) & KEY_MASK
        numbers += word_class == NUMBER
        sides += word_class == SIDE
        ordering += word_class == ORDERING
    return in_order if numbers > 1 or sides > 1 or ordering > 0 else total & KEY_MASK
