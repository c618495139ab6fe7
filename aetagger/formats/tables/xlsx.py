"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any, BinaryIO

from aetagger.document import Document
from aetagger.formats.io.source import SkippedCounts, Source, open_archive
from aetagger.formats.tables import columns
from aetagger.formats.tables.entity_rows import Cell, tabulate

MAX_SHEET_ROWS = 1_048_576
_MAX_CELL_LENGTH = 32_767


def read(source: Source) -> Iterator[Document]:
    """Yield the reports of every sheet that has a narrative column."""
    open_archive(source.stream, source.name)
    names = columns.narrative_names(source.options)
    sheets = [(sheet.title, _rows(source, sheet)) for sheet in _open(source).worksheets]
    unread = []
    for title, rows in sheets:
        head = list(islice(rows, columns.HEADER_SEARCH_ROWS))
        index = columns.find_header(head, names)
        if index is None:
            unread.append(max(head, key=columns.width, default=[]))
            continue
        if titles := sum(map(any, head[:index])):
            source.options.losses["title rows above a header"] += titles
        header = head[index]
        body = (
            (f"sheet {title!r}, row {number}", cells + [""] * (len(header) - len(cells)))
            for number, cells in enumerate(chain(head[index + 1 :], rows), index + 2)
            if columns.width(cells) and cells != header
        )
        id = source.id if len(sheets) == 1 else f"{source.id}:{title}"
        yield from columns.read_rows(replace(source, id=id), header, body)
    if len(unread) == len(sheets):
        header = max(unread, key=columns.width, default=[])
        raise source.error(columns.no_such_column(header, source.options.text_column))
    if skipped := sum(map(any, unread)):
        source.options.losses["sheets without a narrative column"] += skipped


def write(documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts) -> None:
    """Write one row per entity, going on in a new sheet when one is full."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def as_text(value: Cell) -> Any:
        if not isinstance(value, str):
            return value
        if len(value) > _MAX_CELL_LENGTH:
            losses["ends of texts too long for a cell"] += 1
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # never a formula or an error code
        return cell

    fields, rows = tabulate(documents, losses)
    workbook = Workbook(write_only=True)
    first = list(islice(rows, 1))
    while first or not workbook.worksheets:
        sheet = workbook.create_sheet("entities")
        sheet.freeze_panes = "A2"
        try:
            sheet.append(list(map(as_text, fields)))
            for row in chain(first, islice(rows, MAX_SHEET_ROWS - 2)):
                sheet.append(list(map(as_text, row)))
        finally:
            sheet.close()
        first = list(islice(rows, 1))
    workbook.save(file)


def _open(source: Source, *, computed: bool = False) -> Any:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            workbook = load_workbook(source.stream, read_only=True, data_only=computed)
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise source.error("not a readable .xlsx workbook") from error
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some writers declare too few rows
    return workbook


def _rows(source: Source, sheet: Any) -> Iterator[list[str]]:
    """A formula gives its result. One that was never computed is text that began with `=`."""
    computed = None
    try:
        for number, row in enumerate(sheet.iter_rows()):
            if any(cell.data_type == "f" for cell in row):
                computed = computed or enumerate(_open(source, computed=True)[sheet.title].rows)
                results = next(cells for index, cells in computed if index == number)
                row = [
                    cell if result.value is None and result.data_type == "n" else result
                    for cell, result in zip(row, results, strict=True)
                ]
            yield list(map(_text, row))
    except Exception as error:
        raise source.error(f"the sheet {sheet.title!r} is damaged") from error


def _text(cell: Any) -> str:
    if isinstance(cell.value, str):
        # Excel stores a carriage return as _x000D_.
        return re.sub(r"_x(00[01][0-9A-F])_", lambda match: chr(int(match[1], 16)), cell.value)
    text = columns.cell_text(cell.value)
    # An ID's leading zeros may exist only in the number's format.
    padded = text.isdecimal() and re.fullmatch("0+", cell.number_format)
    return text.zfill(len(cell.number_format)) if padded else text
