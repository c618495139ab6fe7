"""Cuts a text at its mentions, for every view that highlights them, and draws it for notebooks."""

import html
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

# Labels that mean much the same in different models share a hue.
_HUES = {
    **dict.fromkeys(("Medication", "Vaccine"), 215),
    **dict.fromkeys(("Dosage", "Lab", "investigation"), 185),
    **dict.fromkeys(("Route", "Age"), 255),
    **dict.fromkeys(("Frequency", "Status", "social_circumstance"), 290),
    **dict.fromkeys(("Duration", "Time", "temporal_expression"), 75),
    **dict.fromkeys(("Indication", "other_AE"), 25),
    **dict.fromkeys(("AE", "nervous_AE"), 355),
    **dict.fromkeys(("OSSD", "History"), 48),
    **dict.fromkeys(("Treatment", "procedure"), 140),
}


class Mention(Protocol):
    """The part of an entity that a view needs."""

    start: int
    end: int
    label: str

    @property
    def assertion(self) -> str | None: ...


class Segment(NamedTuple):
    """Text with no mention's edge inside it, and indexes of mentions, the shortest first."""

    text: str
    covering: list[int]
    ending: list[int]


def segments(text: str, mentions: Sequence[Mention]) -> Iterator[Segment]:
    """Yield the whole text in pieces. Mentions may overlap and come in any order."""
    starting = defaultdict(list)
    for index, mention in enumerate(mentions):
        starting[mention.start].append(index)
    covering: list[int] = []
    edges = {0, len(text), *starting, *(mention.end for mention in mentions)}
    for start, end in pairwise(sorted(edges)):
        covering = [index for index in covering + starting[start] if mentions[index].end > start]
        covering.sort(key=lambda index: mentions[index].end - mentions[index].start)
        ending = [index for index in covering if mentions[index].end == end]
        yield Segment(text[start:end], covering, ending)


def caption(mention: Mention) -> str:
    """Return the words that follow a mention, so that its colour is never needed."""
    if mention.assertion in (None, "present"):
        return mention.label
    return f"{mention.label}, {mention.assertion}"


def hue(label: str) -> int:
    """Return a label's place on the colour wheel, which is the same in every report."""
    return _HUES.get(label, zlib.crc32(label.encode(errors="replace")) % 360)


def to_html(text: str, mentions: Sequence[Mention], *, title: str = "") -> str:
    """Return a fragment that needs no script or style sheet."""
    pieces = [f"<b><bdi>{_escaped(title)}</bdi></b><br>"] if title else []
    for segment in segments(text, mentions):
        words = f"<bdi>{_escaped(segment.text)}</bdi>"
        if segment.covering:
            style = _colours(mentions[segment.covering[0]].label)
            if len(segment.covering) > 1:
                style += ";text-decoration:underline double"
            words = f'<mark style="{style}">{words}</mark>'
        pieces += [words, *(_tag(mentions[index]) for index in segment.ending)]
    if not text.strip():
        pieces.append("<i>No narrative</i>")
    # The classes stop notebooks from typesetting whatever lies between two dollar signs.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap;line-height:2">'
        f"{''.join(pieces)}</div>"
    )


def _tag(mention: Mention) -> str:
    style = f"{_colours(mention.label)};font-size:.7em;font-weight:bold;margin-left:1px"
    return f'<bdi style="{style}">{_escaped(caption(mention))}</bdi>'


def _colours(label: str) -> str:
    return f"background:hsl({hue(label)},85%,88%);color:#1b2330;padding:.15em .25em"


def _escaped(text: str) -> str:
    # A notebook is saved as UTF-8, which cannot hold a lone surrogate.
    return html.escape(text).encode(errors="xmlcharrefreplace").decode()
