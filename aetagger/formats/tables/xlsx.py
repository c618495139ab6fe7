"""Reads Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from aetagger.formats.io.archives import open_archive
from aetagger.formats.io.source import Source
from aetagger.formats.tables import headers
from aetagger.formats.tables.columns import cell_text
from aetagger.formats.tables.table import InputTable, pass_over_titles

# Excel stores a carriage return as _x000D_, and an underscore that would start a code as _x005F_.
_CODED_CHARACTER = re.compile("_x(00[01][0-9A-F]|005F)_")


class _Sheet(NamedTuple):
    title: str
    first_rows: list[list[str]]
    other_rows: Iterator[list[str]]
    header_index: int | None

    @property
    def header(self) -> list[str]:
        if self.header_index is None:
            return max(self.first_rows, key=headers.width, default=[])
        return self.first_rows[self.header_index]


def read(source: Source, fit: headers.FitOf) -> Iterator[InputTable]:
    """Yield the sheets whose header fits best, and name the others as passed over."""
    sheets = []
    for title, rows in read_sheets(source):
        first = list(islice(rows, headers.HEADER_SEARCH_ROWS))
        sheets.append(_Sheet(title, first, rows, headers.find_header(first, fit)))
    chosen = _sheets_of_reports(source, sheets, fit)
    for sheet in sheets:
        if sheet.title in chosen:
            id = source.id if len(sheets) == 1 else f"{source.id}:{sheet.title}"
            yield _table(replace(source, id=id), sheet)
        elif any(map(any, sheet.first_rows)):
            source.options.losses[f"sheets that hold no narratives ({sheet.title!r})"] += 1


def read_sheets(source: Source) -> list[tuple[str, Iterator[list[str]]]]:
    """Return the title and the rows of each sheet."""
    open_archive(source.stream, source.name)
    return [(sheet.title, _rows(source, sheet)) for sheet in _open(source).worksheets]


def _sheets_of_reports(source: Source, sheets: list[_Sheet], fit: headers.FitOf) -> set[str]:
    """A data dictionary or a list of drugs also has descriptions, but a poorer header."""
    headed = [sheet for sheet in sheets if sheet.header_index is not None]
    if not headed:
        header = max((sheet.header for sheet in sheets), key=headers.width, default=[])
        raise source.error(headers.no_such_column(header, source.options.text_column))
    ranks = [(max(map(fit, sheet.header)), headers.has_id(sheet.header)) for sheet in headed]
    best = max(ranks)
    chosen = [sheet for sheet, rank in zip(headed, ranks, strict=True) if rank == best]
    if best[0] == headers.Fit.VAGUE:
        if len({frozenset(map(headers.plain, sheet.header)) - {""} for sheet in chosen}) > 1:
            titles = " or ".join(repr(sheet.title) for sheet in chosen)
            raise source.error(
                f"cannot tell whether the narratives are in the sheet {titles}; name their column "
                "with --text-column"
            )
        return {sheet.title for sheet in chosen}
    # Also read any sheet with a column that only a narrative would have, unlike "Text".
    named = (sheet for sheet in headed if any(_is_narrative(name, fit) for name in sheet.header))
    return {sheet.title for sheet in (*chosen, *named)}


def _is_narrative(name: str, fit: headers.FitOf) -> bool:
    is_clear = headers.narrative_fit(name) > headers.Fit.VAGUE and headers.plain(name) != "text"
    return is_clear and bool(fit(name))


def _table(source: Source, sheet: _Sheet) -> InputTable:
    header, index = sheet.header, sheet.header_index or 0
    placed = (
        (f"sheet {sheet.title!r}, row {number}", cells + [""] * (len(header) - len(cells)))
        for number, cells in enumerate(chain(sheet.first_rows, sheet.other_rows), 1)
    )
    pass_over_titles(source, list(islice(placed, index + 1))[:-1], header)
    body = (row for row in placed if headers.width(row[1]) and row[1] != header)
    sample = [row + [""] * len(header) for row in sheet.first_rows[index + 1 :] if any(row)]
    return InputTable(source, "a workbook", header, body, sample)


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
        return _CODED_CHARACTER.sub(lambda match: chr(int(match[1], 16)), cell.value)
    text = cell_text(cell.value)
    # An ID's leading zeros may exist only in the number's format.
    padded = text.isdecimal() and re.fullmatch("0+", cell.number_format)
    return text.zfill(len(cell.number_format)) if padded else text
