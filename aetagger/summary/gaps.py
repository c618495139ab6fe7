"""Finds and ranks what a narrative mentions and its report's coded fields lack.

Coders may write "Facial paralysis" for Bell's palsy. Such habits are learned from the input: where
no term names a mention, a term that names no mention often stands in for it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import exp, log
from typing import Any, NamedTuple

from aetagger.formats.views.case.records import Case, CaseDrug, CaseEvent
from aetagger.summary.case_store import CaseStore
from aetagger.summary.coded_terms import match_terms, stems

_SCHEMA = """
    CREATE TABLE leads (report, serious, kind, name, code, context, place, odds, terms, spare);
    CREATE TABLE missed (lead);
    CREATE TABLE gaps (lead, score);
"""
_LEADS = "SELECT rowid, name, terms, spare FROM leads"
_MISSED = "SELECT lead, kind, name, odds FROM missed JOIN leads ON lead = leads.rowid"
_CUT = """
    DELETE FROM gaps WHERE score < :listed
    AND rowid NOT IN (SELECT rowid FROM gaps ORDER BY score DESC LIMIT :fewest)
"""
_BY_REPORT = """
    SELECT report, kind, name, code, serious, score, context, place
    FROM gaps JOIN leads ON lead = leads.rowid ORDER BY kind DESC, serious DESC, score DESC, lead
"""
_TOTALS = """
    SELECT kind, name, code, count(*) AS reports, sum(serious) AS serious_reports
    FROM gaps JOIN leads ON lead = leads.rowid GROUP BY kind, name, code
    ORDER BY kind DESC, serious_reports DESC, reports DESC, name
"""
_CONTEXT = 200  # characters on each side of a mention, within which its sentence is quoted
_LEADS_AT_A_TIME = 2_000
_SEPARATOR = "\x1f"

# A term stands in for a mention if it does so this often, and in this share of the chances.
_FEWEST_STAND_INS, _LEAST_STAND_IN_SHARE = 2, 0.15
# Before any report is seen, an event counts as coded and as missed this many times.
_PRIOR_CODED, _PRIOR_MISSED = 1.5, 0.5
# An event that the other reports' coders seldom code is left out on purpose.
_LEAST_ODDS_CODED = 0.25
# Terms of the log odds, chosen to find hidden terms in VAERS validation reports.
# A long narrative, or one with many unnamed events, was coded less closely.
_BIAS, _FOR_LENGTH, _FOR_UNNAMED = 1.8, -0.65, -0.85
_FOR_MENTIONS, _FOR_SHARED_WORD = 1.4, -1.3
# Where few leads reach the listed score, the best of the others are listed too.
_LISTED_SCORE, _FEWEST_LISTED = 0.5, 20


class Gap(NamedTuple):
    """`place` is where the mention starts in `context`."""

    report: str
    kind: str
    name: str
    code: str
    serious: int
    score: float
    context: str
    place: int


class Gaps:
    """Takes cases one by one. After `finish`, gives the gaps of those that were to be listed."""

    def __init__(self, store: CaseStore) -> None:
        self._database, self._coder = store.database, store.coder
        self._mentioned: Counter[str] = Counter()
        self._unnamed: Counter[str] = Counter()
        self._spare_beside: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._missed: Counter[str] = Counter()
        self._leads: list[tuple[Any, ...]] = []
        self.compared = 0
        self._database.executescript(_SCHEMA)

    def add(self, case: Case, *, listed: bool) -> None:
        """Learn from a case, and keep its mentions that no field names as leads."""
        has_drugs = any(drug.in_fields for drug in case.drugs)
        if not (case.has_narrative and (case.coded_events or has_drugs)):
            return
        self.compared += listed
        leads = self._leads
        if case.coded_events:
            leads += self._event_leads(case, listed)
        if has_drugs and listed:
            drugs = [drug for drug in case.drugs if _is_missed(drug, case)]
            leads += [(*_lead(case, "drug", drug), drug.score * 2, "", "") for drug in drugs]
        if len(leads) >= _LEADS_AT_A_TIME:
            self._flush()

    def finish(self) -> None:
        self._flush()
        self._database.executemany("INSERT INTO missed VALUES (?)", self._without_stand_ins())
        self._database.executemany("INSERT INTO gaps VALUES (?, ?)", self._scores())
        self._database.execute(_CUT, {"listed": _LISTED_SCORE, "fewest": _FEWEST_LISTED})

    def by_report(self) -> Iterator[Gap]:
        """Events come before drugs, serious reports before others, and then the surest first."""
        return map(Gap._make, self._database.execute(_BY_REPORT))

    def totals(self) -> Iterator[tuple[str, str, str, int, int]]:
        """Yield each kind, name and code, with its reports and its serious reports."""
        return self._database.execute(_TOTALS)

    def _event_leads(self, case: Case, listed: bool) -> list[tuple[Any, ...]]:
        events, unnamed, terms, spare = match_terms(case, self._coder)
        for name in events:
            self._mentioned[name] += 1
        leads = []
        for event in unnamed:
            self._unnamed[event.name] += 1
            for term in spare:
                self._spare_beside[event.name][term.name] += 1
            words = stems(event.name) | stems(case.text[event.start : event.end])
            odds = event.score * exp(
                _BIAS
                + _FOR_LENGTH * log(len(case.text))
                + _FOR_UNNAMED * log(len(unnamed))
                + _FOR_MENTIONS * log(len(event.mentions) or 1)
                + _FOR_SHARED_WORD * any(words & term.words for term in spare)
            )
            names = (_SEPARATOR.join([term.name for term in some]) for some in (terms, spare))
            leads.append((*_lead(case, "event", event), odds * listed, *names))
        return leads

    def _flush(self) -> None:
        self._database.executemany(f"INSERT INTO leads VALUES (?{', ?' * 9})", self._leads)
        self._leads.clear()

    def _without_stand_ins(self) -> Iterator[tuple[int]]:
        """Each lead is judged by the other reports alone."""
        for lead, name, terms, spare in self._database.execute(_LEADS):
            beside = self._spare_beside[name]
            least = max(_FEWEST_STAND_INS, _LEAST_STAND_IN_SHARE * (self._unnamed[name] - 1))
            likely = [term for term in terms.split(_SEPARATOR) if beside.get(term, 0) >= least]
            if not any(
                beside[term] - (term in spare.split(_SEPARATOR)) >= least for term in likely
            ):
                self._missed[name] += 1
                yield (lead,)

    def _scores(self) -> Iterator[tuple[int, float]]:
        missed = self._missed
        for lead, kind, name, odds in self._database.execute(_MISSED):
            if kind == "event":
                coded = self._mentioned[name] - missed[name] + _PRIOR_CODED
                coded_elsewhere = coded / (missed[name] - 1 + _PRIOR_MISSED)
                odds *= coded_elsewhere if coded_elsewhere >= _LEAST_ODDS_CODED else 0
            if odds:
                yield lead, round(odds / (1 + odds), 3)


def _is_missed(drug: CaseDrug, case: Case) -> bool:
    """Fields list no remedies or past drugs, and VAERS's list only the vaccines just given."""
    if drug.in_fields or drug.concept is None or drug.narrative_role in ("treatment", "past"):
        return False
    is_brand = drug.concept.vaccine_type not in (None, drug.concept.name)
    return not case.lists_vaccines or (is_brand and drug.narrative_role == "suspect")


def _lead(case: Case, kind: str, mention: CaseDrug | CaseEvent) -> tuple[Any, ...]:
    first = max(0, mention.start - _CONTEXT)
    context = case.text[first : mention.start + _CONTEXT]
    return case.id, case.serious, kind, mention.name, mention.code, context, mention.start - first
