"""Plain text: one report in a file, or one on each line."""

from collections.abc import Iterator

from aetagger.document import Document
from aetagger.formats.io.narratives import mark_missing_narrative
from aetagger.formats.io.source import Source


def read(source: Source) -> Iterator[Document]:
    """Yield the whole text as one report."""
    source.say("read as one narrative")
    document = Document(source.text(), id=source.id, meta={"no_id": True})
    if source.accepts(document):
        yield mark_missing_narrative(document)


def read_lines(source: Source) -> Iterator[Document]:
    """Yield a report for each line, empty ones included."""
    for number, line in enumerate(source.lines(), 1):
        document = Document(line.rstrip("\r\n"), id=f"{source.id}:{number}")
        if source.accepts(document, number):
            yield mark_missing_narrative(document)
