"""Turns labelled documents into each classifier's examples and classes."""

import random
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace

from aetagger.cases.assertion.examples import assertion_examples, doubtful_mentions
from aetagger.cases.assertion.forms import YES
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, Range
from aetagger.cases.classifier.training import UNKNOWN, Labelled
from aetagger.cases.context import ASSERTIONS, Context
from aetagger.cases.facts.candidates import Candidates, fact_examples
from aetagger.cases.facts.statements import TYPES, VALUES, WITHDRAWALS, dechallenge_rows, sex_owners
from aetagger.cases.facts.step import ABOUT_DRUGS, ABOUT_EVENTS, drug_ties, event_ties
from aetagger.cases.links.attributes import attribute_pairs
from aetagger.cases.links.events import event_pairs
from aetagger.cases.links.products import Products
from aetagger.cases.links.roles import ROLES, Roles, role_examples
from aetagger.document import Document, Entity, Fact
from aetagger.kernels import Longs

_LEADING_CUE = re.compile(r"\b(?:no|not|without|denies|did not have) $", re.IGNORECASE)


class Gold:
    """Labelled documents as one batch. Their entities must be in order."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.cases = cases = CaseBatch.of_labelled(documents)
        self.entities = [entity for document in documents for entity in document.entities]
        cases.assertions[:] = [entity.assertion for entity in self.entities]
        self.products = cases.get(Products)
        # What each mention names: its drug key, or else itself.
        self.names: list[Any] = []
        self.drugs: list[set[Any]] = [set() for _ in self.entities]
        self.facts: list[tuple[int, Fact]] = []
        for report, (document, origin) in enumerate(zip(documents, cases.bounds, strict=False)):
            keys = document.meta.get("products") or [None] * len(document.entities)
            self.names += [(report, key or index) for index, key in enumerate(keys)]
            for link in document.relations:
                self.drugs[origin + link.tail].add(self.names[origin + link.head])
            self.facts += [(report, fact) for fact in document.facts]

    def roles(self, unlabelled: int) -> Longs:
        """Return each product's commonest role. Mentions that have none do not count."""
        votes = np.zeros((len(self.products.leaders), len(ROLES)))
        for owner, mention in zip(self.products.owners, self.products.mentions, strict=True):
            if role := self.entities[mention].role:
                votes[owner, ROLES.index(role)] += 1
        return np.where(votes.any(axis=1), votes.argmax(axis=1), unlabelled)

    def tokens(self, facts: Sequence[tuple[int, Fact]]) -> Range:
        """Return the tokens of each fact's evidence."""
        batch = self.cases.batch
        shifts = batch.text_starts[[report for report, _ in facts]]
        starts, ends = np.array([(fact.start, fact.end) for _, fact in facts]).reshape(-1, 2).T
        return batch.ends.searchsorted(shifts + starts, "right"), batch.starts.searchsorted(
            shifts + ends
        )


def relabelled(
    documents: Sequence[Document], swaps: Mapping[str, Mapping[str, float]]
) -> list[Document]:
    """Give a share of each label's mentions another label, as a tagger that errs would."""
    chance = random.Random(0)

    def swapped(entity: Entity) -> Entity:
        for label, share in swaps.get(entity.label, {}).items():
            if chance.random() < share:
                return replace(entity, label=label)
        return entity

    return [
        replace(
            one,
            entities=(entities := [swapped(entity) for entity in one.entities]),
            relations=[
                link for link in one.relations if entities[link.tail] is one.entities[link.tail]
            ],
        )
        for one in documents
    ]


def with_history_present(documents: Sequence[Document]) -> list[Document]:
    """Call half of the past events that have no drug present, as the assertion step may."""
    chance = random.Random(0)

    def misjudged(entity: Entity, is_linked: bool) -> Entity:
        is_past = (entity.label, entity.assertion, is_linked) == ("AE", "historical", False)
        return replace(entity, assertion="present") if is_past and chance.random() < 0.5 else entity

    results = []
    for one in documents:
        linked = {link.tail for link in one.relations}
        entities = [misjudged(entity, index in linked) for index, entity in enumerate(one.entities)]
        results.append(replace(one, entities=entities))
    return results


def with_cues_inside(documents: Sequence[Document]) -> list[Document]:
    """Widen each denied mention over a cue just before it, as some corpora's spans do."""
    widened = []
    for one in documents:
        entities = []
        for entity in one.entities:
            cue = _LEADING_CUE.search(one.text, max(entity.start - 20, 0), entity.start)
            if entity.assertion == "negated" and cue:
                entities.append(replace(entity, start=cue.start()))
        if entities:
            widened.append(Document(one.text, entities))
    return widened


def assertions(gold: Gold) -> Labelled:
    mentions = doubtful_mentions(gold.cases)
    said = (gold.entities[mention].assertion for mention in mentions.tolist())
    classes = [ASSERTIONS.index(assertion) if assertion else UNKNOWN for assertion in said]
    return Labelled(assertion_examples(gold.cases, mentions), np.array(classes))


def roles(gold: Gold, unlabelled: int) -> Labelled:
    return Labelled(role_examples(gold.cases), gold.roles(unlabelled), gold.products.owners)


def attributes(gold: Gold) -> Labelled:
    """Where an attribute has several right heads, the nearest mention of each drug counts."""
    (tails, heads), examples = attribute_pairs(gold.cases)
    classes = _linked(gold, tails, heads)
    first = gold.cases.spans.first
    seen = set()
    for pair in np.argsort(abs(first[tails] - first[heads]), kind="stable").tolist():
        if not gold.drugs[tails[pair]] or (
            classes[pair] and (tails[pair], gold.names[heads[pair]]) in seen
        ):
            classes[pair] = UNKNOWN
        seen.add((tails[pair], gold.names[heads[pair]]))
    return Labelled(examples, classes)


def events(gold: Gold, roles: Roles) -> Labelled:
    """The narratives link no general statement or relative's event, but its sentence may."""
    (tails, heads), examples = event_pairs(gold.cases, roles)
    classes = _linked(gold, tails, heads)
    classes[
        gold.cases.get(Context).asserted("hypothetical", "other_person")[tails] & (classes == 0)
    ] = UNKNOWN
    return Labelled(examples, classes)


def facts(gold: Gold) -> dict[str, Labelled]:
    """A candidate states a fact if it lies in its evidence, or agrees with the patient's sex."""
    candidates, examples = fact_examples(gold.cases)
    stated: dict[tuple[str, int], Any] = {}
    for (report, fact), first, stop in zip(gold.facts, *gold.tokens(gold.facts), strict=True):
        name, value = ("seriousness", "death") if fact.value == "fatal" else (fact.type, fact.value)
        places = [report] if name == "sex" else range(first, stop)
        stated |= dict.fromkeys(((name, place) for place in places), value)
    sets: dict[str, Labelled] = {}
    for name in VALUES:
        rows = candidates.rows[name]
        if name == "dechallenge":
            actions = sets["action"]
            is_withdrawal = np.isin(np.take(("", *VALUES["action"]), actions.classes), WITHDRAWALS)
            withdrawals = candidates.rows["action"][is_withdrawal]
            rows = dechallenge_rows(gold.cases.get(Context), candidates, withdrawals)
        if name == "sex":
            # The grammar's facts leave out a sex that only a pronoun shows.
            known = [
                stated.get((name, report), None if document.id == "facts" else "")
                for report, document in enumerate(gold.documents)
            ]
            sets[name] = sexes(gold.cases, candidates, examples, known)
            continue
        classes = np.zeros(len(rows), np.int64)
        for index, row in enumerate(rows.tolist()):
            first, stop = candidates.first[row], candidates.stop[row]
            if name == "seriousness" and examples.traits["answer"].ids[row] == YES:
                stop += 3  # the labels take a form's answer for the evidence
            said = next((stated[name, t] for t in range(first, stop) if (name, t) in stated), None)
            if name == "age":
                classes[index] = said is not None and abs(said - candidates.values[row]) < 0.6
            elif said is not None:
                classes[index] = 1 if name == "lot" else 1 + VALUES[name].index(said)
        sets[name] = Labelled(examples, classes, rows=rows)
    return sets


def sexes(
    cases: CaseBatch, candidates: Candidates, examples: Examples, known: Sequence[str | None]
) -> Labelled:
    """Label each report's words for a sex by whether that is the patient's. None is unknown."""
    rows, owners = candidates.rows["sex"], sex_owners(cases, candidates)
    classes = np.full(owners.max(initial=-1) + 1, UNKNOWN)
    for row, owner in zip(rows.tolist(), owners.tolist(), strict=True):
        if (sex := known[cases.batch.document_ids[candidates.first[row]]]) is not None:
            classes[owner] = sex == candidates.values[row]
    return Labelled(examples, classes, owners, rows=rows)


def fact_drugs(gold: Gold, roles: Roles) -> Labelled:
    return _ties(
        gold,
        ABOUT_DRUGS,
        partial(drug_ties, gold.cases, roles=roles),
        gold.names,
    )


def fact_events(gold: Gold) -> Labelled:
    names = [entity.text.lower() for entity in gold.entities]
    return _ties(gold, ABOUT_EVENTS, partial(event_ties, gold.cases), names)


def _ties(
    gold: Gold, types: Sequence[str], pair: Callable[..., Any], names: Sequence[Any]
) -> Labelled:
    """Use the candidates that state a fact as its evidence, since prediction will."""
    candidates = fact_examples(gold.cases)[0]
    own = [(report, fact) for report, fact in gold.facts if fact.type in types]
    about: dict[tuple[str, int], set[Any]] = {}
    for (report, fact), first, stop in zip(own, *gold.tokens(own), strict=True):
        rows = candidates.rows[fact.type]
        for row in rows[(candidates.first[rows] < stop) & (candidates.stop[rows] > first)].tolist():
            subjects = about.setdefault((fact.type, row), set())
            if fact.entity is not None:
                subjects.add(names[gold.cases.bounds[report] + fact.entity])
    rows = np.array([row for _, row in about])
    runs = candidates.first[rows], candidates.stop[rows]
    (tails, heads), examples = pair(runs, np.array([TYPES.index(name) for name, _ in about]))
    wanted = list(about.values())
    return Labelled(
        examples, np.array([int(names[h] in wanted[t]) for t, h in zip(tails, heads, strict=True)])
    )


def _linked(gold: Gold, tails: Longs, heads: Longs) -> Longs:
    pairs = zip(tails.tolist(), heads.tolist(), strict=True)
    return np.array([gold.names[head] in gold.drugs[tail] for tail, head in pairs], np.int64)
