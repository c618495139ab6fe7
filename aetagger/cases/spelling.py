"""Mends a misspelt word, where only one reading is likely."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from aetagger.analysis.variants import stem

SHORTEST_MENDED = 6


class Lexicon(NamedTuple):
    """The stems of real words, which are never mended, and the words that others are mended to."""

    stems: Set[str]
    targets: list[str]


class Speller:
    """Allows one added, missing, wrong or swapped letter, though not the first.

    >>> Speller(Lexicon({"fewer"}, ["fever", "seizure"])).stem("siezure") == stem("seizure")
    True
    """

    def __init__(self, *lexicons: Lexicon) -> None:
        self._stems = [lexicon.stems for lexicon in lexicons]
        self._targets: dict[tuple[str, int], list[str]] = {}
        for lexicon in lexicons:
            for word in lexicon.targets:
                self._targets.setdefault((word[0], len(word)), []).append(word)

    def stem(self, word: str) -> str:
        """Return the stem of the word that was meant."""
        root = stem(word)
        if len(word) < SHORTEST_MENDED:
            return root
        for stems in self._stems:
            if root in stems:
                return root
        readings = set(map(stem, self.neighbours(word)))
        return readings.pop() if len(readings) == 1 else root

    def neighbours(self, word: str) -> Iterable[str]:
        """Return the targets that are at most one slip away."""
        near: list[str] = []
        for length in range(len(word) - 1, len(word) + 2):
            near += self._targets.get((word[0], length), ())
        return [found[0] for found in extract(word, near, scorer=OSA.distance, score_cutoff=1)]
