"""doccano's JSON Lines exports, with or without relations. It counts offsets as JavaScript does."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import msgspec
from msgspec import Struct

from aetagger.document import Document
from aetagger.formats.corpora.annotations import Annotations
from aetagger.formats.io import json_values, offsets
from aetagger.formats.io.source import Options, SkippedCounts
from aetagger.formats.tables.columns import columns_of

_SPAN_KEYS = ("entities", "label", "labels")
_EXPORT = re.compile(r'\{"(doc_)?id": ?\d+,.*"(labels?|entities)": ?\[')


class _Span(Struct):
    start_offset: int
    end_offset: int
    label: str
    id: int | None = None


class _Relation(Struct):
    from_id: int
    to_id: int
    type: str
    id: int | None = None


def recognises(record: dict[str, Any]) -> bool:
    """Say whether a JSON object lists its spans as doccano does."""
    if "label" in record and isinstance(record.get("data"), str):
        return True
    first = _spans(record)[:1]
    return any(
        isinstance(span, list) or (isinstance(span, dict) and "start_offset" in span)
        for span in first
    )


def is_export(head: str) -> bool:
    """Say whether a file starts like one that doccano exports for a member of a project."""
    return bool(_EXPORT.match(head))


def one_per_example(documents: Iterable[Document], losses: SkippedCounts) -> Iterator[Document]:
    """Each member's file holds every example, labelled or not. Keep the first that has labels."""
    kept: dict[tuple[str, str], Document] = {}
    for document in documents:
        first = kept.setdefault((document.id, document.text), document)
        if first is document:
            continue
        if first.entities and document.entities:
            losses["other annotations of the same task"] += 1
        else:
            losses["unlabelled copies of texts in other members' files"] += 1
            kept[document.id, document.text] = first if first.entities else document
    return iter(kept.values())


def parse(record: dict[str, Any], options: Options) -> Document:
    """Return the example. Some versions call the text `data`."""
    header = ["text" if key == "data" and "text" not in record else key for key in record]
    row = columns_of(header, options).document_of_values(list(record.values()))
    found = Annotations(row.text, options.losses)
    convert = offsets.from_utf16(row.text)
    for item in msgspec.convert(_spans(record), list[_Span | tuple[int, int, str]], strict=False):
        span = item if isinstance(item, _Span) else _Span(*item)
        found.add(
            span.label, [(convert(span.start_offset), convert(span.end_offset))], name=span.id
        )
    for link in msgspec.convert(record.get("relations", []), list[_Relation], strict=False):
        found.link(link.type, link.from_id, link.to_id)
    document = found.document(row.id)
    document.meta = row.meta
    return document


def write(documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts) -> None:
    """Write the form with relations. doccano numbers examples itself, so ours is `report_id`."""
    json_values.write_lines(map(_example, documents), file)


def _spans(record: dict[str, Any]) -> list[Any]:
    return next((record[key] for key in _SPAN_KEYS if isinstance(record.get(key), list)), [])


def _example(document: Document) -> dict[str, Any]:
    convert = offsets.to_utf16(document.text)
    entities, links = enumerate(document.entities), enumerate(document.relations)
    return {
        "report_id": document.id,
        "text": document.text,
        "entities": [
            _Span(convert(entity.start), convert(entity.end), entity.label, id)
            for id, entity in entities
        ],
        "relations": [_Relation(link.head, link.tail, link.type, id) for id, link in links],
    }
