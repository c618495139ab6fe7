"""Writes a summary in the format that a file's suffix names."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from aetagger.errors import InputError
from aetagger.files import PathLike, check_writable, format_by_suffix
from aetagger.formats.io.characters import printable
from aetagger.formats.io.source import SkippedCounts
from aetagger.formats.tables.entity_rows import FieldValue, write_csv_rows
from aetagger.formats.tables.xlsx_writing import write_sheets
from aetagger.formats.views.result_tables import render_tables
from aetagger.formats.writing import new_file
from aetagger.summary.case_store import temporary_space
from aetagger.summary.reading_layout import readable_tables
from aetagger.summary.tables import SIGNAL_RULE, TABLES, SummaryTables

SUFFIXES = {
    "terminal": [".txt", ".text", ".out", ".log"],
    "markdown": [".md", ".markdown", ".txt"],
    "csv": [".csv", ".txt"],
    "xlsx": [".xlsx"],
    "png": [".png"],
    "svg": [".svg"],
}
TEXT_FORMATS, PLOT_FORMATS = ("terminal", "markdown"), ("png", "svg")

_DEFINITIONS = [
    ("Drug reports", "All reports in which the drug is a suspect, with or without an event."),
    ("Serious, Fatal", "Reports that are so by their own fields or by their narrative."),
    ("Onset", "Days from the start date. With onset counts the reports that gave one."),
    ("Other reports", "The reports without this drug, against which PRR, ROR and IC are taken."),
    ("lower, upper", "Bounds of the 95% interval. IC025 is the lower bound of the IC."),
    ("Signals", SIGNAL_RULE),
    ("Gaps", "Mentions that the report's coded fields lack. They are leads to read."),
    ("Reports", "Filter this sheet by drug and event to see the reports behind a count."),
]


def summary_format(path: PathLike, chosen: str | None, table: str | None) -> str:
    """Return the format to write, or refuse the output before any report is read."""
    format = format_by_suffix(path, SUFFIXES, chosen)
    if table not in (None, *TABLES):
        raise InputError(f"there is no table {table!r}; choose from {', '.join(TABLES)}")
    if format in PLOT_FORMATS and table not in (None, "signals"):
        raise InputError(f"a plot shows the signals, not the table {table}")
    check_writable(path)
    return format


def write_summary(
    summary: SummaryTables, path: PathLike, format: str, table: str | None
) -> SkippedCounts:
    """Write one table, or all that the format holds. Return counts of what it could not hold."""
    losses: SkippedCounts = Counter()
    with new_file(path) as file, temporary_space():
        if format in TEXT_FORMATS:
            tables = [TABLES[table](summary).whole()] if table else readable_tables(summary)
            file.write(f"{render_tables(tables, format)}\n".encode())
        elif format == "csv":
            _, header, rows, _ = TABLES[table or "events"](summary)
            write_csv_rows(header, printable_rows(rows, losses), file)
        elif format == "xlsx":
            _write_workbook(summary, [table] if table else TABLES, file, losses)
        else:
            from aetagger.summary.forest_plot import plot_signals

            plot_signals(summary, file, format)
    return +losses


def printable_rows(
    rows: Iterable[Sequence[FieldValue]], losses: SkippedCounts
) -> Iterator[list[FieldValue]]:
    """Replace the control characters, which a workbook cannot hold and a terminal would obey."""
    for row in rows:
        yield [printable(cell, losses) if isinstance(cell, str) else cell for cell in row]


def _write_workbook(
    summary: SummaryTables, names: Iterable[str], file: BinaryIO, losses: SkippedCounts
) -> None:
    tables = {name.replace("-", " ").capitalize(): TABLES[name](summary) for name in names}
    sheets = [(name, one.header, printable_rows(one.rows, losses)) for name, one in tables.items()]
    notes = [("This summary", summary.note), *_DEFINITIONS]
    write_sheets([*sheets, ("Notes", ["About", "Note"], notes)], file, losses)
