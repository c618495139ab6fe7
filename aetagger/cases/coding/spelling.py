"""Finds the words that a misspelt word may stand for."""

from functools import cached_property

from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import extract

SHORTEST_CORRECTED = 6

_Buckets = dict[str, list[str]]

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
        opening, ending = word[:3], word[0] + word[-2:]
        near: list[str] = []
        for by_opening, by_ending in self._buckets[len(word) - 1 : len(word) + 2]:
            near += by_opening.get(opening, ())
            near += by_ending.get(ending, ())
        found = extract(word, near, scorer=OSA.distance, score_cutoff=1, limit=None)
        return [one for one in {one: 0 for one, _, _ in found} if _is_likely_edit(word, one)]

    @cached_property
    def _buckets(self) -> list[tuple[_Buckets, _Buckets]]:
        """The targets of each length. One edit leaves a word's opening or its ending whole."""
        words = [word for targets in self._targets for word in targets]
        lengths = range(max(map(len, words), default=0) + 1)
        buckets: list[tuple[_Buckets, _Buckets]] = [({}, {}) for _ in lengths]
        for word in words:
            by_opening, by_ending = buckets[len(word)]
            by_opening.setdefault(word[:3], []).append(word)
            by_ending.setdefault(word[0] + word[-2:], []).append(word)
        return buckets


def _is_likely_edit(word: str, target: str) -> bool:
    shorter, longer = sorted((word, target), key=len)
    place = Prefix.similarity(word, target)
    if len(shorter) < len(longer):
        letter = longer[place]
        is_doubled = letter == longer[place - 1]
        return is_doubled or letter in _VOWELS + "h" or len(longer) >= _SHORTEST_WITH_ANY_LETTER
    if sorted(word) == sorted(target):
        return True
    # The second letter tells "micro" from "macro".
    return place > 1 and any(word[place] in one and target[place] in one for one in _SOUND_ALIKE)
