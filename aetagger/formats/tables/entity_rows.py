"""Lays documents out as a table with one row per entity, and writes that as CSV or TSV."""

import codecs
import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import BinaryIO

from aetagger.document import Document
from aetagger.formats.io.characters import printable
from aetagger.formats.io.source import SkippedCounts
from aetagger.formats.tables.columns import cell_text

FieldValue = str | int | float | bool | None

_FIELDS: dict[str, type] = {
    "id": str,
    "start": int,
    "end": int,
    "label": str,
    "text": str,
    "score": float,
    "assertion": str,
    "concept_id": str,
    "concept_name": str,
    "vocabulary": str,
    "preferred_term": str,
    "organ_class": str,
    "onset_days": int,
    "drug": str,
    "follow_up": int,
    "no_narrative": bool,
    "role": str,
    "facts": str,
    "report_facts": str,
    "report_terms": str,
}
_CONCEPT_FIELDS = ("id", "name", "vocabulary", "preferred_term", "organ_class")
_NO_ENTITY = [None] * (list(_FIELDS).index("follow_up") - 1)


def tabulate(
    documents: Iterable[Document], losses: SkippedCounts
) -> tuple[dict[str, type], Iterator[list[FieldValue]]]:
    """Return the columns with their types, and the rows. A report with no entity keeps a row."""
    documents = iter(documents)
    first = list(islice(documents, 1))
    carried = [name for document in first for name in document.meta.get("columns", ())]
    fields = dict(_FIELDS)
    for name in carried:
        name = printable(name, losses)
        while name in fields:
            name = f"source_{name}"
        fields[name] = str
    rows = (row for document in chain(first, documents) for row in _rows(document, carried, losses))
    return fields, rows


def write_csv(
    documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts, *, separator: str = ","
) -> None:
    """Write one row per entity."""
    write_csv_rows(*tabulate(documents, losses), file, separator=separator)


def write_csv_rows(
    fields: Iterable[str],
    rows: Iterable[Sequence[FieldValue]],
    file: BinaryIO,
    separator: str = ",",
) -> None:
    """Write a header and its rows in UTF-8."""
    writer = csv.writer(codecs.getwriter("utf-8")(file), delimiter=separator)
    writer.writerow(map(inert_cell, fields))
    writer.writerows(map(inert_cell, row) for row in rows)


def inert_cell(cell: FieldValue) -> FieldValue:
    """Put an apostrophe before text that a spreadsheet would run."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell


def _rows(
    document: Document, carried: list[str], losses: SkippedCounts
) -> Iterator[list[FieldValue]]:
    meta, values = document.meta, document.meta.get("columns", {})
    if extra := values.keys() - carried:
        losses["carried columns that the first report lacks"] += len(extra)
    drugs, facts = defaultdict(list), defaultdict(list)
    for relation in document.relations:
        drugs[relation.tail].append(document.entities[relation.head].text)
    for fact in document.facts:
        facts[fact.entity].append(f"{fact.type}={cell_text(fact.value)}")
    status = [meta.get("follow_up"), meta.get("no_narrative")]
    report = [
        _listed(dict.fromkeys(facts[None])),
        _listed(term.name for term in document.terms),
        *(cell_text(values.get(name)) for name in carried),
    ]
    rows: list[list[FieldValue]] = [
        [
            *(entity.start, entity.end, entity.label, entity.text, entity.score, entity.assertion),
            *(getattr(entity.concept, name, None) for name in _CONCEPT_FIELDS),
            *(entity.onset_days, _listed(drugs[index]), *status),
            *(entity.role, _listed(dict.fromkeys(facts[index]))),
        ]
        for index, entity in enumerate(document.entities)
    ]
    for cells in rows or [[*_NO_ENTITY, *status, None, None]]:
        row = [document.id, *cells, *report]
        yield [printable(cell, losses) if isinstance(cell, str) else cell for cell in row]


def _listed(items: Iterable[str]) -> str | None:
    return " | ".join(items) or None
