"""Highlighted text for a terminal, in which nothing from a narrative can act as a command."""

import io
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable

import click

from aetagger import highlight
from aetagger.document import Document, Entity
from aetagger.formats.io.characters import printable

_COLOURS = ("red", "yellow", "green", "cyan", "blue", "magenta")  # in order of hue
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def show(documents: Iterable[Document]) -> None:
    """Print each report under its ID. Labels are spelled out, so colour is not needed."""
    colour = False if os.environ.get("NO_COLOR") else None
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal speaks UTF-8
    for document in documents:
        click.echo(
            f"{click.style(inert(document.id), bold=True)}\n{_body(document)}\n", color=colour
        )


def inert(text: str) -> str:
    """Return text that cannot move the cursor or reorder a line."""
    return _DIRECTION_MARKS.sub("\ufffd", printable(re.sub("\r\n?", "\n", text), Counter()))


def _body(document: Document) -> str:
    if document.meta.get("no_narrative"):
        return click.style("(no narrative)", dim=True)
    pieces = []
    for segment in highlight.segments(document.text, document.entities):
        covering = [document.entities[index] for index in segment.covering[:1]]
        pieces.append(_mention(covering[0], segment.text) if covering else inert(segment.text))
    lines = highlight.case_lines(document.entities, document.facts, document.terms)
    notes = [click.style(inert(line), dim=True) for line in lines]
    return "\n".join(["".join(pieces).rstrip(), *notes])


def _mention(entity: Entity, words: str) -> str:
    colour = _COLOURS[round(highlight.hue(entity.label) / 60) % len(_COLOURS)]
    caption = click.style(f"({inert(highlight.caption(entity))})", fg=colour)
    return click.style(f"[{inert(words)}]", fg=colour, bold=True) + caption
