"""Finds the terms that a mention may be coded as, and the features by which they are ranked.

A candidate is a term whose words all stand in the mention, so it is never the narrower of the two.
"""

from typing import NamedTuple

import numpy as np

from aetagger.cases.coding.phrases import (
    CLASS_MASK,
    CORRECTED,
    HASH_SHIFT,
    KEY_MASK,
    MOST_WORDS,
    Phrases,
)
from aetagger.cases.coding.term_index import FILTER_BITS, KEY_BITS, KIND_BITS, UNLISTED
from aetagger.cases.coding.word_rules import AMBIGUOUS_WORD, FORM, SALT, TECHNICAL, WORD_CLASSES
from aetagger.kernels import Bytes, Flags, Ints, Longs, inner_kernel, kernel, wide

_Table = tuple[Longs, Ints, Ints, Bytes]  # an index's keys, numbers, key_starts and key_filter

MOST_CANDIDATES = 4

# Where a word of the mention stands, seen from the words that the term keeps. "beside_ambiguous"
# is any place, when the term is only a word such as "cold" or "vaccine".
PLACES = ("kept", "earlier", "just_before", "between", "just_after", "later", "beside_ambiguous")
_KEPT, _EARLIER, _JUST_BEFORE, _BETWEEN, _JUST_AFTER, _LATER, _BESIDE_AMBIGUOUS = range(len(PLACES))
_FLAGS = ("none", "bias", "corrected", "implied_word", "inside_longer_term", "has_rival")
_NONE, _BIAS, _CORRECTED, _IMPLIED, _INSIDE, _RIVAL = range(len(_FLAGS))
FEATURES = (*_FLAGS, *(f"{place} {name}" for place in PLACES for name in WORD_CLASSES))
_FLAG_COUNT, _CLASS_COUNT = len(_FLAGS), len(WORD_CLASSES)
_ABSENT = -3


class Candidates(NamedTuple):
    """Arrays with a row for each mention and a column for each of its candidates.

    Attributes:
        numbers: the concept's number, which is negative where there is no candidate.
        features: along a third axis, indexes into FEATURES, padded with 0.
        is_exact: for each mention, whether it is a term as it stands. That is its one candidate.
    """

    numbers: Ints
    features: Bytes
    is_exact: Flags


def find_candidates(table: _Table, phrases: Phrases, kinds: Ints, implied: Longs) -> Candidates:
    """Search the terms of each phrase's kind.

    A term may add a word whose hash is in its kind's row of `implied`, which is padded with 0.
    """
    shape = len(phrases.keys), MOST_CANDIDATES
    found = Candidates(
        np.full(shape, _ABSENT, np.int32),
        np.zeros((*shape, _FLAG_COUNT + MOST_WORDS), np.uint8),
        np.zeros(shape[0], np.bool_),
    )
    sums, masks = np.zeros(1 << MOST_WORDS, np.int64), np.empty(MOST_CANDIDATES, np.int64)
    _search(table, kinds, implied, *phrases, *found, sums, masks)
    return found


@inner_kernel
def _may_be_key(key_filter: Bytes, total: int) -> bool:
    bit = total & ((1 << FILTER_BITS) - 1)
    return bool(key_filter[bit >> 3] >> (bit & 7) & 1)


@inner_kernel
def _look_up(table: _Table, kind: int, total: int) -> int:
    keys, numbers, key_starts, key_filter = table
    if not _may_be_key(key_filter, total):
        return _ABSENT
    key = (total & KEY_MASK) << KIND_BITS | kind
    leading = (key >> (KEY_BITS - 32)) * (len(key_starts) - 1) >> 32
    for place in range(key_starts[leading], key_starts[leading + 1]):
        if keys[place] == key:
            return numbers[place]  # type: ignore[no-any-return]
    return _ABSENT


@kernel
def _search(
    table: _Table,
    kinds: Ints,
    implied: Longs,
    codes: Longs,
    bounds: Longs,
    keys: Longs,
    numbers: Ints,
    features: Bytes,
    is_exact: Flags,
    sums: Longs,
    masks: Longs,
) -> None:
    """A subset of a mention's words is a bit mask. Only the largest that match are candidates."""
    key_filter = table[3]
    for row in range(len(keys)):
        kind = wide(kinds[row])
        number, corrected = _look_up(table, kind, keys[row]), 0
        for at in range(bounds[row], bounds[row + 1]):
            corrected |= codes[at] & CORRECTED
        if number != _ABSENT and number != UNLISTED and not corrected:
            numbers[row, 0], is_exact[row] = number, True
            continue
        words = codes[bounds[row] : bounds[row + 1]]
        if len(words) > MOST_WORDS:
            continue
        for place in range(len(words)):
            for mask in range(1 << place):
                sums[mask | 1 << place] = sums[mask] + (words[place] >> HASH_SHIFT)
        count, unlisted, whole = 0, 0, (1 << len(words)) - 1
        for mask in range(whole, 0, -1):
            if mask < whole and not _may_be_key(key_filter, sums[mask]):
                continue
            is_covered = count == MOST_CANDIDATES
            for larger in range(count):
                is_covered |= mask & masks[larger] == mask
            if is_covered:
                continue
            plain = number = _look_up(table, kind, sums[mask])
            if mask == whole and number == _ABSENT and _has_technical_word(words):
                for extra in implied[kind]:
                    number = max(number, _look_up(table, kind, sums[mask] + extra))
            if number == UNLISTED:
                unlisted = unlisted or mask
            elif number != _ABSENT:
                masks[count], numbers[row, count] = mask, number
                _describe(words, mask, features[row, count])
                features[row, count, _IMPLIED] = _IMPLIED * (plain == _ABSENT)
                features[row, count, _INSIDE] = _INSIDE * (mask & unlisted == mask)
                count += 1
        for one in range(count):
            for other in range(count):
                if numbers[row, other] != numbers[row, one] and masks[other] & masks[one]:
                    features[row, one, _RIVAL] = _RIVAL


@inner_kernel
def _has_technical_word(words: Longs) -> bool:
    found = False
    for code in words:
        found |= code & CLASS_MASK == TECHNICAL
    return found


@inner_kernel
def _describe(words: Longs, mask: int, features: Bytes) -> None:
    first, last, is_ambiguous = len(words), 0, True
    for at in range(len(words)):
        if mask >> at & 1:
            first, last = min(first, at), at
            is_ambiguous &= words[at] & CLASS_MASK in (AMBIGUOUS_WORD, SALT, FORM)
            if words[at] & CORRECTED:
                features[_CORRECTED] = _CORRECTED
    features[_BIAS] = _BIAS
    for at in range(len(words)):
        if mask >> at & 1:
            place = _KEPT
        elif is_ambiguous:
            place = _BESIDE_AMBIGUOUS
        elif at < first:
            place = _JUST_BEFORE if at == first - 1 else _EARLIER
        elif at > last:
            place = _JUST_AFTER if at == last + 1 else _LATER
        else:
            place = _BETWEEN
        features[_FLAG_COUNT + at] = _FLAG_COUNT + place * _CLASS_COUNT + (words[at] & CLASS_MASK)
