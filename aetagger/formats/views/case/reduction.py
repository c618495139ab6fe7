"""Reduces a tagged report to its case."""

from collections.abc import Collection
from typing import Any, get_args

from aetagger.cases.coding.coder import Coder
from aetagger.document import SERIOUSNESS, Assertion, Document, Entity, Fact
from aetagger.formats.tables.columns import cell_text
from aetagger.formats.views.case.deaths import add_death, death_event, settle_death
from aetagger.formats.views.case.fields import ReportFields
from aetagger.formats.views.case.products import find_products, names_a_vaccine
from aetagger.formats.views.case.records import (
    OUTCOMES,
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
    coder, entities = coder or Coder.load(), document.entities
    fields, scheme = ReportFields.of(document.meta), LabelScheme.of(document.meta)
    meanings = list(map(scheme.meaning, [entity.label for entity in entities]))
    drug_mentions = [index for index, meaning in enumerate(meanings) if meaning in DRUGS]
    drugs, product_of = find_products(document, fields, drug_mentions, "event" in meanings, coder)
    # Vaccines given at one visit cannot be told apart, so in VAERS each heads every event.
    given_together = fields.lists_vaccines
    blamed: dict[int, list[str]] = {}
    for relation in document.relations:
        if drug := product_of.get(relation.head):
            if relation.type != "event":
                drug.details.append((relation.type, entities[relation.tail].text))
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
        fields.says_serious,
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
    for drug in drugs:
        if len(drug.details) > 1:
            drug.details = list(dict.fromkeys(drug.details))
    death = events.get(death_event(coder))
    settle_death(case, mentioned=death is not None and death.assertion == "present")
    if case.fatal and "present" in assertions:
        add_death(case, document, fields, coder)
    return case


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
    one.mentions += other.mentions
    other.mentions = one.mentions
    ranks = ASSERTION_RANKS
    if (ranks[other.assertion], -other.score) < (ranks[one.assertion], -one.score):
        one, other = other, one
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
            product_of[fact.entity].details.append((fact.type, str(fact.value)))
    case.age.narrative, case.sex.narrative = (values.get(key, [None])[0] for key in ("age", "sex"))
    if stated := values.get("seriousness"):
        case.seriousness.narrative = [one for one in SERIOUSNESS if one in stated]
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
