"""Codes phrases: finds their candidates, ranks them, and gives the winners as objects."""

from collections.abc import Mapping

import numpy as np

from aetagger.cases.coding.candidates import Candidates, find_candidates
from aetagger.cases.coding.phrases import Phrases
from aetagger.cases.coding.ranker import Ranker, choose, shipped_rankers
from aetagger.cases.coding.term_index import CODING_FILE, Kind, TermIndex, embedded_index
from aetagger.cases.coding.word_codes import CommonWords, WordCodes, word_hash
from aetagger.cases.coding.word_rules import word_rules
from aetagger.document import Concept
from aetagger.kernels import Flags, Ints, Objects
from aetagger.prepared import prepared
from aetagger.resources.arrays import read_arrays, unpack_lines

_SCORES = np.array([None, *(thousandths / 1000 for thousandths in range(1, 1001))], object)
_LITERAL_SLOTS = 1 << 19


class TermSearch:
    """An index with its words and rankers. A kind is given by its place in Kind."""

    def __init__(self, index: TermIndex, words: WordCodes, rankers: Mapping[Kind, Ranker]) -> None:
        self.index, self.words = index, words
        self._table = index.keys, index.numbers, index.key_starts, index.key_filter
        self._weights = np.array([rankers[kind].weights for kind in Kind])
        self._thresholds = np.array([rankers[kind].threshold for kind in Kind], np.float32)
        implied = [list(map(word_hash, word_rules().implied[kind])) for kind in Kind]
        width = max(map(len, implied))
        self._implied = np.array([row + [0] * (width - len(row)) for row in implied], np.int64)
        literals = [text for own in index.literals.values() for text in own]
        self._is_literal = np.zeros(_LITERAL_SLOTS, np.bool_)
        self._is_literal[words.phrases(literals).keys % _LITERAL_SLOTS] = True
        # The last place, for the number -1, keeps None.
        self._concepts = np.empty(len(index.row_starts), object)
        self._is_pending = np.arange(len(self._concepts)) < len(self._concepts) - 1

    def candidates(self, phrases: Phrases, kinds: Ints) -> Candidates:
        """Return the terms that each phrase may be coded as."""
        return find_candidates(self._table, phrases, kinds, self._implied)

    def match(self, phrases: Phrases, kinds: Ints) -> tuple[Objects, Objects]:
        """Return each phrase's concept and score, or None for both."""
        numbers, scores = np.empty_like(kinds), np.empty_like(kinds)
        candidates = self.candidates(phrases, kinds)
        choose(self._weights, self._thresholds, kinds, *candidates, numbers, scores)
        for number in set(numbers[self._is_pending.take(numbers)].tolist()):
            self.concept(number)
        return self._concepts.take(numbers), _SCORES.take(scores)

    def concept(self, number: int) -> Concept:
        """Return a concept by its number. It is decoded when it is first needed."""
        if self._is_pending[number]:
            self._concepts[number] = self.index.concept(number)
            self._is_pending[number] = False
        concept: Concept = self._concepts[number]
        return concept

    def may_be_literal(self, phrases: Phrases) -> Flags:
        """Mark the phrases whose text may be a literal, which outranks their key."""
        return self._is_literal.take(phrases.keys & (_LITERAL_SLOTS - 1))


@prepared
def embedded_search() -> TermSearch:
    """Return the search of the embedded terminology."""
    index = embedded_index()
    words, codes = read_arrays(CODING_FILE, "words", "codes")
    common = CommonWords.of(unpack_lines(words), codes)
    index.lexicon.speller  # noqa: B018 (built now, so that it is kept too)
    return TermSearch(index, WordCodes(index.lexicon, common=common), shipped_rankers())
