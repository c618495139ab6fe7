"""A table below its header, whichever kind of file held it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from aetagger.formats.io.source import Source
from aetagger.formats.tables.headers import width

# A row's place in its file (a number is a line) and its cells.
PlacedRow = tuple[int | str, list[str]]

# A title may be a sentence, but it speaks of the file and not of a patient.
_ABOUT_THE_FILE = re.compile(
    r"\b(export|extract|generat|print|download|confidential|quer[yi]|listing|filter|copyright"
    r"|disclaimer|database|spreadsheet|sheet\b|table\b|file\b|data\b|reports\b|cases\b|rows?\b"
    r"|narratives\b|internal use)",
    re.IGNORECASE,
)


class InputTable(NamedTuple):
    """Each row is at least as long as the header. `sample` repeats the first rows."""

    source: Source
    kind: str
    header: Sequence[str]
    rows: Iterable[PlacedRow]
    sample: Sequence[Sequence[str]] = ()
    nested: Sequence[int] = ()  # the columns that hold lists or records


def is_prose(row: Sequence[str], *, unfinished: bool = False) -> bool:
    """Say whether a row above a header reads like part of a narrative, and not like a title.

    With `unfinished`, a few words count even without a full stop.
    """
    text = " ".join(row).strip()
    words = len(text.split())
    is_sentence = words >= 10 or (words >= 3 and (unfinished or text.endswith((".", "!", "?"))))
    return words >= 60 or (is_sentence and not _ABOUT_THE_FILE.search(text))


def pass_over_titles(source: Source, above: Iterable[PlacedRow], header: Sequence[str]) -> None:
    """Count the title rows above a header, and report any row there that may be a report."""
    for place, row in above:
        is_record = width(row) >= width(header) > 1 and re.fullmatch(r"\S*\d\S*", row[0])
        if is_record or is_prose(row):
            source.reject("this row is above the header, and is not a title", place)
        elif width(row):
            source.options.losses["title rows above a header"] += 1
