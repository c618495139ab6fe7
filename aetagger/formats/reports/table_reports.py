"""The reports in a table. Its header shows if it is an ordinary one, or VAERS, WONDER or MAUDE."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from aetagger.document import MAX_NARRATIVE_LENGTH, Document
from aetagger.errors import InputError
from aetagger.formats.io.ids import id_text, is_placeholder
from aetagger.formats.io.narratives import joined_narrative, mark_missing_narrative
from aetagger.formats.io.source import BLOCK, Source
from aetagger.formats.reports import maude, vaers, wonder
from aetagger.formats.reports.row_store import row_store
from aetagger.formats.tables import delimited, headers, parquet, xlsx
from aetagger.formats.tables.columns import Columns
from aetagger.formats.tables.separators import find_layout
from aetagger.formats.tables.table import InputTable

FILE_SETS = (vaers.FILES, maude.FILES)
_OUR_ENTITY_ROWS = ["id", "start", "end", "label", "text", "score"]
_TOTALS = ("total", "totals", "subtotal", "grandtotal", "sum")
_SPANS_AS_JSON = re.compile(r'\[\s*(\{.*"start|\[\s*\d+,\s*\d+,)')


def read_delimited(source: Source) -> Iterator[Document]:
    """Yield the reports of a CSV file or one of its relatives."""
    if not source.head.strip() and len(source.stream.peek()) < BLOCK:
        return
    layout = find_layout(source.head, headers.fit_of(source.options.text_column))
    header = layout.header
    if layout.header_index is None:
        source.require_text()
        if source.head[:10].lower().startswith(("primaryid$", "isr$")):
            raise source.error("FAERS quarterly files hold no narratives, only coded fields")
        raise source.error(headers.no_such_column(header, source.options.text_column))
    if maude.is_as_published(layout) and not source.head.startswith('"'):
        rows = maude.text_rows(source, layout)
    else:
        lines = source.lines()
        lines = wonder.without_notes(lines) if wonder.recognises(header) else lines
        rows = delimited.read_cells(source, layout, lines)
    yield from _reports(InputTable(source, "a table", header, rows, layout.body))


def read_workbook(source: Source) -> Iterator[Document]:
    """Yield the reports of the sheets that hold narratives."""
    for table in xlsx.read(source, headers.fit_of(source.options.text_column)):
        yield from _reports(table)


def read_parquet(source: Source) -> Iterator[Document]:
    """Yield the reports of a Parquet file."""
    for table in parquet.read(source):
        yield from _reports(table)


def _reports(table: InputTable) -> Iterator[Document]:
    source, header = table.source, table.header
    columns = _columns(table)
    id_name = "" if columns.id is None else headers.plain(header[columns.id])
    if wonder.recognises(header) and id_name.startswith("vaersid"):
        source.say(f"read as a CDC WONDER export; {columns.describe()}")
        return _grouped(table, columns, wonder.fields)
    if maude.is_text_table(header) and id_name == "mdrreportkey":
        source.say(f"read as MAUDE texts; {columns.describe()}")
        return maude.FILES.join(_grouped(table, columns, lambda rows: {}), source)
    source.say(f"read as {table.kind}; {columns.describe()}")
    if any(_SPANS_AS_JSON.match(cell) for row in table.sample for cell in row):
        source.options.losses["columns of annotations, which are read only from JSON"] += 1
    documents = _one_per_row(table, columns)
    if "vaersid" in map(headers.plain, header) and id_name != "vaersid":
        source.say("its IDs are not VAERS_ID, so no file of coded fields is joined")
    return vaers.FILES.join(documents, source) if id_name == "vaersid" else documents


def _columns(table: InputTable) -> Columns:
    options = table.source.options
    try:
        if not options.text_column and table.header[:6] == _OUR_ENTITY_ROWS:
            raise InputError("this is a table of entities that aetagger wrote, with no narratives")
        fit = max(map(headers.narrative_fit, table.header), default=headers.Fit.NONE)
        if not options.text_column and wonder.recognises(table.header) and fit <= headers.Fit.VAGUE:
            raise InputError(
                "this CDC WONDER export holds no narratives; group it by VAERS ID, and choose the "
                "measure Adverse Event Description"
            )
        columns = Columns(table.header, options, table.sample)
        if columns.text in table.nested:
            raise InputError(
                f"the column {table.header[columns.text]!r} holds lists or records, not text; "
                "join each into one string, or choose another column with --text-column"
            )
        return columns
    except InputError as error:
        raise table.source.error(error) from None


def _one_per_row(table: InputTable, columns: Columns) -> Iterator[Document]:
    source = table.source
    for count, (place, cells) in enumerate(table.rows, 1):
        document = columns.document(cells)
        if not document.id:
            document.id = f"{source.id}:{count}"
        if not document.text and headers.plain(document.id) in _TOTALS:
            source.options.losses["rows of totals or notes"] += 1
        elif len(document.text) <= MAX_NARRATIVE_LENGTH or source.accepts(document, place):
            yield mark_missing_narrative(document)


def _grouped(
    table: InputTable,
    columns: Columns,
    fields: Callable[[Sequence[dict[str, str]]], dict[str, Any]],
) -> Iterator[Document]:
    """Yield one report for all the rows that share an ID, wherever they are in the table."""
    source, names = table.source, list(map(headers.plain, table.header))

    def keyed_rows() -> Iterator[tuple[str, Any]]:
        for count, (place, cells) in enumerate(table.rows, 1):
            id = id_text(cells[columns.id or 0])
            if (not id or headers.plain(id) in _TOTALS) and not cells[columns.text].strip():
                source.options.losses["rows of totals or notes"] += 1
            else:
                yield f"\n{count}" if is_placeholder(id) else id, (count, place, cells)

    with row_store(source) as store:
        store.add(keyed_rows())
        for group in store.groups():
            count, place, first = group[0]
            rows = [cells for _, _, cells in group]
            document = columns.document(first)
            document.id = document.id or f"{source.id}:{count}"
            document.text = joined_narrative(cells[columns.text] for cells in rows)
            document.meta.update(fields([dict(zip(names, row, strict=False)) for row in rows]))
            if source.accepts(document, place):
                yield mark_missing_narrative(document)
