"""Other tools' offsets, as code points."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from aetagger.errors import InputError

Fragments = Sequence[tuple[int, int]]
Conversion = Callable[[int], int]
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def written(start: str | None, end: str | None) -> tuple[int, int]:
    """Read the offsets in two XML attributes."""
    if not re.fullmatch(r"\d{1,9} \d{1,9}", pair := f"{start} {end}"):
        raise InputError("a span's offsets are missing or are not numbers")
    first, last = map(int, pair.split())
    return first, last


def from_utf16(text: str) -> Conversion:
    """Convert from Java and JavaScript, to which an emoji is two characters."""
    places = [match.start() + count for count, match in enumerate(_ASTRAL.finditer(text))]
    return lambda offset: offset - bisect_left(places, offset)


def to_utf16(text: str) -> Conversion:
    """Convert to Java's offsets."""
    places = [match.start() for match in _ASTRAL.finditer(text)]
    return lambda offset: offset + bisect_left(places, offset)


def converted(fragments: Fragments, convert: Conversion) -> Fragments:
    """Return the fragments with both ends converted."""
    return [(convert(start), convert(end)) for start, end in fragments]


def fitting(
    text: str, mentions: Iterable[tuple[Fragments, str | None]], *, java: bool = False
) -> Conversion:
    """Return the way of counting under which every mention covers the words that it quotes.

    Tools differ over emoji, CRLF and the byte-order mark, and few say which way they count.
    """
    # They also differ over what stands between the parts of a discontinuous mention's quote.
    quoted = [
        (*parts[0], _words(quote))
        for parts, quote in mentions
        if quote and len(parts) == 1 and parts[0][0] != parts[0][1]
    ]
    breaks = [match.start() - count for count, match in enumerate(re.finditer("\r\n", text))]
    conversions: list[Conversion] = [
        *((from_utf16(text), int) if java else (int, from_utf16(text))),
        lambda offset: offset + bisect_left(breaks, offset),
        lambda offset: max(offset - 1, 0),
    ]
    misfits = []
    for convert in conversions:
        for start, end, words in quoted:
            if _words(text[convert(start) : convert(end)]) != words:
                misfits.append(f"{start}-{end}")
                break
        else:
            return convert
    raise InputError(f"the span {misfits[0]} does not hold its quoted words; was the text edited?")


def _words(quote: str) -> list[str]:
    """Label Studio spells a line break with a backslash."""
    return (re.sub(r"\\[nrt]", " ", quote) if "\\" in quote else quote).split()
