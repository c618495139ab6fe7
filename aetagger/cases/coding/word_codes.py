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
from aetagger.kernels import Longs, kernel
from aetagger.text.plain import plain_text
from aetagger.text.tokens import fold

CACHE_SIZE = 60_000
LONGEST_MENTION = 200  # in characters
HASH_BITS, HASH_SHIFT = 48, 8
KEY_MASK = (1 << HASH_BITS) - 1
CORRECTED, CLASS_MASK = 1 << 7, (1 << 7) - 1

_SMALLEST_MEASURE = 25  # smaller whole numbers may name a type, as in "trisomy 21"
_CODE = struct.Struct("q")
_SEPARATOR = "END"  # in capitals, which no lower-case text holds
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


class WordCodes(dict[str, bytes]):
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
        self._pairs: Longs = np.array(pairs, np.int64).T.copy()

    def __missing__(self, chunk: str) -> bytes:
        if chunk == _SEPARATOR:
            codes = _CODE.pack(END)
        elif chunk.isascii() and chunk.isalpha():
            codes = self._packed(chunk)
        else:
            codes = b"".join([self.get(word) or self._packed(word) for word in words_of(chunk)])
        if len(self) >= CACHE_SIZE:
            self.clear()
        self[chunk] = codes
        return codes

    def codes(self, words: Iterable[str]) -> Longs:
        """Return the codes of the words, end to end."""
        return np.frombuffer(b"".join(map(self.__getitem__, words)), np.int64)

    def remember(self, words: Sequence[str], codes: Longs) -> None:
        """Take in what `codes` gave for single words, which then need no stemming or correction."""
        self.update(zip(words, codes.view("V8").tolist(), strict=True))

    def phrases(self, texts: Sequence[str]) -> Phrases:
        """Return the distinct words of each text, and its key. The key of no words is 0."""
        lower = [plain_text(text).lower() if len(text) <= LONGEST_MENTION else "" for text in texts]
        codes = self.codes(f" {_SEPARATOR} ".join([*lower, ""]).split()).copy()
        bounds, keys = np.zeros(len(texts) + 1, np.int64), np.zeros(len(texts), np.int64)
        _normalise(codes, self._pairs, bounds, keys)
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
def _normalise(codes: Longs, pairs: Longs, bounds: Longs, keys: Longs) -> None:
    """Merge the listed pairs of words, then compact each text's words in place."""
    row = stop = 0
    for code in codes:
        if code != END:
            if stop > bounds[row]:
                pair = 2 * (codes[stop - 1] >> HASH_SHIFT) + (code >> HASH_SHIFT)
                place = np.searchsorted(pairs[0], pair)
                if place < pairs.shape[1] and pairs[0, place] == pair:
                    stop, code = stop - 1, pairs[1, place]
            codes[stop] = code
            stop += 1
        else:
            words = codes[bounds[row] : stop]
            _mark_measures(words)
            count = _keep_distinct(words)
            keys[row] = _key(words[:count])
            row += 1
            bounds[row] = stop = bounds[row - 1] + count


@kernel
def _mark_measures(words: Longs) -> None:
    """A number after a scale ("grade 3") or before a unit ("5 mg") names no type."""
    for place in range(len(words)):
        if words[place] & CLASS_MASK == NUMBER and (
            (place > 0 and words[place - 1] & CLASS_MASK == SCALE)
            or (place + 1 < len(words) and words[place + 1] & CLASS_MASK == UNIT)
        ):
            words[place] += MEASURE - NUMBER


@kernel
def _keep_distinct(words: Longs) -> int:
    count, has_change = 0, False
    for code in words:
        has_change |= code & CLASS_MASK == CHANGE
    for code in words:
        is_kept = code & CLASS_MASK != IGNORED and not (
            has_change and code & CLASS_MASK == SPECIMEN
        )
        for earlier in words[:count]:
            is_kept &= earlier >> HASH_SHIFT != code >> HASH_SHIFT
        if is_kept:
            words[count] = code
            count += 1
    return count


@kernel
def _key(words: Longs) -> int:
    """Order counts with two numbers, two sides, or a word such as "without"."""
    total = in_order = numbers = sides = ordering = 0
    for code in words:
        total += code >> HASH_SHIFT
        in_order = in_order * 0x2545F4914F6CDD1D + (code >> HASH_SHIFT)
        in_order &= KEY_MASK
        numbers += code & CLASS_MASK == NUMBER
        sides += code & CLASS_MASK == SIDE
        ordering += code & CLASS_MASK == ORDERING
    return in_order if numbers > 1 or sides > 1 or ordering > 0 else total & KEY_MASK
