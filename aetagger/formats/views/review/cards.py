"""What the page holds of a report: its record, its case and its row of the line listing."""

from typing import Any

from msgspec.structs import astuple, replace

from aetagger.document import Concept, Document, Entity
from aetagger.formats.reports.jsonl import to_record
from aetagger.formats.tables.columns import cell_text
from aetagger.formats.views.case.disagreements import disagreements
from aetagger.formats.views.case.fields import ReportFields
from aetagger.formats.views.case.listing_rows import LISTED_ASSERTIONS, listing_row
from aetagger.formats.views.case.records import Case
from aetagger.formats.views.case.reduction import case_of
from aetagger.labels import META_KEY

_HEADINGS = {
    "follow_up": "Follow-up",
    "start_date": "Start",
    "onset_date": "Onset",
    "onset_days": "Days to onset",
    "received_date": "Received",
    "coded_drugs": "Coded drugs",
    "coded_events": "Coded events",
}
# Pages are shared, so a user's own keys, which the page would not show, stay out of the file.
_KNOWN_META = {*_HEADINGS, *ReportFields.__struct_fields__, "date_order", "no_id", META_KEY}
_CONCEPT = Entity.__struct_fields__.index("concept")


def to_card(document: Document, concepts: dict[Concept | None, int]) -> dict[str, Any]:
    """Return all that the page holds of a report. `concepts` numbers the page's concepts.

    The page opens in a time that follows its size, so mentions are rows and share their concepts.
    """
    entities = [list(astuple(entity)) for entity in document.entities]
    for row in entities:
        row[_CONCEPT] = concepts.setdefault(row[_CONCEPT], len(concepts))
    meta = {key: value for key, value in document.meta.items() if key in _KNOWN_META}
    case = case_of(document)
    listed = [event for event in case.events if event.assertion in LISTED_ASSERTIONS]
    return {
        "record": {**to_record(document), "entities": entities, "meta": meta},
        "fields": _headed_fields(meta),
        "case": _case_fields(case),
        "row": listing_row(replace(case, events=listed)),
    }


def _headed_fields(meta: dict[str, Any]) -> list[tuple[str, str]]:
    values = [(name, meta[key]) for key, name in _HEADINGS.items() if key in meta]
    values += meta.get("columns", {}).items()
    fields = [
        (name, "; ".join(map(cell_text, value)) if isinstance(value, list) else cell_text(value))
        for name, value in values
    ]
    return [(name, text) for name, text in fields if text]


def _case_fields(case: Case) -> dict[str, Any]:
    return {
        "age": case.age.value,
        "sex": case.sex.value,
        "serious": case.serious,
        "criteria": case.criteria,
        "outcome": case.final_outcome,
        "byField": [case.serious_by_field, case.seriousness.field or [], case.outcome.field],
        "byNarrative": [case.seriousness.narrative or [], case.outcome.narrative],
        "disagreements": list(map(str, disagreements(case))),
        "hasNarrative": case.has_narrative,
        "drugs": [
            (drug.name, drug.code, drug.role, drug.in_fields, drug.mentions, drug.details)
            for drug in case.drugs
        ],
        "events": [
            (event.name, event.code, event.assertion, event.onset_days, event.mentions)
            for event in case.events
        ],
    }
