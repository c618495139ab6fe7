"""Our own JSON records, plain JSON tables, and the way in for other tools' JSON."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import Any, BinaryIO, Literal

import msgspec

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.corpora import doccano, label_studio
from aetagger.formats.datasets import phee
from aetagger.formats.io import json_values
from aetagger.formats.io.narratives import mark_missing_narrative
from aetagger.formats.io.source import SkippedCounts, Source
from aetagger.formats.reports import openfda
from aetagger.formats.tables.columns import Columns, cell_text
from aetagger.labels import Meaning

_OPTIONAL_FIELDS = ("meta", "group", "annotated_labels", "times", "relations", "facts", "terms")


class _Meta(msgspec.Struct):
    """The keys of `meta` that later steps rely on, to check their types."""

    start_date: str | None = None
    received_date: str | None = None
    onset_date: str | None = None
    date_order: Literal["month_first", "day_first"] | None = None
    onset_days: int | None = None
    coded_drugs: list[str] = []
    vaccine_types: list[str] = []
    coded_events: list[str] = []
    follow_up: int | None = None
    no_narrative: bool = False
    label_scheme: dict[str, Meaning] = {}
    columns: dict[str, Any] = {}


def read(source: Source, *, one_per_line: bool = True) -> Iterator[Document]:
    """Yield a document for each record, whichever tool wrote it."""
    columns_for = lru_cache(maxsize=64)(partial(Columns, options=source.options))
    records = json_values.read_records(source, one_per_line=one_per_line)
    for count, (line, record) in enumerate(records, 1):
        try:
            document = _parse(record, source, columns_for, f"{source.id}:{count}")
        except (ValueError, msgspec.ValidationError) as error:
            source.reject(error, line)
        else:
            if document is not None and source.accepts(document, line):
                yield document


def write(documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts) -> None:
    """Write a line for each document. Nothing is lost."""
    json_values.write_lines(map(to_record, documents), file)


def write_array(documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts) -> None:
    """Write the same records as one JSON array."""
    json_values.write_array(map(to_record, documents), file)


def to_record(document: Document) -> dict[str, Any]:
    """Return the ID, the text, the entities and whichever other fields are not empty."""
    record = {"id": document.id, "text": document.text, "entities": document.entities}
    for name in _OPTIONAL_FIELDS:
        # No annotated labels is not the same as all of them.
        if (value := getattr(document, name)) or (name == "annotated_labels" and value == []):
            record[name] = value
    return record


def _parse(
    record: Any, source: Source, columns_for: Callable[[tuple[str, ...]], Columns], default_id: str
) -> Document | None:
    if not isinstance(record, dict):
        raise InputError("expected a JSON object")
    for tool in (phee, openfda, label_studio, doccano):
        if tool.recognises(record):
            document: Document | None = tool.parse(record, source.options)
            if document is not None:
                document.id = document.id or default_id
            return document
    columns, cells = columns_for(tuple(record)), list(record.values())
    text = cells[columns.text]
    if not isinstance(text, str) and cell_text(text):
        raise InputError("the narrative is not a string")
    row = columns.document(cells, default_id)
    fields = {
        name: record[name]
        for name in ("entities", *_OPTIONAL_FIELDS)
        if record.get(name) is not None
    }
    if "group" in fields:
        fields["group"] = cell_text(fields["group"])
    document = msgspec.convert({**fields, "text": row.text, "id": row.id}, Document, strict=False)
    if document.meta:
        msgspec.convert(document.meta, _Meta)
    document.meta.update(row.meta)
    for given, entity in zip(fields.get("entities", ()), document.entities, strict=True):
        if given.get("text") and given["text"] != entity.text and entity.end <= len(row.text):
            raise InputError(
                f"the span {entity.start}-{entity.end} does not hold its entity's text"
            )
    return document if "entities" in fields else mark_missing_narrative(document)
