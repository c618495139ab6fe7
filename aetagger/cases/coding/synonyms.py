"""Adds the embedded wordings to a user's terminology, so that "SOB" finds the user's "Dyspnoea"."""

from itertools import compress

import numpy as np

from aetagger.cases.coding.term_index import (
    AMBIGUOUS,
    KIND_BITS,
    KIND_NUMBERS,
    NARROWER,
    UNLISTED,
    Kind,
    TermIndex,
)
from aetagger.cases.coding.word_codes import WordCodes
from aetagger.kernels import Ints


def with_synonyms(own: TermIndex, embedded: TermIndex) -> TermIndex:
    """Return one index of both. The embedded concepts stay only for kinds that `own` lacks."""
    keys, numbers, literals = [own.keys], [own.numbers], {}
    for kind in Kind:
        renumbered = _renumbering(own, embedded, kind)
        is_of_kind = embedded.keys % (1 << KIND_BITS) == KIND_NUMBERS[kind]
        keys.append(embedded.keys[is_of_kind])
        numbers.append(renumbered[embedded.numbers[is_of_kind]])
        found = renumbered[list(embedded.literals[kind].values())].tolist()
        listed = zip(embedded.literals[kind], found, strict=True)
        literals[kind] = {text: number for text, number in listed if number != UNLISTED}
        if kind in own.literals:
            literals[kind] = _acronyms_not_in(own, kind, literals[kind]) | own.literals[kind]
    distinct, firsts = np.unique(np.concatenate(keys), return_index=True)
    return TermIndex(
        distinct,
        np.concatenate(numbers)[firsts],
        np.zeros(len(distinct), np.uint8),
        literals,
        np.concatenate([own.rows, embedded.rows]),
        own.lexicon,
    )


def _acronyms_not_in(own: TermIndex, kind: Kind, literals: dict[str, int]) -> dict[str, int]:
    """The user's own terms win, and an exception to an embedded key is none to theirs."""
    acronyms = [text for text in literals if not text.islower()]
    keys = WordCodes().phrases(acronyms).keys << KIND_BITS | KIND_NUMBERS[kind]
    return {text: literals[text] for text in compress(acronyms, ~np.isin(keys, own.keys))}


def _renumbering(own: TermIndex, embedded: TermIndex, kind: Kind) -> Ints:
    """Return the new number of each embedded concept, then that of AMBIGUOUS, which is -1."""
    own_count, count = len(own.row_starts) - 1, len(embedded.row_starts) - 1
    if kind not in own.literals:
        return np.append(np.arange(count) + own_count, AMBIGUOUS).astype(np.int32)
    keys, ours, theirs = np.intersect1d(own.keys, embedded.keys, True, return_indices=True)
    is_link = (keys % (1 << KIND_BITS) == KIND_NUMBERS[kind]) & (
        embedded.distances[theirs] < NARROWER
    )
    is_link &= (own.numbers[ours] >= 0) & (embedded.numbers[theirs] >= 0)
    # Of the user's terms for one embedded concept, take the nearest to that concept's name.
    order = np.argsort(embedded.distances[theirs[is_link]], kind="stable")
    concepts, nearest = np.unique(embedded.numbers[theirs[is_link][order]], return_index=True)
    renumbered = np.full(count + 1, UNLISTED, np.int32)
    renumbered[concepts] = own.numbers[ours[is_link][order][nearest]]
    return renumbered
