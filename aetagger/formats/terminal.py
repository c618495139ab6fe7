"""Highlighted text for a terminal, in which nothing from a narrative can act as a command."""

import io
import os
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterable

import click

from aetagger.document import Document, Entity
from aetagger.formats.characters import printable

_COLOURS = ("red", "green", "blue", "magenta", "cyan", "yellow")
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
    pieces, position = [], 0
    for entity in document.entities:
        pieces += [inert(document.text[position : entity.start]), _mention(entity)]
        position = entity.end
    return "".join([*pieces, inert(document.text[position:])]).rstrip()


def _mention(entity: Entity) -> str:
    note = entity.label
    if entity.assertion not in (None, "present"):
        note += f", {entity.assertion}"
    colour = _COLOURS[zlib.crc32(entity.label.encode(errors="replace")) % len(_COLOURS)]
    words = click.style(f"[{inert(entity.text)}]", fg=colour, bold=True)
    return words + click.style(f"({inert(note)})", fg=colour)
