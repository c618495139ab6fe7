"""Cuts text into runs of letters, numbers and single marks, keeping offsets.

Tokens are small on purpose: `aspirin81mg` and `rash/fever` hold several mentions, and a span
can only start or end between tokens.
"""

import re
import sys
import unicodedata

import numpy as np
from numpy.typing import NDArray

from aetagger.kernels import Bytes, Ints, kernel, wide
from aetagger.text.plain import SOFT_HYPHEN, CodePoints, plain_letters, regular_codes

# What stands between a token and the one before it.
GLUED, SPACED, NEW_LINE, NEW_PARAGRAPH = range(4)

# Kinds of character. A silent one belongs to the token before it, and is no part of its word.
SPACE, LINE_BREAK, SILENT, MARK, DIGIT, LOWER, UPPER = range(7)

_POINT, _COMMA, _RETURN, _LINE_FEED = map(ord, ".,\r\n")
# A point starts a number after a space or one of these. After anything else it is a full stop.
_BEFORE_NUMBER = tuple(map(ord, "([/-–~=<>:@"))
_LEADING_POINT = re.compile(r"\.(?<![^\0]\.)(?=\d)")


def _kind(character: str) -> int:
    if character in "\n\r\v\f\x85\u2028\u2029":
        return LINE_BREAK
    if character == SOFT_HYPHEN:
        return SILENT
    category = unicodedata.category(character)
    if character.isspace() or category in ("Cc", "Cf"):
        return SPACE
    if category == "Nd":
        return DIGIT
    if category[0] in "LM":
        return UPPER if character.isupper() else LOWER
    return MARK


# Entries beyond ASCII are filled as they are met: classifying all of Unicode takes a second.
KINDS: Bytes = np.zeros(sys.maxunicode + 1, np.uint8)
KINDS[:128] = [_kind(chr(code)) for code in range(128)]


def code_points(text: str) -> CodePoints:
    """Return the text as numbers, and make sure that KINDS covers them."""
    codes = regular_codes(text)
    for code in set(codes[codes > 127].tolist()):
        KINDS[code] = _kind(chr(code))
    return codes


def find_tokens(codes: CodePoints) -> tuple[Ints, Ints, Bytes]:
    """Return each token's start, end and gap. The text must end with two spaces."""
    edges, gaps = np.empty((2, len(codes)), np.int32), np.empty(len(codes), np.uint8)
    count = _cut(codes, KINDS, edges[0], edges[1], gaps)
    return edges[0, :count].copy(), edges[1, :count].copy(), gaps[:count].copy()


@kernel
def _cut(codes: CodePoints, kinds: Bytes, starts: Ints, ends: Ints, gaps: Bytes) -> int:
    count = position = 0
    gap = NEW_PARAGRAPH
    while position < len(codes):
        start = position
        kind = kinds[codes[start]]
        position += 1
        if kind == SPACE:
            gap = max(gap, SPACED)
            continue
        if kind == LINE_BREAK:
            if not (codes[start] == _RETURN and codes[position] == _LINE_FEED):
                gap = NEW_PARAGRAPH if gap >= NEW_LINE else NEW_LINE
            continue
        if kind == SILENT:
            continue
        if codes[start] == _POINT and kinds[codes[position]] == DIGIT:
            kind = DIGIT if gap != GLUED or codes[start - 1] in _BEFORE_NUMBER else MARK
        if kind == DIGIT:
            while kinds[codes[position]] == DIGIT or (
                (codes[position] == _COMMA or codes[position] == _POINT)
                and kinds[codes[position + 1]] == DIGIT
            ):
                position += 1
        elif kind != MARK:
            while True:
                run_start = position
                while kinds[codes[position]] == LOWER:
                    position += 1
                if kinds[codes[position]] == SILENT:
                    position += 1
                    continue
                if kinds[codes[position]] != UPPER:
                    break
                # "feverRash" is two words; "DTaP" and "FluMist" are one.
                small_letters = position - run_start + (run_start == start + 1 and kind == LOWER)
                if small_letters >= 4 and kinds[codes[position + 1]] == LOWER:
                    break
                position += 1
        while kinds[codes[position]] == SILENT:
            position += 1
        starts[count], ends[count], gaps[count] = start, position, gap
        count += 1
        gap = GLUED
    return count


def intern_tokens(codes: CodePoints, starts: Ints, ends: Ints) -> tuple[Ints, CodePoints]:
    """Return each token's id, and the distinct tokens joined by NUL, which none of them holds."""
    slots = np.zeros(1 << (len(starts) * 5 // 4).bit_length(), np.uint32)
    ids, bounds = np.empty(len(starts), np.int32), np.empty(len(starts) + 1, np.uint32)
    joined = np.empty(len(codes) + len(starts), np.uint32)
    return ids, joined[: _intern(codes, starts, ends, slots, bounds, ids, joined)]


@kernel
def _intern(
    codes: CodePoints,
    starts: Ints,
    ends: Ints,
    slots: NDArray[np.uint32],
    bounds: NDArray[np.uint32],
    ids: Ints,
    joined: CodePoints,
) -> int:
    """Return the length of `joined`. `slots` is a hash table of each token's id plus one."""
    mask = len(slots) - 1
    bounds[0] = count = 0
    # Unsigned indexes spare the check for negative ones.
    for token in range(len(starts)):
        start, length = np.uint64(starts[token]), np.uint64(ends[token] - starts[token])
        digest = 0
        for offset in range(length):
            digest = (digest + codes[start + offset]) * 0x2545F4914F6CDD1D
        slot = np.uint64((digest >> 32) & mask)
        while slots[slot]:
            known = bounds[slots[slot] - np.uint32(1)]
            if bounds[slots[slot]] - known == length + np.uint64(1):
                for offset in range(length):
                    if joined[known + offset] != codes[start + offset]:
                        break
                else:
                    break
            slot = np.uint64((np.int64(slot) + 1) & mask)
        if not slots[slot]:
            for offset in range(length):
                joined[bounds[count] + offset] = codes[start + offset]
            joined[bounds[count] + length] = 0
            bounds[count + 1] = bounds[count] + length + np.uint64(1)
            count += 1
            slots[slot] = count
        ids[token] = slots[slot] - 1
    return wide(bounds[count])


def plain_words(distinct: CodePoints) -> str:
    """Decode what `intern_tokens` joined, with plain letters, and with `.5` written as `0.5`."""
    joined = distinct.tobytes().decode("utf-32-le", "surrogatepass")
    return _LEADING_POINT.sub("0.", plain_letters(joined))


_PLAIN_MARKS = str.maketrans("‘’´`“”‐‑–—μ", "''''\"\"----µ")


def fold(word: str) -> str:
    """Return the lower-case form without accents or typographic marks: `Barré` gives `barre`."""
    if word.isascii():
        return word.lower()
    parts = unicodedata.normalize("NFD", plain_letters(word).lower().translate(_PLAIN_MARKS))
    return "".join(part for part in parts if not unicodedata.combining(part)) or word
