"""Replaces the characters that a format cannot hold, one for one, so that offsets stay true."""

import re
from collections import Counter

from aetagger.formats.io.source import SkippedCounts

_SURROGATES = re.compile("[\ud800-\udfff]")
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def encodable(text: str, losses: SkippedCounts) -> str:
    """Return text that UTF-8 can hold."""
    return _replaced(_SURROGATES, text, losses)


def printable(text: str, losses: SkippedCounts) -> str:
    """Return text that XML can hold and that does nothing to a terminal."""
    return text if text.isprintable() else _replaced(_UNPRINTABLE, text, losses)


def one_word(label: str, losses: SkippedCounts) -> str:
    """Return a label for a format whose fields are parted by spaces."""
    word = re.sub(r"\s", "_", label)
    if word != label:
        losses["spaces in labels"] += 1
    return word


def _replaced(pattern: re.Pattern[str], text: str, losses: SkippedCounts) -> str:
    text, count = pattern.subn("\ufffd", text)
    if count:
        losses["control characters and lone surrogates"] += count
    return text


def inert(text: str) -> str:
    """Return text that cannot move the cursor or reorder a line."""
    return _DIRECTION_MARKS.sub("\ufffd", printable(re.sub("\r\n?", "\n", text), Counter()))
