"""The notation that data files use for phrases: `{a|b}` is a choice, and `{|a}` is optional."""

import re
from collections.abc import Iterable, Mapping
from itertools import product
from math import prod

from aetagger.text.phrases import PhraseMatcher

_CHOICE = re.compile(r"\{([^{}]*)\}")


def spell_out(pattern: str) -> list[str]:
    """Return every phrase of a pattern, in lower case.

    >>> spell_out("{|past} {history|hx}")
    ['history', 'hx', 'past history', 'past hx']
    """
    return [" ".join("".join(parts).lower().split()) for parts in product(*_choices(pattern))]


def phrase_count(pattern: str) -> int:
    """Return how many phrases a pattern has, without spelling them out."""
    return prod(map(len, _choices(pattern)))


def compile_patterns(patterns: Mapping[int, Iterable[str]]) -> PhraseMatcher:
    """Return a matcher whose values are the keys of `patterns`. An earlier key wins a phrase."""
    rows = [
        (phrase, value)
        for value, own in patterns.items()
        for pattern in own
        for phrase in spell_out(pattern)
    ]
    return PhraseMatcher.of([phrase for phrase, _ in rows], [value for _, value in rows])


def _choices(pattern: str) -> list[list[str]]:
    return [part.split("|") for part in _CHOICE.split(pattern)]
