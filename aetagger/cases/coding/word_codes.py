"""Turns words into numbers that ignore case, inflection and a slip in spelling."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from aetagger.cases.coding.phrases import (
    CLASS_MASK,
    CORRECTED,
    HASH_BITS,
    HASH_SHIFT,
    MOST_WORDS,
    Phrases,
    normalise,
    spell_out,
)
from aetagger.cases.coding.spelling import SHORTEST_CORRECTED, Speller
from aetagger.cases.coding.word_rules import END, LETTER, MEASURE, NUMBER, UNKNOWN, word_rules
from aetagger.kernels import Flags, Ints, Longs
from aetagger.text.batch import Batch
from aetagger.text.plain import plain_text
from aetagger.text.tokens import fold
from aetagger.text.words import WordIndex

CACHE_SIZE = 15_000

_SMALLEST_MEASURE = 25  # smaller whole numbers may name a type, as in "trisomy 21"
_SEPARATOR = "END"  # in capitals, which no folded text holds
# The first choice only saves time.
_WORD = re.compile(r"[a-zA-Z]++(?![^\W\d_])|[^\W\d_]+|\d+(?:\.\d+)?")
_LEADING_POINT = re.compile(r"\.(?<!\S\.)(?=\d)")
# A decoding error often leaves a question mark for the apostrophe.
_CONTRACTION = re.compile(r"n['?\ufffd]t\b")


@dataclass(frozen=True)
class Lexicon:
    """The sorted codes of real words, and the words that a misspelling may be corrected to."""

    codes: Longs
    targets: Sequence[str]

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.targets)


class CommonWords(NamedTuple):
    """Codes that were worked out before, which spare stemming and correction.

    The last of the `codes`, for all other words, is END.
    """

    places: WordIndex
    codes: Longs

    @classmethod
    def of(cls, words: Sequence[str], codes: Longs) -> "CommonWords":
        return cls(WordIndex(words, len(words)), np.append(codes, END))

    def find(self, words: Sequence[str]) -> Longs:
        """Return each word's code, or END."""
        return self.codes.take(self.places.find(words))

    def known_only(self) -> "CommonWords":
        """Leave out the words that another lexicon may hold, or may correct otherwise."""
        is_open = (self.codes & CLASS_MASK == UNKNOWN) | (self.codes & CORRECTED > 0)
        return CommonWords(self.places, np.where(is_open, END, self.codes))


def words_of(text: str) -> list[str]:
    """Return the words and numbers in plain lower case."""
    return _split(fold(text))


def _split(folded: str) -> list[str]:
    plain = _CONTRACTION.sub("nt", _LEADING_POINT.sub("0.", folded))
    return _WORD.findall(plain.replace("&", " and "))


def word_hash(root: str) -> int:
    """Return a number that is the same in every process."""
    return int.from_bytes(blake2b(root.encode(), digest_size=HASH_BITS // 8).digest())


class WordCodes(dict[str, int]):
    """Maps words to their codes, as they are first needed.

    A word that no lexicon holds is corrected if it can be, so with none, no word is changed.
    """

    def __init__(self, *lexicons: Lexicon, common: CommonWords | None = None) -> None:
        self.common = common or CommonWords.of([], np.empty(0, np.int64))
        self._lexicons, self._rules = lexicons, word_rules()
        pairs = sorted(
            (2 * word_hash(first) + word_hash(second), self._code_of(root))
            for (first, second), root in self._rules.pairs.items()
        )
        self._pairs, self._merged = np.array(pairs, np.int64).T.copy()

    def __missing__(self, word: str) -> int:
        code = END if word == _SEPARATOR else self._corrected(word)
        if len(self) >= CACHE_SIZE:
            self.clear()
        self[word] = code
        return code

    def codes(self, words: list[str]) -> Longs:
        """Return the codes of the words."""
        codes = self.common.find(words)
        rare = (codes == END).nonzero()[0]
        codes[rare] = [self[words[at]] for at in rare.tolist()]
        return codes

    def phrases(self, texts: Sequence[str]) -> Phrases:
        """Return the distinct words of each text, and its key. The key of no words is 0."""
        folded = f" {_SEPARATOR} ".join([*map(fold, map(plain_text, texts)), ""])
        return self._phrases_of(self.codes(_split(folded)), len(texts))

    def plain_phrases(self, batch: Batch, first: Ints, stop: Ints) -> tuple[Phrases, Flags]:
        """Return the phrase of each run of tokens, and mark the plain runs. Others are empty.

        A plain run holds only common words, and has the phrase that its text has.
        """
        codes = np.empty((MOST_WORDS + 1) * len(first), np.int64)
        is_plain = np.empty(len(first), np.bool_)
        known = self.common.find(batch.lower.keys)
        count = spell_out(first, stop, batch.lower.ids, batch.gaps, known, codes, is_plain)
        return self._phrases_of(codes[:count], len(first)), is_plain

    def _phrases_of(self, codes: Longs, count: int) -> Phrases:
        bounds, keys = np.zeros(count + 1, np.int64), np.empty(count, np.int64)
        normalise(codes, self._pairs, self._merged, bounds, keys)
        return Phrases(codes, bounds, keys)

    def _corrected(self, word: str) -> int:
        code = self._code_of(self._rules.root(word))
        if code & CLASS_MASK == UNKNOWN and len(word) >= SHORTEST_CORRECTED:
            near = [one for lexicon in self._lexicons for one in lexicon.speller.candidates(word)]
            roots = set(map(self._rules.root, near))
            if len(roots) == 1:
                code = self._code_of(roots.pop()) | CORRECTED
        return code

    def _code_of(self, root: str) -> int:
        code = word_hash(root) << HASH_SHIFT
        if root in self._rules.classes:
            return code | self._rules.classes[root]
        if root[0].isdecimal():
            is_measure = "." in root or float(root) >= _SMALLEST_MEASURE
            return code | (MEASURE if is_measure else NUMBER)
        if len(root) == 1:
            return code | LETTER
        for lexicon in self._lexicons:
            known = lexicon.codes.data
            place = bisect_left(known, code)
            if place < len(known) and known[place] & ~CLASS_MASK == code:
                return known[place]
        return code | UNKNOWN
