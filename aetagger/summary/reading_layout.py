"""Lays a summary out for people to read: narrow tables, with intervals beside their values."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from textwrap import shorten
from typing import Any

from aetagger.formats.views.result_tables import Cell, Table
from aetagger.summary.tables import StreamedTable, SummaryTables

Row = dict[str, Any]

_LONGEST_WORDING = 60


def with_interval(row: Row, measure: str) -> str | None:
    """Show a ratio and its bounds to three significant digits, or as whole numbers from 100."""
    if row[measure] is None:
        return None
    value, lower, upper = (
        f"{number:,.0f}" if number >= 100 else f"{number:.{1 if number >= 10 else 2}f}"
        for number in (row[measure], row[f"{measure} lower"], row[f"{measure} upper"])
    )
    return f"{value} ({lower}–{upper})"


def named_rows(table: StreamedTable) -> Iterator[Row]:
    return (dict(zip(table.header, row, strict=True)) for row in table.rows)


def onset_text(row: Row) -> str | None:
    if not row["With onset"]:
        return None
    return f"{row['Median onset (days)']:g} ({row['Onset Q1']:g}–{row['Onset Q3']:g})"


def _information_component(row: Row) -> str | None:
    return None if row["IC"] is None else f"{row['IC']:z.2f} ({row['IC025']:z.2f})"


_COMPOSED: dict[str, Callable[[Row], Cell]] = {
    "Onset, days (Q1–Q3)": onset_text,
    "PRR (95% CI)": lambda row: with_interval(row, "PRR"),
    "ROR (95% CI)": lambda row: with_interval(row, "ROR"),
    "IC (IC025)": _information_component,
    "Wording": lambda row: shorten(row["Wording"], _LONGEST_WORDING, placeholder="…"),
}
_COUNTS = ("Reports", "Serious", "Fatal")
_EVENTS = ("Event", *_COUNTS, "Onset, days (Q1–Q3)", "With onset", "ROR (95% CI)", "IC (IC025)")
_SIGNALS = ("Drug", "Event", *_COUNTS, "PRR (95% CI)", "ROR (95% CI)", "IC (IC025)")


def readable_tables(summary: SummaryTables) -> list[Table]:
    """Return a table for each drug, then the other tables that have rows, then the note."""
    stratum = [summary.stratum] if summary.stratum else []
    events = {
        key: list(rows)
        for key, rows in groupby(named_rows(summary.events()), lambda row: _heading(row, stratum))
    }
    products, tables = summary.products().whole(), []
    for row in named_rows(StreamedTable("", products.header, products.rows)):
        if rows := events.get(_heading(row, stratum)):
            tables.append(_narrowed(_title(row, stratum), rows, _EVENTS))
    signals, uncoded = summary.signals(), summary.uncoded()
    wordings = sorted(named_rows(uncoded), key=lambda row: -row["Reports"])[: summary.top]
    tables += [
        _narrowed(signals.title, named_rows(signals), [*stratum, *_SIGNALS], signals.note),
        _narrowed(uncoded.title, wordings, [*stratum, "Drug", "Wording", *_COUNTS]),
        summary.gaps().whole(),
        summary.gaps_by_report().whole(),
    ]
    products = Table(products.title, products.header, products.rows, summary.note)
    return [products, *(table for table in tables if table.rows)]


def _heading(row: Row, stratum: list[str]) -> tuple[str, ...]:
    return tuple(row[name] for name in (*stratum, "Drug", "Drug code"))


def _title(row: Row, stratum: list[str]) -> str:
    code = f" ({row['Drug code']})" if row["Drug code"] else ""
    split = "".join(f" {name}: {row[name]}." for name in stratum)
    counts = f"Reports: {row['Reports']:,}; serious: {row['Serious']:,}; fatal: {row['Fatal']:,}"
    return f"{row['Drug']}{code}.{split} {counts}"


def _narrowed(title: str, rows: Iterable[Row], header: Iterable[str], note: str = "") -> Table:
    names = list(header)
    cells = [
        [_COMPOSED[name](row) if name in _COMPOSED else row[name] for name in names] for row in rows
    ]
    return Table(title, names, cells, note)
