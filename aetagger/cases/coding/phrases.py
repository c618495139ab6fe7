"""Reduces the codes of a text's words to a phrase, whose key ignores the order of words.

A word's code is the hash of its root, then a bit that says whether its spelling was corrected,
then its class. A phrase's key is the sum of its words' hashes.
"""

from typing import NamedTuple

from aetagger.cases.coding.word_rules import (
    CHANGE,
    CONJUNCTION,
    END,
    IGNORED,
    MEASURE,
    NUMBER,
    ORDERING,
    SCALE,
    SIDE,
    SPECIMEN,
    UNIT,
)
from aetagger.kernels import Bytes, Flags, Ints, Longs, index_in, inner_kernel, kernel, wide
from aetagger.text.tokens import GLUED

HASH_BITS, HASH_SHIFT = 48, 8
KEY_MASK = (1 << HASH_BITS) - 1
CORRECTED, CLASS_MASK = 1 << 7, (1 << 7) - 1
MOST_WORDS = 8  # a longer mention must match a term exactly


class Phrases(NamedTuple):
    """Text `i` has the key `keys[i]`, and the words from `codes[bounds[i]]` up to the next's."""

    codes: Longs
    bounds: Longs
    keys: Longs


@kernel
def spell_out(
    first: Ints, stop: Ints, ids: Ints, gaps: Bytes, known: Longs, codes: Longs, is_plain: Flags
) -> int:
    """Write the codes of each plain run of tokens, and END after every run. Return their number.

    A plain run is a few `known` words, spaced apart, with no conjunction to make it a list.
    """
    count = 0
    for run in range(len(first)):
        length = stop[run] - first[run]
        plain = length <= MOST_WORDS
        for place in range(length if plain else 0):
            token = first[run] + place
            codes[count + place] = code = known[ids[token]]
            plain &= (code != END) & (code & CLASS_MASK != CONJUNCTION)
            plain &= (place == 0) | (gaps[token] != GLUED)
        count += length * plain
        codes[count], is_plain[run] = END, plain
        count += 1
    return count


@kernel
def normalise(codes: Longs, pairs: Longs, merged: Longs, bounds: Longs, keys: Longs) -> None:
    """Merge the listed pairs of words, then compact each text's words in place."""
    row = start = stop = wide(bounds[0])
    for at in range(len(codes)):
        code = codes[at]
        if code == END:
            if stop - start > 1:
                _mark_measures(codes, start, stop)
            stop = _keep_distinct(codes, start, stop)
            keys[row] = _key(codes, start, stop)
            row += 1
            bounds[row] = start = stop
            continue
        if stop > start:
            pair = 2 * (codes[stop - 1] >> HASH_SHIFT) + (code >> HASH_SHIFT)
            place = index_in(pairs, pair)
            if place >= 0:
                stop, code = stop - 1, merged[place]
        codes[stop] = code
        stop += 1


@inner_kernel
def _mark_measures(codes: Longs, start: int, stop: int) -> None:
    """A number after a scale ("grade 3-4") or before a unit ("5 mg") names no type.

    It gets another hash too, so that "grade 4 thrombocytopenia" is not Thrombocytopenia 4.
    """
    for at in range(start, stop):
        if codes[at] & CLASS_MASK == NUMBER and (
            (at > start and codes[at - 1] & CLASS_MASK in (SCALE, MEASURE))
            or (at + 1 < stop and codes[at + 1] & CLASS_MASK == UNIT)
        ):
            codes[at] = (codes[at] ^ 1 << HASH_SHIFT) + MEASURE - NUMBER


@inner_kernel
def _keep_distinct(codes: Longs, start: int, stop: int) -> int:
    """Drop repeated and ignored words, and return where the rest end."""
    has_change = False
    for at in range(start, stop):
        has_change |= codes[at] & CLASS_MASK == CHANGE
    end = start
    for at in range(start, stop):
        word_class = codes[at] & CLASS_MASK
        is_kept = word_class != IGNORED and not (has_change and word_class == SPECIMEN)
        for earlier in range(start, end):
            is_kept &= codes[earlier] >> HASH_SHIFT != codes[at] >> HASH_SHIFT
        if is_kept:
            codes[end] = codes[at]
            end += 1
    return end


@inner_kernel
def _key(codes: Longs, start: int, stop: int) -> int:
    """Order counts with two numbers, two sides, or a word such as "without"."""
    total = in_order = numbers = sides = ordering = 0
    for at in range(start, stop):
        word, word_class = codes[at] >> HASH_SHIFT, codes[at] & CLASS_MASK
        total += word
        in_order = (in_order * 0x2545F4914F6CDD1D + word) & KEY_MASK
        numbers += word_class == NUMBER
        sides += word_class == SIDE
        ordering += word_class == ORDERING
    return in_order if numbers > 1 or sides > 1 or ordering > 0 else total & KEY_MASK
