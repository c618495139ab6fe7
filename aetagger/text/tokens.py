"""Cuts text into runs of letters, numbers and single marks, keeping offsets.

Tokens are small on purpose: `aspirin81mg` and `rash/fever` hold several mentions, and a span
can only start or end between tokens.
"""

import sys
import unicodedata

import numpy as np
from numpy.typing import NDArray

from aetagger.kernels import Bytes, Ints, kernel

CodePoints = NDArray[np.uint32]

# What stands between a token and the one before it.
GLUED, SPACED, NEW_LINE, NEW_PARAGRAPH = range(4)

# Kinds of character.
SPACE, LINE_BREAK, MARK, DIGIT, LOWER, UPPER = range(6)


def _kind(character: str) -> int:
    if character in "\n\r\v\f\x85\u2028\u2029":
        return LINE_BREAK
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
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    if not text.isascii():
        for code in set(codes[codes > 127].tolist()):
            KINDS[code] = _kind(chr(code))
    return codes


@kernel
def find_tokens(codes: CodePoints, kinds: Bytes) -> tuple[Ints, Ints, Bytes]:
    """Return each token's start, end and gap. The text must end with two spaces."""
    starts = np.empty(len(codes), np.int32)
    ends = np.empty(len(codes), np.int32)
    gaps = np.empty(len(codes), np.uint8)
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
            if not (codes[start] == 13 and codes[position] == 10):
                gap = NEW_PARAGRAPH if gap >= NEW_LINE else NEW_LINE
            continue
        if kind == DIGIT:
            while kinds[codes[position]] == DIGIT or (
                codes[position] in (44, 46) and kinds[codes[position + 1]] == DIGIT
            ):
                position += 1
        elif kind != MARK:
            while True:
                run_start = position
                while kinds[codes[position]] == LOWER:
                    position += 1
                if kinds[codes[position]] != UPPER:
                    break
                # "feverRash" is two words; "DTaP" and "FluMist" are one.
                small_letters = position - run_start + (run_start == start + 1 and kind == LOWER)
                if small_letters >= 4 and kinds[codes[position + 1]] == LOWER:
                    break
                position += 1
        starts[count], ends[count], gaps[count] = start, position, gap
        count += 1
        gap = GLUED
    return starts[:count].copy(), ends[:count].copy(), gaps[:count].copy()


@kernel
def intern_tokens(codes: CodePoints, starts: Ints, ends: Ints) -> tuple[Ints, CodePoints]:
    """Number the distinct slices. Return each slice's number, and the distinct ones joined by NUL.

    No slice may hold a NUL, which is true of tokens.
    """
    mask = 15
    while mask < 2 * len(starts):
        mask = 2 * mask + 1
    slots = np.zeros(mask + 1, np.int32)  # a slice's number plus one
    numbers = np.empty(len(starts), np.int32)
    joined = np.empty(len(codes) + len(starts), np.uint32)
    bounds = np.empty(len(starts) + 1, np.int32)
    bounds[0] = count = 0
    for index in range(len(starts)):
        piece = codes[starts[index] : ends[index]]
        digest = 0
        for code in piece:
            digest = (digest + code) * 0x2545F4914F6CDD1D
        slot = (digest >> 32) & mask
        while slots[slot]:
            known = bounds[slots[slot] - 1]
            same = 0
            if bounds[slots[slot]] - known == len(piece) + 1:
                while same < len(piece) and joined[known + same] == piece[same]:
                    same += 1
            if same == len(piece):
                break
            slot = (slot + 1) & mask
        if not slots[slot]:
            for offset in range(len(piece)):
                joined[bounds[count] + offset] = piece[offset]
            joined[bounds[count] + len(piece)] = 0
            bounds[count + 1] = bounds[count] + len(piece) + 1
            count += 1
            slots[slot] = count
        numbers[index] = slots[slot] - 1
    return numbers, joined[: bounds[count]]


_PLAIN_MARKS = str.maketrans("‘’´`“”‐‑–—μ", "''''\"\"----µ")


def fold(word: str) -> str:
    """Return the lower-case form without accents or typographic marks: `Barré` gives `barre`."""
    if word.isascii():
        return word.lower()
    parts = unicodedata.normalize("NFD", word.lower().translate(_PLAIN_MARKS))
    return "".join(part for part in parts if not unicodedata.combining(part)) or word
