"""Highlighted text for a terminal, in which nothing from a narrative can act as a command."""

import io
import os
import sys
from collections.abc import Iterable, Iterator

import click

from aetagger import highlight
from aetagger.cases.coding.coder import Coder
from aetagger.document import Document, Entity
from aetagger.formats.io.characters import inert
from aetagger.formats.views.case.listing_rows import LISTED_ASSERTIONS, LISTING_COLUMNS, listing_row
from aetagger.formats.views.case.reduction import case_of

_COLOURS = ("red", "yellow", "green", "cyan", "blue", "magenta")  # in order of hue
_CASE_COLUMNS = (
    "Age",
    "Sex",
    "Suspect drugs",
    "Other drugs",
    "Lots",
    "Events",
    "Terms",
    "Seriousness",
    "Outcome",
    "Disagreements",
)
_HEADING_WIDTH = max(map(len, _CASE_COLUMNS))


def show(documents: Iterable[Document], coder: Coder | None = None) -> None:
    """Print each report's ID, narrative and case. Labels are spelled out, so colour is not needed.

    `coder` codes the reports' own fields.
    """
    colour = False if os.environ.get("NO_COLOR") else None
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal speaks UTF-8
    for document in documents:
        title = click.style(inert(document.id), bold=True)
        lines = [title, _narrative(document), *_case_lines(document, coder), ""]
        click.echo("\n".join(lines), color=colour)


def _narrative(document: Document) -> str:
    if document.meta.get("no_narrative"):
        return click.style("(no narrative)", dim=True)
    pieces = []
    for segment in highlight.segments(document.text, document.entities):
        covering = [document.entities[index] for index in segment.covering[:1]]
        pieces.append(_mention(covering[0], segment.text) if covering else inert(segment.text))
    return "".join(pieces).rstrip()


def _case_lines(document: Document, coder: Coder | None) -> Iterator[str]:
    """Yield the filled cells of the report's line listing, with a line for each drug or event."""
    case = case_of(document, assertions=LISTED_ASSERTIONS, coder=coder)
    cells = dict(zip(LISTING_COLUMNS, listing_row(case), strict=True))
    cells["Seriousness"] = cells["Seriousness"] or cells["Seriousness (field)"]
    cells["Terms"] = " | ".join(term.name for term in case.terms) or None
    for column in _CASE_COLUMNS:
        if (cell := cells[column]) is not None:
            text = f"{cell:.3g}" if isinstance(cell, float) else " ".join(str(cell).split())
            for position, item in enumerate(text.split(" | ")):
                heading = ("" if position else column).ljust(_HEADING_WIDTH)
                yield f"  {click.style(heading, dim=True)}  {inert(item)}"


def _mention(entity: Entity, words: str) -> str:
    colour = _COLOURS[round(highlight.hue(entity.label) / 60) % len(_COLOURS)]
    caption = click.style(f"({inert(highlight.caption(entity))})", fg=colour)
    return click.style(f"[{inert(words)}]", fg=colour, bold=True) + caption
