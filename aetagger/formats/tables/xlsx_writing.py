"""Writes Excel workbooks, a row at a time.

The XML goes straight into the archive. That takes a tenth of the time of a library's cell
objects, and puts no narrative in a temporary file.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import chain, count, islice
from math import isfinite
from typing import IO, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from aetagger.document import Document
from aetagger.formats.io.source import SkippedCounts
from aetagger.formats.tables import xlsx_parts
from aetagger.formats.tables.entity_rows import FieldValue, tabulate

MAX_SHEET_ROWS = 1_048_576
# A larger member needs the ZIP64 extension, which not every spreadsheet program opens.
MAX_SHEET_BYTES = 2_000_000_000
_MAX_CELL_LENGTH = 32_767
_ROWS_AT_ONCE = 200
_NARROWEST, _WIDEST = 8, 60
# Excel reads _x000D_ as a character's code, unless the first underscore is itself coded.
_STARTS_CODE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")

_Row = Sequence[FieldValue]


def write(documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts) -> None:
    """Write one row per entity."""
    write_sheets([("entities", *tabulate(documents, losses))], file, losses)


def write_sheets(
    sheets: Iterable[tuple[str, Iterable[str], Iterable[_Row]]],
    file: BinaryIO,
    losses: SkippedCounts,
) -> None:
    """Write each title, header and rows as a sheet, going on in a new sheet when one is full.

    The text must be `printable`.
    """
    written: list[tuple[str, str]] = []
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=2) as archive:
        for title, names, all_rows in sheets:
            header, rows = list(names), iter(all_rows)
            first = list(islice(rows, 1))
            for number in count():
                with archive.open(xlsx_parts.sheet_path(len(written) + 1), "w") as sheet:
                    last_cell = _fill(sheet, header, chain(first, rows), losses)
                written.append((f"{title}{number or ''}", last_cell))
                if not (first := list(islice(rows, 1))):
                    break
        for path, content in xlsx_parts.around_sheets(written).items():
            archive.writestr(path, content)


def _fill(sheet: IO[bytes], header: list[str], rows: Iterator[_Row], losses: SkippedCounts) -> str:
    """Write as many rows as fit in a sheet, and return the name of its last cell."""
    rows = islice(rows, MAX_SHEET_ROWS - 1)
    block = list(islice(rows, _ROWS_AT_ONCE))
    letters = list(map(_column_letters, range(len(header))))
    sheet.write(xlsx_parts.sheet_start(map(_width, zip(header, *block, strict=True))).encode())
    sheet.write(_row(header, 1, letters, losses, xlsx_parts.BOLD).encode())
    number, size = 1, 0
    while block:
        lines = (_row(row, place, letters, losses) for place, row in enumerate(block, number + 1))
        size += sheet.write("".join(lines).encode())
        number += len(block)
        block = list(islice(rows, _ROWS_AT_ONCE)) if size < MAX_SHEET_BYTES else []
    last_cell = f"${letters[-1]}${number}"
    sheet.write(xlsx_parts.sheet_end(last_cell).encode())
    return last_cell


def _row(row: _Row, number: int, letters: list[str], losses: SkippedCounts, style: str = "") -> str:
    line = str(number)
    cells = [f'<row r="{line}">']
    for column, value in zip(letters, row, strict=True):
        if value is None or value == "":
            continue
        if isinstance(value, str):  # as an inline string, never a formula or an error code
            if len(value) > _MAX_CELL_LENGTH:
                losses["ends of texts too long for a cell"] += 1
            text = escape(value[:_MAX_CELL_LENGTH], quote=False).replace("\r", "&#13;")
            if "_x" in text:
                text = _STARTS_CODE.sub("_x005F_", text)
            space = "" if text == text.strip() else ' xml:space="preserve"'
            cells.append(
                f'<c r="{column}{line}"{style} t="inlineStr"><is><t{space}>{text}</t></is></c>'
            )
        elif isinstance(value, bool):
            cells.append(f'<c r="{column}{line}" t="b"><v>{value:d}</v></c>')
        elif isfinite(value):
            cells.append(f'<c r="{column}{line}"{_number_style(value)}><v>{value}</v></c>')
    cells.append("</row>")
    return "".join(cells)


def _number_style(value: float) -> str:
    if value == round(value, 4):
        return ""
    return xlsx_parts.THREE_DECIMALS if abs(value) >= 0.001 else xlsx_parts.SCIENTIFIC


def _width(column: _Row) -> int:
    longest = max(len(value) for value in column if isinstance(value, str))
    return min(max(_NARROWEST, longest + 3), _WIDEST)


def _column_letters(index: int) -> str:
    """Return A for 0, Z for 25 and AA for 26."""
    before, last = divmod(index, 26)
    return (_column_letters(before - 1) if before else "") + chr(ord("A") + last)
