"""Finds the words that a misspelt word may stand for."""

from collections import defaultdict
from functools import cached_property

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

SHORTEST_CORRECTED = 6

# In a shorter word, one consonant more or less often makes another word.
_SHORTEST_WITH_ANY_LETTER = 8
_VOWELS = "aeiouy"
_SOUND_ALIKE = (_VOWELS, "cs", "ck", "sz", "gq", "xz")


class Speller:
    """Allows one edit of the kind that typing or spelling by ear makes.

    Other edits turn one condition into another, as "aphagia" into "aphasia".

    >>> Speller(["seizure", "aphasia"]).candidates("siezure")
    ['seizure']
    >>> Speller(["seizure", "aphasia"]).candidates("aphagia")
    []
    """

    def __init__(self, *targets: list[str]) -> None:
        self._targets = targets

    def candidates(self, word: str) -> list[str]:
        """Return the targets that the word may be a misspelling of."""
        by_opening, by_ending = self._buckets
        near = by_opening.get(word[:3], []) + by_ending.get(word[0] + word[-2:], [])
        found = extract(word, near, scorer=OSA.distance, score_cutoff=1, limit=None)
        return list({target: 0 for target, _, _ in found if _is_likely_edit(word, target)})

    @cached_property
    def _buckets(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        """One edit leaves a long word's opening or its ending whole, so few need comparing."""
        by_opening, by_ending = defaultdict(list), defaultdict(list)
        for words in self._targets:
            for word in words:
                by_opening[word[:3]].append(word)
                by_ending[word[0] + word[-2:]].append(word)
        return by_opening, by_ending


def _is_likely_edit(word: str, target: str) -> bool:
    shorter, longer = sorted((word, target), key=len)
    place = next((at for at, letter in enumerate(shorter) if letter != longer[at]), len(shorter))
    if len(shorter) < len(longer):
        letter = longer[place]
        is_doubled = letter == longer[place - 1]
        return is_doubled or letter in _VOWELS + "h" or len(longer) >= _SHORTEST_WITH_ANY_LETTER
    if sorted(word) == sorted(target):
        return True
    # The second letter tells "micro" from "macro".
    return place > 1 and any(word[place] in one and target[place] in one for one in _SOUND_ALIKE)
