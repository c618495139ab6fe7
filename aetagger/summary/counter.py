"""Counts reports by stratum, suspect and event, in the case store's database."""

from collections import Counter
from collections.abc import Iterator

from aetagger.formats.views.case.deaths import death_event
from aetagger.formats.views.case.records import UNCODED, Case, CaseDrug
from aetagger.summary.case_store import CaseStore
from aetagger.summary.disproportionality import Disproportionality, disproportionality
from aetagger.summary.grouping import (
    NO_DRUG,
    NOT_GIVEN,
    STRATA,
    pooled,
    stratum_order,
    vaers_spellings,
)
from aetagger.summary.tallies import EventCount, Heading, Placement, Totals

_PAIRS = "CREATE TABLE pairs (heading, name, code, serious, fatal, onset)"
_TOTALS = """
    CREATE TABLE totals AS
        SELECT heading, name, code, count(*) AS reports, sum(serious), sum(fatal),
            group_concat(onset)
        FROM pairs GROUP BY heading, name, code;
    CREATE INDEX by_heading ON totals (heading);
"""
# Death is never cut by the limit.
_EVENTS = """
    SELECT * FROM (
        SELECT * FROM totals WHERE heading = ? AND (code = ?) = ? AND reports >= ?
        ORDER BY (name, code) = (?, ?) DESC, reports DESC, name LIMIT ?
    ) ORDER BY reports DESC, name
"""
_PAIRS_AT_A_TIME = _PLACEMENTS_KEPT = 20_000


class ReportCounter:
    """Takes cases one by one. After `finish`, gives the count of each heading and event."""

    def __init__(self, store: CaseStore, pool: str | None, by: str | None) -> None:
        self._store, self._pool = store, pool
        self._stratum = STRATA[by][1] if by else None
        self._headings: dict[tuple[str, ...], Heading] = {}
        self._spellings = {} if pool else vaers_spellings(store.vaers_names, store.coder)
        self._placements: dict[object, Placement] = {}
        self._pairs: list[tuple[object, ...]] = []
        self._reports: Counter[str] = Counter()
        self._with_event: Counter[tuple[str, str, str]] = Counter()
        # A heading's reports that have an event but tie it to another of their suspects.
        self._tied_elsewhere: Counter[tuple[int, str, str]] = Counter()
        self.totals = Totals()
        store.database.execute(_PAIRS)

    def place(self, case: Case) -> Placement:
        """Return the headings that a case is counted under."""
        stratum = (self._stratum(case) or NOT_GIVEN) if self._stratum else ""
        suspects = case.suspects
        key = stratum, *[(drug.name, drug.code) for drug in suspects]
        if key not in self._placements:
            if len(self._placements) >= _PLACEMENTS_KEPT:
                self._placements.clear()
            by_drug = {
                drug.name: [self._heading(stratum, *product) for product in self._products(drug)]
                for drug in suspects or [CaseDrug(*NO_DRUG, None, None)]
            }
            headings = {one.number: one for own in by_drug.values() for one in own}
            self._placements[key] = Placement(stratum, headings, by_drug)
        return self._placements[key]

    def add(self, case: Case) -> None:
        placement = self.place(case)
        stratum, headings, _ = placement
        serious, fatal, totals = int(case.serious), int(case.fatal), self.totals
        self._reports[stratum] += 1
        totals.serious += serious
        totals.fatal += fatal
        totals.without_narrative += not case.has_narrative
        totals.events += len(case.events)
        for heading in headings.values():
            heading.reports += 1
            heading.serious += serious
            heading.fatal += fatal
        for event in case.events:
            name, code, numbers = event.name, event.code, placement.numbers_for(event)
            for number in numbers:
                self._pairs.append((number, name, code, serious, fatal, event.onset_days))
            if code == UNCODED:
                totals.uncoded += 1
                continue
            self._with_event[stratum, name, code] += 1
            if len(numbers) < len(headings):
                self._tied_elsewhere.update((n, name, code) for n in headings if n not in numbers)
        if len(self._pairs) >= _PAIRS_AT_A_TIME:
            self._flush()

    def finish(self) -> None:
        self._flush()
        self._store.database.executescript(_TOTALS)
        self.totals.reports = self._reports.total()

    @property
    def headings(self) -> list[Heading]:
        """By stratum, and then from the most reported suspect to the least."""
        return sorted(
            self._headings.values(),
            key=lambda one: (stratum_order(one.stratum), -one.reports, one.name, one.code),
        )

    def events(
        self, heading: Heading, *, uncoded: bool = False, fewest: int = 1, top: int | None = None
    ) -> Iterator[EventCount]:
        """Yield a heading's coded events, or its uncoded wordings, the most reported first."""
        death = death_event(self._store.coder)
        chosen = heading.number, UNCODED, uncoded, fewest, *death, top or -1
        rows = self._store.database.execute(_EVENTS, chosen)
        return (EventCount(heading, *cells) for _, *cells in rows)

    def cells(self, count: EventCount) -> tuple[int, int, int, int]:
        """Return the two-by-two table of a coded event, against the stratum's other reports."""
        heading, event = count.heading, (count.name, count.code)
        elsewhere = self._tied_elsewhere[heading.number, *event]
        others = self._with_event[heading.stratum, *event] - count.reports - elsewhere
        neither = self._reports[heading.stratum] - heading.reports - others
        return count.reports, heading.reports - count.reports, others, neither

    def measures(self, count: EventCount) -> Disproportionality | None:
        is_named = (count.heading.name, count.heading.code) != NO_DRUG
        return disproportionality(*self.cells(count)) if is_named else None

    def _products(self, drug: CaseDrug) -> list[tuple[str, str]]:
        spelling = self._spellings.get((drug.name, drug.code))
        return [spelling] if spelling else pooled(drug, self._pool, self._store.coder)

    def _heading(self, stratum: str, name: str, code: str) -> Heading:
        if (key := (stratum, name, code)) not in self._headings:
            self._headings[key] = Heading(len(self._headings), *key)
        return self._headings[key]

    def _flush(self) -> None:
        self._store.database.executemany("INSERT INTO pairs VALUES (?, ?, ?, ?, ?, ?)", self._pairs)
        self._pairs.clear()
