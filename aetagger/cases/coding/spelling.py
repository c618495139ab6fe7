"""Mends a misspelt word, where only one reading is likely."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from aetagger.analysis.variants import stem

SHORTEST_MENDED = 6


class Lexicon(NamedTuple):
    """The stems of real words, which are never mended, and the words that others are mended to."""

    stems: Collection[str]
    targets: list[str]


class Speller:
    """Allows one added, missing, wrong or swapped letter, though not the first.

    >>> Speller(Lexicon({"fewer"}, ["fever", "seizure"])).stem("siezure") == stem("seizure")
    True
    """

    def __init__(self, *lexicons: Lexicon) -> None:
        self._lexicons = lexicons

    def stem(self, word: str) -> str:
        """Return the stem of the word that was meant."""
        root = stem(word)
        if len(word) < SHORTEST_MENDED:
            return root
        for lexicon in self._lexicons:
            if root in lexicon.stems:
                return root
        readings = set(map(stem, self.neighbours(word)))
        return readings.pop() if len(readings) == 1 else root

    def neighbours(self, word: str) -> Iterable[str]:
        """Return the targets that are at most one slip away."""
        by_opening, by_ending = self._targets
        near = by_opening.get(word[:3], []) + by_ending.get(word[0] + word[-2:], [])
        return [found[0] for found in extract(word, near, scorer=OSA.distance, score_cutoff=1)]

    @cached_property
    def _targets(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        """One slip leaves a long word's opening or its ending whole, so few need comparing."""
        by_opening, by_ending = defaultdict(list), defaultdict(list)
        for lexicon in self._lexicons:
            for word in lexicon.targets:
                by_opening[word[:3]].append(word)
                by_ending[word[0] + word[-2:]].append(word)
        return by_opening, by_ending
