"""Counts tagged reports by drug and event, and lists what their coded fields lack."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import closing
from dataclasses import replace
from itertools import groupby, islice
from statistics import median
from typing import NamedTuple, get_args

from aetagger.cases.coding.coder import Coder
from aetagger.document import Assertion, Document
from aetagger.errors import InputError
from aetagger.files import PathLike
from aetagger.formats.io.characters import encodable
from aetagger.formats.terminologies import read_terminology
from aetagger.formats.views.result_tables import Cell, Table, render_tables
from aetagger.summary.findings import UNCODED, Findings

ASSERTIONS: tuple[str, ...] = get_args(Assertion)

_SCHEMA = """
    CREATE TABLE records (report, id, no_narrative);
    CREATE TABLE pairs (report, drug, drug_code, event, event_code, onset);
    CREATE TABLE compared (report, kind, name, code, held);
    CREATE VIEW gaps AS SELECT report, kind, name, code FROM compared
        GROUP BY report, kind, name, code HAVING NOT max(held);
"""
_EVENTS = """
    WITH once AS (
        SELECT drug, drug_code, event, event_code, min(onset) AS onset FROM pairs
        GROUP BY report, drug, drug_code, event, event_code
    ), totals AS (
        SELECT drug, drug_code, count(DISTINCT report) AS total FROM pairs GROUP BY drug, drug_code
    )
    SELECT drug, drug_code, total, event, event_code, count(*) AS reports, group_concat(onset)
    FROM once JOIN totals USING (drug, drug_code) GROUP BY drug, drug_code, event, event_code
    ORDER BY total DESC, drug, drug_code, reports DESC, event
"""
_GAPS = """
    SELECT kind, name, code, count(*) AS reports FROM gaps GROUP BY kind, name, code
    ORDER BY kind DESC, reports DESC, name
"""
_GAPS_BY_REPORT = """
    SELECT id, kind, name, code FROM gaps
    JOIN (SELECT report, id, min(rowid) AS place FROM records GROUP BY report) USING (report)
    ORDER BY place, kind DESC, name LIMIT ?
"""


class Summary(NamedTuple):
    """Three tables. The two of gaps are empty unless reports came with coded fields."""

    events: Table
    gaps: Table
    gaps_by_report: Table

    @property
    def tables(self) -> list[Table]:
        """A narrow table of events for each drug, for people to read, then the gaps if any."""
        header, note = self.events.header[3:], self.events.note
        drugs = [
            Table(_heading(*drug), header, [row[3:] for row in rows])
            for drug, rows in groupby(self.events.rows, key=lambda row: row[:3])
        ]
        last = replace(drugs.pop(), note=note) if drugs else self.events
        return [*drugs, last, *(table for table in self[1:] if table.rows)]

    def __str__(self) -> str:
        return render_tables(self.tables)


def _heading(drug: Cell, code: Cell, reports: Cell) -> str:
    return f"{drug}{f' ({code})' if code else ''}. Reports with an event: {reports:,}"


def summarize(
    documents: Iterable[Document],
    *,
    assertions: Collection[str] = ("present",),
    top: int | None = None,
    terminology: PathLike | Coder | None = None,
) -> Summary:
    """Summarize tagged reports in one pass. Documents with the same ID count as one report.

    Args:
        assertions: the mentions that count.
        top: the most events to list for each drug, and gaps of each kind; None lists all.
        terminology: codes the reports' own fields. Give the one that coded the mentions.
    """
    if isinstance(assertions, str) or not assertions or not set(assertions) <= set(ASSERTIONS):
        raise InputError(f"assertions must be a list of some of {', '.join(ASSERTIONS)}")
    if top is not None and top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    findings = Findings(assertions, read_terminology(terminology))
    # A nameless database spills to a temporary file, so follow-ups may come in any order.
    with closing(sqlite3.connect("")) as database:
        try:
            database.executescript(_SCHEMA)
            for position, document in enumerate(documents):
                _record(database, findings, document, position)
            return Summary(_events(database, top, assertions), *_gaps(database, top))
        except sqlite3.OperationalError as error:
            raise InputError(f"cannot count in the temporary folder: {error}") from None


def _record(
    database: sqlite3.Connection, findings: Findings, document: Document, position: int
) -> None:
    if not isinstance(document, Document):
        kind = type(document).__name__
        raise InputError(f"report {position + 1} is a {kind}, not a tagged Document")
    document.check(position)
    report = document.id or position
    id = document.id or f"#{position + 1}"
    tables: dict[str, list[tuple[Cell, ...]]] = {
        "records": [(report, id, bool(document.meta.get("no_narrative")))],
        "pairs": [(report, *drug, *event, days) for drug, event, days in findings.pairs(document)],
        "compared": [
            (report, kind, *term, held) for kind, term, held in findings.comparisons(document)
        ],
    }
    for table, rows in tables.items():
        if rows:
            statement = f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})"
            database.executemany(statement, [[*map(_storable, row)] for row in rows])


def _storable(cell: Cell) -> Cell:
    return encodable(cell, Counter()) if isinstance(cell, str) and not cell.isascii() else cell


def _events(database: sqlite3.Connection, top: int | None, assertions: Collection[str]) -> Table:
    rows = []
    for _, own in groupby(database.execute(_EVENTS), key=lambda row: row[:2]):
        for *cells, listed in islice(own, top):
            onsets = list(map(int, listed.split(","))) if listed else []
            middle = median(onsets) if onsets else None
            rows.append([*cells, _whole(middle), len(onsets)])
    records, reports, empty = database.execute(
        "SELECT count(*), count(DISTINCT report), "
        "(SELECT count(*) FROM (SELECT 1 FROM records GROUP BY report HAVING min(no_narrative))) "
        "FROM records"
    ).fetchone()
    counted, uncoded = database.execute(
        "SELECT count(*), coalesce(sum(event_code = ?), 0) "
        "FROM (SELECT DISTINCT report, event, event_code FROM pairs)",
        [UNCODED],
    ).fetchone()
    notes = [
        f"Reports: {reports:,}.",
        f"Follow-ups merged by ID: {records - reports:,}." * (records > reports),
        f"With no narrative: {empty:,}." * bool(empty),
        f"Events ({', '.join(assertions)}): {counted:,}, of which uncoded: {uncoded:,}.",
        f"At most {top} are shown for each drug." * bool(top),
    ]
    header = ["Drug", "Drug code", "Drug reports", "Event", "Event code", "Reports"]
    header += ["Median onset (days)", "With onset"]
    return Table(
        "Events that reports state for each drug", header, rows, " ".join(filter(None, notes))
    )


def _whole(days: float | None) -> int | float | None:
    return int(days) if days is not None and days == int(days) else days


def _gaps(database: sqlite3.Connection, top: int | None) -> tuple[Table, Table]:
    kinds = groupby(database.execute(_GAPS), key=lambda row: row[0])
    totals = [row for _, own in kinds for row in islice(own, top)]
    each = database.execute(_GAPS_BY_REPORT, [top or -1]).fetchall()
    [compared] = database.execute("SELECT count(DISTINCT report) FROM compared").fetchone()
    gaps, reports = database.execute("SELECT count(*), count(DISTINCT report) FROM gaps").fetchone()
    title = "In the narrative but not in the coded fields"
    note = f"Reports with coded fields: {compared:,}, of which with a gap: {reports:,}."
    return (
        Table(title, ["Kind", "Name", "Code", "Reports"], totals, note),
        Table(
            f"{title}, by report",
            ["Report", "Kind", "Name", "Code"],
            each,
            f"Gaps shown: {len(each):,} of {gaps:,}.",
        ),
    )
