"""Writes Excel workbooks, a row at a time."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO

from aetagger.document import Document
from aetagger.formats.io.source import SkippedCounts
from aetagger.formats.tables.entity_rows import FieldValue, tabulate

MAX_SHEET_ROWS = 1_048_576
_MAX_CELL_LENGTH = 32_767
_ROWS_MEASURED = 200
_NARROWEST, _WIDEST = 8, 60

_Rows = Iterable[Sequence[FieldValue]]


def write(documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts) -> None:
    """Write one row per entity."""
    write_sheets([("entities", *tabulate(documents, losses))], file, losses)


def write_sheets(
    sheets: Iterable[tuple[str, Iterable[str], _Rows]], file: BinaryIO, losses: SkippedCounts
) -> None:
    """Write each title, header and rows as a sheet, going on in a new sheet when one is full."""
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    for title, names, all_rows in sheets:
        header, rows = list(names), iter(all_rows)
        first = list(islice(rows, 1))
        while True:
            sheet = workbook.create_sheet(title)
            try:
                _fill(sheet, header, chain(first, islice(rows, MAX_SHEET_ROWS - 2)), losses)
            finally:
                sheet.close()
            if not (first := list(islice(rows, 1))):
                break
    workbook.save(file)


def _fill(sheet: Any, header: list[str], rows: _Rows, losses: SkippedCounts) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cell_of(value: FieldValue) -> Any:
        if isinstance(value, str):
            if len(value) > _MAX_CELL_LENGTH:
                losses["ends of texts too long for a cell"] += 1
            cell = WriteOnlyCell(sheet, value)
            cell.data_type = "s"  # never a formula or an error code
        elif isinstance(value, float) and value != round(value, 4):
            cell = WriteOnlyCell(sheet, value)
            cell.number_format = "0.0##" if abs(value) >= 0.001 else "0.0E+00"
        else:
            return value
        return cell

    rows = iter(rows)
    measured = list(islice(rows, _ROWS_MEASURED))
    for number, column in enumerate(zip(header, *measured, strict=True), 1):
        lengths = (len(value) for value in column if isinstance(value, str))
        width = min(max(_NARROWEST, max(lengths) + 3), _WIDEST)
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.freeze_panes = "A2"
    names = list(map(cell_of, header))
    for name in names:
        name.font = Font(bold=True)
    sheet.append(names)
    count = 1
    for row in chain(measured, rows):
        sheet.append(list(map(cell_of, row)))
        count += 1
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{count}"
