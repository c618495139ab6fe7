"""Finds the words that a misspelt word may stand for."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import extract

SHORTEST_CORRECTED = 6

_BUCKETS = 1 << 16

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

    def __init__(self, targets: Iterable[str]) -> None:
        buckets = [""] * _BUCKETS
        for word in targets:
            for length in range(len(word) - 1, len(word) + 2):
                for bucket in _buckets_of(word, length):
                    buckets[bucket] += f"{word} "
        # As two arrays, the buckets take no time to load.
        packed = list(map(str.encode, buckets))
        self._packed = np.frombuffer(b"".join(packed), np.uint8)
        self._starts = np.cumsum([0, *map(len, packed)], dtype=np.int32)

    def candidates(self, word: str) -> list[str]:
        """Return the targets that the word may be a misspelling of."""
        packed, starts = self._packed.data, self._starts.data
        near = b"".join(
            [packed[starts[at] : starts[at + 1]] for at in _buckets_of(word, len(word))]
        )
        found = extract(
            word, near.decode().split(), scorer=OSA.distance, score_cutoff=1, limit=None
        )
        return [one for one in {one: 0 for one, _, _ in found} if _is_likely_edit(word, one)]


def _edges(word: str) -> tuple[str, str]:
    """One edit leaves a long word's opening or its ending whole, so few need comparing."""
    return word[:3], f"{word[0]} {word[-2:]}"


def _buckets_of(word: str, length: int) -> list[int]:
    return [crc32(edge.encode(), length) % _BUCKETS for edge in _edges(word)]


def _is_likely_edit(word: str, target: str) -> bool:
    if set(_edges(word)).isdisjoint(_edges(target)):  # they share a bucket only by chance
        return False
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
