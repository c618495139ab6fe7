"""Reduces the spellings, inflections and derivations of a word to one form."""

import tomllib
from functools import cache
from typing import NamedTuple

from aetagger.resources.loader import resource_path

VARIANTS_FILE = "word_variants.toml"

_SHORTEST_ROOT = 4
_SPELLINGS = (("ae", "e"), ("oe", "e"), ("ph", "f"), ("our", "or"), ("leuc", "leuk"))
# General-purpose stemmers leave "anaemic" apart from "anemia", and join "ileum" to "ileus".
_ENDINGS = {
    **dict.fromkeys(("e", "ed", "ing", "y", "ie", "ia", "ic", "icity", "ion", "ive", "ness"), ""),
    "otic": "osis",
    "ised": "iz",
    "isation": "izat",
}
_ENDINGS_BY_LETTER = {
    ending[-1]: sorted((one for one in _ENDINGS if one[-1] == ending[-1]), key=len, reverse=True)
    for ending in _ENDINGS
}


class Variants(NamedTuple):
    """The lists of `word_variants.toml`, as roots."""

    ignored: frozenset[str]
    degree: frozenset[str]
    detail: frozenset[str]
    ordering: frozenset[str]
    same: dict[str, str]


def stem(word: str) -> str:
    """Return the form that a lower-case word shares with its variants.

    >>> stem("haemorrhages") == stem("hemorrhagic") == stem("bleeding")
    True
    """
    root = _root(word)
    return variants().same.get(root, root)


@cache
def variants() -> Variants:
    """Load the word lists, once."""
    lists = tomllib.loads(resource_path(VARIANTS_FILE).read_text(encoding="utf-8"))
    same = {_root(w): _root(head) for head, words in lists["same"].items() for w in words.split()}
    ignored, degree, detail, ordering = (
        frozenset(same.get(root, root) for root in map(_root, lists[name].split()))
        for name in Variants._fields[:-1]
    )
    return Variants(ignored, degree, detail, ordering, same)


def _root(word: str) -> str:
    if len(word) >= _SHORTEST_ROOT and word[-1] == "s" and word[-2] not in "isu":
        word = word[:-1]
    if len(word) <= _SHORTEST_ROOT:
        return word
    for british, american in _SPELLINGS:
        if british in word:
            word = word.replace(british, american)
    for ending in _ENDINGS_BY_LETTER.get(word[-1], ()):
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_ROOT:
            return word.removesuffix(ending) + _ENDINGS[ending]
    return word
