"""Reduces a tagged report to its case."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any, get_args

from aetagger.cases.coding.coder import Coder
from aetagger.document import Assertion, Document, Entity, Fact
from aetagger.formats.tables.columns import cell_text
from aetagger.formats.views.case.fields import ReportFields
from aetagger.formats.views.case.products import find_products, names_a_vaccine
from aetagger.formats.views.case.records import (
    OUTCOMES,
    SERIOUSNESS_CRITERIA,
    Answers,
    Case,
    CaseDrug,
    CaseEvent,
    name_and_code,
)
from aetagger.labels import DRUGS, LabelScheme

ASSERTIONS: tuple[Assertion, ...] = get_args(Assertion)
# An event whose mentions differ takes the first of these.
ASSERTION_RANKS = {
    assertion: rank
    for rank, assertion in enumerate(
        ("present", "possible", "historical", "other_person", "hypothetical", "negated")
    )
}
_HAPPENED = ("present", "possible")
# At most three words, with no end of a sentence or clause.
_ADJOINING = re.compile(r"[ ,]{0,2}(\w{1,12} ){0,3}")
_DRUG_FACTS = ("action", "dechallenge", "rechallenge", "lot")


def case_of(
    document: Document, *, assertions: Collection[str] = ASSERTIONS, coder: Coder | None = None
) -> Case:
    """Return a report's case, with the events that have a mention with one of `assertions`.

    `coder` codes the report's own fields. A death is always among the present events.

    >>> from aetagger import Entity, Relation
    >>> mentions = [Entity(0, 5, "Drug", role="suspect"), Entity(6, 10, "Dose")]
    >>> report = Document("Zorva 5 mg", mentions, relations=[Relation("dosage", 0, 1)])
    >>> report.meta["outcome"] = "fatal"
    >>> case = case_of(report)
    >>> case.suspects[0].details, case.criteria, [event.name for event in case.events]
    ([('dosage', '5 mg')], ['death'], ['Death'])
    """
    coder, fields, entities = (
        coder or Coder.load(),
        ReportFields.of(document.meta),
        document.entities,
    )
    scheme = LabelScheme.of(document.meta)
    meanings = list(map(scheme.meaning, [entity.label for entity in entities]))
    drug_mentions = [index for index, meaning in enumerate(meanings) if meaning in DRUGS]
    drugs, product_of = find_products(document, fields, drug_mentions, "event" in meanings, coder)
    # Vaccines given at one visit cannot be told apart, so in VAERS each heads every event.
    given_together = fields.lists_vaccines
    blamed: dict[int, list[str]] = {}
    for relation in document.relations:
        if drug := product_of.get(relation.head):
            if relation.type != "event":
                _add_detail(drug, relation.type, entities[relation.tail].text)
            elif drug.role == "suspect" and not given_together:
                blamed.setdefault(relation.tail, []).append(drug.name)
    events: dict[tuple[str, str], CaseEvent] = {}
    for index, meaning in enumerate(meanings):
        if meaning == "event" and (entities[index].assertion or "present") in assertions:
            if index + 1 in product_of and names_a_vaccine(document, index, product_of[index + 1]):
                continue
            _add_mention(events, index, entities[index], blamed.get(index, []))

    case = Case(
        document.id,
        Answers(fields.age),
        Answers(fields.sex),
        Answers(fields.seriousness),
        Answers(fields.outcome),
        Answers(fields.lots),
        drugs,
        list(events.values()),
        fields.serious
        if fields.seriousness is None
        else bool(fields.serious or fields.seriousness),
        fields.lists_vaccines,
        fields.coded_events,
        fields.start_date,
        fields.received_date,
        fields.follow_up,
        bool(document.text.strip()) and not fields.no_narrative,
        {name: cell_text(value) for name, value in fields.columns.items()},
        document.text,
        document.terms,
    )
    if document.facts:
        _add_facts(case, document.facts, product_of)
    death = events.get(death_event(coder))
    _settle_death(case, mentioned=death is not None and death.assertion == "present")
    if case.fatal and "present" in assertions:
        if death is None:
            case.events.append(death := CaseEvent(*death_event(coder)))
        death.assertion, death.drugs = "present", []
        onsets = fields.days_to_death, death.onset_days, _stated_days_to_death(document)
        death.onset_days = next((days for days in onsets if days is not None), None)
    return case


def _add_detail(drug: CaseDrug, type: str, words: str) -> None:
    if (type, words) not in drug.details:
        drug.details.append((type, words))


def _add_mention(
    events: dict[tuple[str, str], CaseEvent], index: int, entity: Entity, drugs: list[str]
) -> None:
    concept, assertion = entity.concept, entity.assertion or "present"
    score = 1.0 if entity.score is None else entity.score
    for part in concept.parts if concept and concept.parts else (concept,):
        key = name_and_code(entity.text, part)
        event = CaseEvent(
            *key, assertion, entity.onset_days, score, entity.start, entity.end, drugs, [index]
        )
        events[key] = join_events(events[key], event) if key in events else event


def join_events(one: CaseEvent, other: CaseEvent) -> CaseEvent:
    """Return the surer of two accounts of an event, with the earlier onset and all drugs."""
    mentions = one.mentions + other.mentions
    ranks = ASSERTION_RANKS
    if (ranks[other.assertion], -other.score) < (ranks[one.assertion], -one.score):
        one, other = other, one
    one.mentions = mentions
    if other.assertion == one.assertion or other.assertion in _HAPPENED:
        one.drugs = list(dict.fromkeys(one.drugs + other.drugs))
        if one.onset_days is None or (
            other.onset_days is not None and other.onset_days < one.onset_days
        ):
            one.onset_days = other.onset_days
    return one


def _add_facts(case: Case, facts: list[Fact], product_of: dict[int, CaseDrug]) -> None:
    values: dict[str, list[Any]] = {}
    for fact in facts:
        values.setdefault(fact.type, []).append(fact.value)
        if fact.type in _DRUG_FACTS and fact.entity in product_of:
            _add_detail(product_of[fact.entity], fact.type, str(fact.value))
    case.age.narrative, case.sex.narrative = (values.get(key, [None])[0] for key in ("age", "sex"))
    if stated := values.get("seriousness"):
        case.seriousness.narrative = [one for one in SERIOUSNESS_CRITERIA if one in stated]
    if lots := values.get("lot"):
        case.lots.narrative = list(dict.fromkeys(map(str, lots)))
    if "outcome" in values:
        case.outcome.narrative = _outcome([fact for fact in facts if fact.type == "outcome"])


def _outcome(facts: list[Fact]) -> str | None:
    """The worst of each event's last outcome. One for the whole report replaces those before it."""
    latest: dict[int | None, str | float] = {}
    for fact in sorted(facts, key=lambda fact: fact.start):
        if fact.value == "fatal":
            return "fatal"
        if fact.entity is None and fact.value != "unknown":
            latest.clear()
        if fact.value != "unknown" or fact.entity not in latest:
            latest[fact.entity] = fact.value
    return next((outcome for outcome in OUTCOMES if outcome in latest.values()), None)


def _settle_death(case: Case, *, mentioned: bool) -> None:
    """Make seriousness, outcome and events agree on a death that any one of them gives."""
    seriousness, outcome = case.seriousness, case.outcome
    ticked = map(str.lower, case.coded_events) if seriousness.field is None else seriousness.field
    if outcome.field == "fatal" or "death" in ticked:
        outcome.field, seriousness.field = "fatal", _with_death(seriousness.field)
        case.serious_by_field = True
    if outcome.narrative == "fatal" or "death" in (seriousness.narrative or ()) or mentioned:
        outcome.narrative, seriousness.narrative = "fatal", _with_death(seriousness.narrative)


def _stated_days_to_death(document: Document) -> int | None:
    """Return the days of a time that stands next to the words for the death."""
    for fact in document.facts:
        if fact.value == "death":
            for time in document.times:
                between = document.text[min(fact.end, time.end) : max(fact.start, time.start)]
                if time.days is not None and time.days >= 0 and _ADJOINING.fullmatch(between):
                    return time.days
    return None


def _with_death(criteria: list[str] | None) -> list[str]:
    return list(dict.fromkeys(["death", *(criteria or ())]))


@lru_cache(maxsize=8)
def death_event(coder: Coder) -> tuple[str, str]:
    """Return the name and code under which deaths are counted."""
    [concept] = coder.code(["death"], ["AE"])
    return name_and_code("death", concept) if concept else ("Death", "")
