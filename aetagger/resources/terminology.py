"""The embedded terminology, as compiled for matching by `resources/terminology.py`."""

from functools import cache
from typing import NamedTuple

from aetagger.kernels import Bytes, Flags
from aetagger.prepared import prepared
from aetagger.resources.arrays import read_arrays, unpack_lines
from aetagger.text.phrases import PhraseMatcher

TERMINOLOGY_FILE = "terminology.npz"


class Terminology(NamedTuple):
    """The matcher's values are senses: a concept, written either in words or as an acronym.

    Sense i has the semantic type `types[type_numbers[i]]`, such as "T047" or "T047/nervous".
    """

    matcher: PhraseMatcher
    types: list[str]
    type_numbers: Bytes
    is_acronym: Flags


@prepared
def embedded_terminology() -> Terminology:
    """Load the terminology, once."""
    words, edges, values, types, type_numbers, is_acronym = read_arrays(
        TERMINOLOGY_FILE, "words", "edges", "values", "types", "type_numbers", "is_acronym"
    )
    matcher = PhraseMatcher(unpack_lines(words), edges, values)
    return Terminology(matcher, unpack_lines(types), type_numbers, is_acronym)


@cache
def sense_concept_ids() -> list[str]:
    """Return the concept ID of each sense."""
    return unpack_lines(*read_arrays(TERMINOLOGY_FILE, "concept_ids"))
