"""Our own JSON records, and plain JSON tables."""

from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

import msgspec

from aetagger.document import DateOrder, Document
from aetagger.errors import InputError
from aetagger.formats.io import json_values
from aetagger.formats.io.narratives import mark_missing_narrative
from aetagger.formats.io.source import Options, SkippedCounts
from aetagger.formats.tables.columns import Columns, cell_text
from aetagger.labels import Meaning

# Without entities, a record's `facts` and `terms` are another program's.
_REPORT_FIELDS = ("meta", "group", "annotated_labels", "times", "relations")
_OPTIONAL_FIELDS = (*_REPORT_FIELDS, "facts", "terms")
_OTHER_TOOLS_SPANS = frozenset(("annotations", "denotations", "ents", "ner", "ner_tags", "spans"))


class _Meta(msgspec.Struct):
    """The keys of `meta` that later steps rely on, to check their types."""

    start_date: str | None = None
    received_date: str | None = None
    onset_date: str | None = None
    date_order: DateOrder | None = None
    onset_days: int | None = None
    coded_drugs: list[str] = []
    vaccine_types: list[str] = []
    coded_events: list[str] = []
    follow_up: int | None = None
    no_narrative: bool = False
    label_scheme: dict[str, Meaning] = {}
    columns: dict[str, Any] = {}


def write(documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts) -> None:
    """Write a line for each document. Nothing is lost."""
    json_values.write_lines(map(to_record, documents), file)


def encode_lines(documents: Iterable[Document]) -> bytes:
    """Return what `write` would write. One join is faster than a buffer that keeps growing."""
    return b"\n".join([*map(json_values.encode, map(to_record, documents)), b""])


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


def find_columns(keys: Sequence[str], options: Options) -> Columns:
    """Return where records with these keys keep their fields."""
    if "entities" in keys:  # our own `terms` are no column of coded events
        keys = ["" if key == "terms" else key for key in keys]
    return Columns(keys, options)


def parse(record: dict[str, Any], columns: Columns, losses: SkippedCounts) -> Document:
    """Return the document in a record. Its ID may be empty."""
    cells = list(record.values())
    text = cells[columns.text]
    if not isinstance(text, str) and cell_text(text):
        raise InputError("the narrative is not a string")
    row = columns.document_of_values(cells)
    entities = record.get("entities")
    if entities is None and not _OTHER_TOOLS_SPANS.isdisjoint(record):
        entities = _other_tools_spans(record, losses)
    names = _REPORT_FIELDS if entities is None else _OPTIONAL_FIELDS
    fields = {name: record[name] for name in names if record.get(name) is not None}
    if entities is None and not fields:
        return mark_missing_narrative(row)
    if "group" in fields:
        fields["group"] = cell_text(fields["group"])
    fields.update(text=row.text, id=row.id, entities=[] if entities is None else entities)
    document = msgspec.convert(fields, Document, strict=False)
    if document.meta:
        msgspec.convert(document.meta, _Meta)
    document.meta.update(row.meta)
    for given, entity in zip(entities or (), document.entities, strict=True):
        if given.get("text") and given["text"] != entity.text and entity.end <= len(row.text):
            raise InputError(
                f"the span {entity.start}-{entity.end} does not hold its entity's text"
            )
    return mark_missing_narrative(document) if entities is None else document


def _other_tools_spans(record: dict[str, Any], losses: SkippedCounts) -> list[Any] | None:
    """Prodigy's `spans` and spaCy's `ents` have our three keys. Any others are counted."""
    found = None
    for key in sorted(_OTHER_TOOLS_SPANS):
        if isinstance(spans := record.get(key), list) and spans:
            fit = all(isinstance(s, dict) and s.keys() >= {"start", "end", "label"} for s in spans)
            if fit and found is None and record.get("answer", "accept") == "accept":
                found = [{name: span[name] for name in ("start", "end", "label")} for span in spans]
            else:
                losses[f"annotations under the key {key!r}"] += len(spans)
    return found
