"""Decides which records are one report, and merges their cases."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

from aetagger.document import Term
from aetagger.formats.views.case.products import ROLE_RANKS
from aetagger.formats.views.case.records import Answers, Case, CaseEvent
from aetagger.formats.views.case.reduction import join_events

_BETWEEN_NARRATIVES = "\n\n"
_FIRST_ROW_NUMBERS = (("0", "1"), ("1", "2"))


class Record(NamedTuple):
    """An encoded case. `id` is None unless it is the report's own; `digest` is of the narrative."""

    id: str | None
    follow_up: int | None
    digest: int
    case: bytes


def with_keys(records: Iterable[Record]) -> Iterator[tuple[str | None, int | None, bytes]]:
    """Yield each record's key, follow-up number and case. Equal keys, but None, are one report.

    IDs that count up from 0 or 1 number the rows of a table. The next table that does so holds
    other reports, unless it starts with the same narrative or says that they are follow-ups.
    """
    tables: dict[int, int] = {}
    table, next_number = 0, None
    for record, following in pairwise(chain(records, [Record(None, None, 0, b"")])):
        id = record.id
        opens_table = (id, following.id) in _FIRST_ROW_NUMBERS and id != next_number
        if opens_table and record.follow_up is None:
            table, next_number = tables.setdefault(record.digest, len(tables)), id
        if id is not None and id == next_number:
            next_number = str(int(id) + 1)
            id = f"{table}\0{id}" if table else id
        yield id, record.follow_up, record.case


def merge_cases(cases: Sequence[Case]) -> Case:
    """Merge a report's records, given in order. Halving keeps the cost of very many low."""
    if len(cases) == 1:
        return cases[0]
    middle = len(cases) // 2
    return _merge_two(merge_cases(cases[:middle]), merge_cases(cases[middle:]))


def _merge_two(earlier: Case, later: Case) -> Case:
    """Return `later`, with all that only `earlier` says. Seriousness is never taken back."""
    for name in ("age", "sex", "outcome", "seriousness", "lots"):
        old, new = getattr(earlier, name), getattr(later, name)
        setattr(
            later, name, Answers(_later(old.field, new.field), _later(old.narrative, new.narrative))
        )
    for name in ("coded_events", "start_date", "follow_up"):
        setattr(later, name, _later(getattr(earlier, name), getattr(later, name)))
    later.received_date = earlier.received_date or later.received_date
    if earlier.serious_by_field or later.serious_by_field is None:
        later.serious_by_field = earlier.serious_by_field
    later.has_narrative |= earlier.has_narrative
    later.lists_vaccines |= earlier.lists_vaccines
    later.columns = earlier.columns | {name: cell for name, cell in later.columns.items() if cell}

    shift = len(earlier.text) + len(_BETWEEN_NARRATIVES)
    for drug in later.drugs:
        drug.start += shift
    spans: list[CaseEvent | Term] = [*later.events, *later.terms]
    for span in spans:
        if span.end:
            span.start, span.end = span.start + shift, span.end + shift
    later.text = earlier.text + _BETWEEN_NARRATIVES + later.text
    later.terms = earlier.terms + later.terms
    events = {(event.name, event.code): event for event in earlier.events}
    for event in later.events:
        key = event.name, event.code
        events[key] = join_events(events[key], event) if key in events else event
    later.events = list(events.values())
    _merge_drugs(earlier, later)
    return later


def _merge_drugs(earlier: Case, later: Case) -> None:
    drugs = {drug.name: drug for drug in earlier.drugs}
    for new in later.drugs:
        old = drugs.setdefault(new.name, new)
        if new.in_fields or (not old.in_fields and ROLE_RANKS[new.role] < ROLE_RANKS[old.role]):
            old.role = new.role
        old.in_fields |= new.in_fields
        old.narrative_role = new.narrative_role or old.narrative_role
        old.details = list(dict.fromkeys(old.details + new.details))
    later.drugs = list(drugs.values())


def _later(old: Any, new: Any) -> Any:
    """The later answer stands, but lists add up, a death stays, and "unknown" changes nothing."""
    if isinstance(old, list):
        return list(dict.fromkeys(old + (new or [])))
    return old if old == "fatal" or new is None or (old and new == "unknown") else new
