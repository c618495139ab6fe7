"""The tables of a summary. Rows are made as they are read, so a long table can go to a file."""

import heapq
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice
from typing import NamedTuple

from aetagger.errors import InputError
from aetagger.formats.views.case.records import Case, CaseEvent
from aetagger.formats.views.result_tables import Cell, Table
from aetagger.summary.case_store import CaseStore, temporary_space
from aetagger.summary.counter import ReportCounter
from aetagger.summary.disproportionality import FEWEST_SIGNAL_REPORTS, Disproportionality
from aetagger.summary.gaps import Gaps
from aetagger.summary.grouping import POOLS, STRATA
from aetagger.summary.quotes import sentences_at
from aetagger.summary.tallies import EventCount, Heading

CAUTION = "PRR, ROR and IC show how often an event is reported, not its risk or its cause."
SIGNAL_RULE = f"A signal has at least {FEWEST_SIGNAL_REPORTS} reports and an IC025 above 0."

_DRUG = ("Drug", "Drug code", "Drug reports")
_COUNTS = (
    "Reports",
    "Median onset (days)",
    "With onset",
    "Onset Q1",
    "Onset Q3",
    "Serious",
    "Fatal",
)
_MEASURES = ("PRR", "PRR lower", "PRR upper", "ROR", "ROR lower", "ROR upper", "IC", "IC025")
_COMPARED = ("Other reports", "Other reports with the event")
_GAPS = "In the narrative but not in the coded fields"
_QUOTES_AT_A_TIME = 2_000


class StreamedTable(NamedTuple):
    """A Table whose rows can be read only once."""

    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    note: str = ""

    def whole(self) -> Table:
        return Table(self.title, list(self.header), list(self.rows), self.note)


class SummaryTables:
    """Counts the cases of a store. The options are those of `summarize`."""

    def __init__(
        self, store: CaseStore, *, top: int | None, pool: str | None, serious: bool, by: str | None
    ) -> None:
        self._store, self._pool, self._serious_only = store, pool, bool(serious)
        self.top = top and min(top, sys.maxsize)
        self.stratum = STRATA[by][0] if by else None
        with temporary_space():
            self._counts = ReportCounter(store, pool, by)
            for case in filter(self._is_counted, store):
                self._counts.add(case)
            self._counts.finish()

    @cached_property
    def _gaps(self) -> Gaps:
        with temporary_space():
            gaps = Gaps(self._store)
            for case in self._store:
                gaps.add(case, listed=self._is_counted(case))
            gaps.finish()
        return gaps

    @property
    def note(self) -> str:
        """What was counted, and how."""
        totals, merged = self._counts.totals, self._store.records - self._store.reports
        assertions = ", ".join(self._store.assertions)
        notes = [
            f"Reports: {totals.reports:,}.",
            f"Follow-ups merged by ID: {merged:,}." * bool(merged),
            f"Left out as not serious: {self._store.reports - totals.reports:,}."
            * self._serious_only,
            f"Serious: {totals.serious:,}. Fatal: {totals.fatal:,}.",
            f"With no narrative: {totals.without_narrative:,}." * bool(totals.without_narrative),
            f"Events ({assertions}): {totals.events:,},",
            f"of which uncoded: {totals.uncoded:,}.",
            "Those have a table of their own." * bool(totals.uncoded),
            f"Products are pooled by {self._pool}." * bool(self._pool),
            f"At most {self.top} are shown for each drug." * bool(self.top),
            CAUTION,
        ]
        return " ".join(filter(None, notes))

    def events(self) -> StreamedTable:
        counter = self._counts
        counts = (count for one in counter.headings for count in counter.events(one, top=self.top))
        return self._measured("Events that reports state for each drug", counts, self.note)

    def signals(self, most: int | None = None) -> StreamedTable:
        strengths = [
            (measures.ic025, count)
            for heading in self._counts.headings
            for count in self._counts.events(heading, fewest=FEWEST_SIGNAL_REPORTS)
            if (measures := self._counts.measures(count)) and measures.ic025 > 0
        ]
        ranked = heapq.nlargest(most or self.top or len(strengths), strengths, lambda one: one[0])
        note = f"Signals shown: {len(ranked):,} of {len(strengths):,}. {SIGNAL_RULE} {CAUTION}"
        return self._measured("Strongest signals", (count for _, count in ranked), note)

    def products(self) -> StreamedTable:
        rows = (
            self._row(one, one.name, one.code, one.reports, one.serious, one.fatal)
            for one in self._counts.headings
        )
        header = self._header("Drug", "Drug code", "Reports", "Serious", "Fatal")
        return StreamedTable("Reports for each suspect drug", header, rows)

    def uncoded(self) -> StreamedTable:
        rows = (
            self._row(one, one.name, one.code, one.reports, count.name, *_count_cells(count))
            for one in self._counts.headings
            for count in self._counts.events(one, uncoded=True, top=self.top)
        )
        header = self._header(*_DRUG, "Wording", *_COUNTS)
        return StreamedTable("Wordings with no code", header, rows)

    def gaps(self) -> StreamedTable:
        kinds = groupby(self._gaps.totals(), key=lambda row: row[0])
        rows = (row for _, own in kinds for row in islice(own, self.top))
        note = f"Reports compared with their coded fields: {self._gaps.compared:,}."
        return StreamedTable(_GAPS, ["Kind", "Name", "Code", "Reports", "Serious"], rows, note)

    def gaps_by_report(self) -> StreamedTable:
        def rows() -> Iterator[Sequence[Cell]]:
            gaps = islice(self._gaps.by_report(), self.top)
            while some := list(islice(gaps, _QUOTES_AT_A_TIME)):
                quotes = sentences_at([gap.context for gap in some], [gap.place for gap in some])
                for gap, quote in zip(some, quotes, strict=True):
                    yield *gap[:4], _yes_or_no(gap.serious), gap.score, quote

        header = ["Report", "Kind", "Name", "Code", "Serious", "Score", "Sentence"]
        return StreamedTable(f"{_GAPS}, by report", header, rows(), "These are leads to read.")

    def reports(self) -> StreamedTable:
        """A row for each report of each count. A report with no event for a drug keeps a row."""

        def rows() -> Iterator[Sequence[Cell]]:
            for case, heading, events in self._placed():
                report = case.id, _yes_or_no(case.serious), _yes_or_no(case.fatal)
                for one in events:
                    yield self._row(
                        heading, heading.name, one.name, one.code, *report, one.onset_days
                    )
                if not events:
                    yield self._row(heading, heading.name, None, None, *report, None)

        names = "Drug", "Event", "Event code", "Report", "Serious", "Fatal", "Onset (days)"
        return StreamedTable("The reports behind each count", self._header(*names), rows())

    def report_ids(self, drug: str, event: str | None) -> list[str]:
        return [
            case.id
            for case, heading, events in self._placed()
            if heading.name == drug and (event is None or any(one.name == event for one in events))
        ]

    def _placed(self) -> Iterator[tuple[Case, Heading, list[CaseEvent]]]:
        for case in filter(self._is_counted, self._store):
            placement = self._counts.place(case)
            for number, heading in placement.headings.items():
                events = [event for event in case.events if number in placement.numbers_for(event)]
                yield case, heading, events

    def _is_counted(self, case: Case) -> bool:
        return not self._serious_only or case.serious

    def _measured(self, title: str, counts: Iterable[EventCount], note: str) -> StreamedTable:
        def row(count: EventCount) -> list[Cell]:
            drug, (_, _, others, neither) = count.heading, self._counts.cells(count)
            measures = self._counts.measures(count) or [None] * len(Disproportionality._fields)
            event = count.name, count.code, *_count_cells(count)
            compared = others + neither, others
            return self._row(drug, drug.name, drug.code, drug.reports, *event, *measures, *compared)

        header = self._header(*_DRUG, "Event", "Event code", *_COUNTS, *_MEASURES, *_COMPARED)
        return StreamedTable(title, header, map(row, counts), note)

    def _header(self, *names: str) -> list[str]:
        return [self.stratum, *names] if self.stratum else [*names]

    def _row(self, heading: Heading, *cells: Cell) -> list[Cell]:
        return [heading.stratum, *cells] if self.stratum else [*cells]


# By the names that `--table` takes, in the order of a workbook's sheets.
TABLES: dict[str, Callable[[SummaryTables], StreamedTable]] = {
    "events": SummaryTables.events,
    "products": SummaryTables.products,
    "signals": SummaryTables.signals,
    "uncoded": SummaryTables.uncoded,
    "gaps": SummaryTables.gaps,
    "gaps-by-report": SummaryTables.gaps_by_report,
    "reports": SummaryTables.reports,
}


def check_options(top: int | None, pool: str | None, by: str | None) -> None:
    if top is not None and top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    for name, value, choices in ("pool", pool, POOLS), ("by", by, tuple(STRATA)):
        if value not in (None, *choices):
            raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def _count_cells(count: EventCount) -> tuple[Cell, ...]:
    lower, median, upper, with_onset = count.onset()
    return count.reports, median, with_onset, lower, upper, count.serious, count.fatal


def _yes_or_no(flag: int) -> str:
    return "yes" if flag else "no"
