"""Lays a case out as one row of a line listing."""

from collections.abc import Iterable

from aetagger.formats.tables.entity_rows import FieldValue
from aetagger.formats.views.case.disagreements import disagreements
from aetagger.formats.views.case.records import Case, CaseDrug, CaseEvent

LISTING_COLUMNS: dict[str, type] = {
    "Report": str,
    "Age": float,
    "Sex": str,
    "Suspect drugs": str,
    "Other drugs": str,
    "Events": str,
    "Onset (days)": int,
    "Serious": bool,
    "Seriousness": str,
    "Outcome": str,
    "Disagreements": str,
    "Lots": str,
    "Start date": str,
    "Received": str,
    "Coded events": str,
    "Age (field)": float,
    "Age (narrative)": float,
    "Sex (field)": str,
    "Sex (narrative)": str,
    "Seriousness (field)": str,
    "Seriousness (narrative)": str,
    "Outcome (field)": str,
    "Outcome (narrative)": str,
    "Follow-up": int,
    "Has narrative": bool,
}
# The events that a listing shows unless others are asked for.
LISTED_ASSERTIONS = ("present", "possible")
_DOSING = ("dosage", "route", "frequency", "duration")
_PREFIXES = {
    "indication": "for ",
    "action": "",
    "dechallenge": "dechallenge ",
    "rechallenge": "rechallenge ",
    "lot": "lot ",
}


def listing_row(case: Case) -> list[FieldValue]:
    """Return the cells under LISTING_COLUMNS, for a case with the events that are to be shown."""
    onsets = [event.onset_days for event in case.events if event.onset_days is not None]
    by_field = _listed(case.seriousness.field or ())
    if by_field is None and case.serious_by_field is not None:
        by_field = "serious" if case.serious_by_field else "not_serious"
    return [
        *(case.id, case.age.value, case.sex.value),
        _listed(map(_drug_text, case.suspects)),
        _listed(_drug_text(drug) for drug in case.drugs if drug.role != "suspect"),
        _listed(map(_event_text, case.events)),
        min(onsets, default=None),
        case.serious,
        _listed(case.criteria),
        case.final_outcome,
        _listed(map(str, disagreements(case))),
        _listed(case.lots.field or case.lots.narrative or ()),
        *(case.start_date, case.received_date, _listed(case.coded_events)),
        *(case.age.field, case.age.narrative, case.sex.field, case.sex.narrative),
        *(by_field, _listed(case.seriousness.narrative or ())),
        *(case.outcome.field, case.outcome.narrative, case.follow_up, case.has_narrative),
    ]


def _drug_text(drug: CaseDrug) -> str:
    """Such as `Warfarin [5 mg, daily; for atrial fibrillation; withdrawn]`."""
    notes: list[str | None] = [drug.role if drug.role != "suspect" else None]
    for types in _DOSING, *zip(_PREFIXES):
        values = [words for type in types for other, words in drug.details if other == type]
        notes.append(_PREFIXES.get(types[0], "") + ", ".join(values) if values else None)
    return _annotated(drug.name, notes)


def _event_text(event: CaseEvent) -> str:
    """Such as `Epistaxis [D004844; possible; day 10]`."""
    assertion = event.assertion if event.assertion != "present" else None
    onset = None if event.onset_days is None else f"day {event.onset_days}"
    return _annotated(event.name, [event.code, assertion, onset])


def _annotated(name: str, notes: Iterable[str | None]) -> str:
    joined = " ".join("; ".join(filter(None, notes)).split())
    return f"{name} [{joined}]" if joined else name


def _listed(items: Iterable[str]) -> str | None:
    return " | ".join(items) or None
