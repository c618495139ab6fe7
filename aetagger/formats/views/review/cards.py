"""Arranges a report as the page shows it. Mentions are named by their index in `entities`.

The narrative is cut here, so the browser, which counts UTF-16 units, never uses an offset.
"""

from collections import defaultdict
from typing import Any, get_args

from msgspec import Struct

from aetagger.document import Document, RelationType
from aetagger.formats.tables.columns import cell_text
from aetagger.highlight import caption, segments
from aetagger.labels import DRUGS, LabelScheme

_FACTS = {
    "follow_up": "Follow-up",
    "start_date": "Start",
    "onset_date": "Onset",
    "onset_days": "Days to onset",
    "received_date": "Received",
    "coded_drugs": "Coded drugs",
    "coded_events": "Coded events",
}


class Moment(Struct):
    """A line of the timeline."""

    days: int | None
    date: str | None
    words: str
    mentions: list[int] = []


def to_card(document: Document) -> dict[str, Any]:
    """Return all that the page holds of a report."""
    return {
        "id": document.id,
        "facts": _facts(document.meta),
        "hasNarrative": bool(document.text.strip()) and not document.meta.get("no_narrative"),
        "segments": list(segments(document.text, document.entities)),
        "entities": document.entities,
        "captions": list(map(caption, document.entities)),
        "drugs": _drugs(document),
        "timeline": _timeline(document),
    }


def _facts(meta: dict[str, Any]) -> list[tuple[str, str]]:
    values = [(name, meta.get(key)) for key, name in _FACTS.items()]
    values += meta.get("columns", {}).items()
    facts = [
        (name, "; ".join(map(cell_text, value)) if isinstance(value, list) else cell_text(value))
        for name, value in values
    ]
    return [(name, text) for name, text in facts if text]


def _drugs(document: Document) -> list[dict[str, Any]]:
    """Return each drug with its links by type. A mention that adds nothing is not repeated."""
    tails: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for relation in document.relations:
        tails[relation.head][relation.type].append(relation.tail)
    names = [(entity.text.casefold(), entity.assertion) for entity in document.entities]
    seen = {names[head] for head in tails}
    drugs = []
    for index, entity in enumerate(document.entities):
        if index in tails or (
            LabelScheme.of(document.meta).meaning(entity.label) in DRUGS
            and names[index] not in seen
        ):
            seen.add(names[index])
            own = tails.get(index, {})
            links = [(kind, own[kind]) for kind in get_args(RelationType) if kind in own]
            drugs.append({"mention": index, "links": links})
    return drugs


def _timeline(document: Document) -> list[Moment]:
    """Return the times that can be placed, in order, and then those that cannot."""
    moments = [
        Moment(time.days, time.value if (time.value or "")[:4].isdecimal() else None, time.text)
        for time in document.times
    ]
    without_time: dict[int, Moment] = {}
    for index, entity in enumerate(document.entities):
        if LabelScheme.of(document.meta).meaning(entity.label) == "time":
            continue
        if entity.time is not None and 0 <= entity.time < len(moments):
            moments[entity.time].mentions.append(index)
        elif (days := entity.onset_days) is not None:
            without_time.setdefault(days, Moment(days, None, "")).mentions.append(index)
    moments = [
        moment
        for moment in (*moments, *without_time.values())
        if moment.mentions or moment.date or moment.days is not None
    ]
    start = document.meta.get("start_date")
    if moments and start and all(moment.days != 0 or moment.date != start for moment in moments):
        moments.insert(0, Moment(0, start, "start date"))
    return sorted(
        moments, key=lambda one: (one.days is None, one.days or 0, not one.date, one.date or "")
    )
