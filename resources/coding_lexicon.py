"""Decides which words the coder takes as real, and which it may correct a misspelling to."""

from collections.abc import Iterable

import numpy as np

from aetagger.cases.coding.phrases import CLASS_MASK, HASH_SHIFT
from aetagger.cases.coding.spelling import SHORTEST_CORRECTED, Speller
from aetagger.cases.coding.word_codes import Lexicon, word_hash
from aetagger.cases.coding.word_rules import COMMON, TECHNICAL, word_rules
from aetagger.resources.word_classes import word_vectors

# A misspelling stands where its word would, so their vectors are alike. "smelling" is none.
MISSPELLING_SIMILARITY = 0.4
COMMON_WORD_COUNT = 6000


def lexicon_of(of_terms: Lexicon, drugs: set[str], ordinary: set[str]) -> Lexicon:
    """Add ordinary words to those never corrected; correct only to drugs and to words in use."""
    words, vectors = word_vectors()
    rows = {word: row for row, word in enumerate(words)}
    targets = [
        word
        for word in of_terms.targets
        if len(word) >= SHORTEST_CORRECTED - 1 and (word in rows or word in drugs)
    ]
    speller = Speller(targets)

    def is_misspelt(word: str) -> bool:
        return any(
            rows.get(near, len(rows)) < rows[word]
            and vectors[rows[near]] @ vectors[rows[word]] > MISSPELLING_SIMILARITY
            for near in speller.candidates(word)
        )

    # Rare words have poor vectors, and in reports most of those near a term are misspellings.
    common = [word for word in words[:COMMON_WORD_COUNT] if not is_misspelt(word)]
    classes = dict.fromkeys(_hashes(ordinary), TECHNICAL)
    classes |= {code >> HASH_SHIFT: code & CLASS_MASK for code in of_terms.codes.tolist()}
    classes |= {one: COMMON for one in _hashes(common) if classes.get(one, TECHNICAL) == TECHNICAL}
    codes = sorted(hashed << HASH_SHIFT | word_class for hashed, word_class in classes.items())
    return Lexicon(np.array(codes, np.int64), targets)


def _hashes(words: Iterable[str]) -> list[int]:
    return [word_hash(word_rules().root(word)) for word in words if word.isalpha()]
