"""The facts step: ties each statement to its drugs or events, and keeps the best of each fact."""

from collections import defaultdict
from operator import attrgetter

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, Range
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.context import Context
from aetagger.cases.facts.statements import Statement, find_statements
from aetagger.cases.links.blame import describe_drug_pairs, drug_candidates
from aetagger.cases.links.products import Products
from aetagger.cases.links.roles import Roles, assign_roles
from aetagger.cases.pairs import Pairs, best_of_each, describe_pairs, nearby
from aetagger.document import Fact
from aetagger.labels import DRUGS
from aetagger.text.column import Column

ABOUT_DRUGS = ("action", "dechallenge", "rechallenge", "lot")
ABOUT_EVENTS = ("seriousness", "outcome")
_CHALLENGES = {"dechallenge": 1, "rechallenge": 1}  # never of a remedy
# The least probability of a tie. A fact about a drug also takes its likeliest drug at the second.
_LEAST_TIE, _LEAST_SOLE_TIE = 0.5, 0.1


def find_facts(cases: CaseBatch) -> None:
    """Set each report's facts."""
    candidates, statements = find_statements(cases)
    if not statements:
        return
    rows = np.array([statement.row for statement in statements])
    first, stop = candidates.first[rows], candidates.stop[rows]
    subjects = _find_subjects(cases, statements, (first, stop))

    starts, ends = (edges.tolist() for edges in cases.batch.offsets(first, stop))
    texts, reports = cases.batch.slices(first, stop), cases.batch.document_ids[first].tolist()
    origins = cases.bounds.tolist()
    best: dict[tuple[object, ...], Fact] = {}
    for index in sorted(range(len(statements)), key=lambda index: -statements[index].score):
        type, value, _, score = statements[index]
        report, evidence = reports[index], (starts[index], ends[index], texts[index], score)
        for mention, identity in subjects.get(index) or [(None, None)]:
            entity = None if mention is None else mention - origins[report]
            best.setdefault((report, type, value, identity), Fact(type, value, *evidence, entity))
            if value == "death":
                best.setdefault(
                    (report, "fatal", identity), Fact("outcome", "fatal", *evidence, entity)
                )
    for key, fact in best.items():
        cases.facts[key[0]].append(fact)  # type: ignore[call-overload]
    for report in set(reports):
        cases.facts[report].sort(key=attrgetter("start"))


def drug_ties(
    cases: CaseBatch, facts: Range, types: Column, roles: Roles
) -> tuple[Pairs, Examples]:
    """Describe each fact with each drug that it may be about. Heads are indexes of mentions."""
    tails, drugs = drug_candidates(cases, facts[0], roles)
    ranges, traits = describe_drug_pairs(cases, (facts[0][tails], facts[1][tails]), drugs, roles)
    traits["fact"] = Column(types.ids[tails], types.keys)
    pairs = Pairs(tails, cases.get(Products).mentions[drugs])
    return pairs, Examples(cases.get(Context).layers, ranges, traits)


def event_ties(cases: CaseBatch, facts: Range, types: Column) -> tuple[Pairs, Examples]:
    """Describe each fact with each event of its sentence. Heads are indexes of mentions."""
    context, spans = cases.get(Context), cases.spans
    events = (cases.having("event") & context.asserted("present", "possible")).nonzero()[0]
    tails, heads = nearby(cases.batch, facts[0], spans.first[events], most=6)
    heads = events[heads]
    ranges, traits = describe_pairs(
        context,
        (facts[0][tails], facts[1][tails]),
        (spans.first[heads], spans.stop[heads]),
        spans.first[events],
    )
    traits["fact"] = Column(types.ids[tails], types.keys)
    return Pairs(tails, heads), Examples(context.layers, ranges, traits)


def _find_subjects(
    cases: CaseBatch, statements: list[Statement], facts: Range
) -> dict[int, list[tuple[int | None, object]]]:
    """Return the mentions that each statement is about, each with what it names."""
    subjects: dict[int, list[tuple[int | None, object]]] = defaultdict(list)
    types = Column.of([statement.type for statement in statements])
    for about in (ABOUT_DRUGS, ABOUT_EVENTS):
        rows = types.lookup(dict.fromkeys(about, 1)).nonzero()[0]
        own = (facts[0][rows], facts[1][rows]), Column(types.ids[rows], types.keys)
        if not len(rows) or (about is ABOUT_DRUGS and not cases.having(*DRUGS).any()):
            continue
        if about is ABOUT_DRUGS:
            (tails, heads), examples = drug_ties(cases, *own, cases.get(assign_roles))
            chances = shipped_classifiers()["fact_drug"].probability(examples)
            is_remedy = examples.traits["role"].lookup({"treatment": 1}) > 0
            chances[is_remedy & (own[1].lookup(_CHALLENGES)[tails] > 0)] = 0
            products = cases.get(Products)
            names = products.owners[products.mentions.searchsorted(heads)].tolist()
        else:
            (tails, heads), examples = event_ties(cases, *own)
            chances = shipped_classifiers()["fact_event"].probability(examples)
            names = [cases.texts[head].lower() for head in heads.tolist()]
        tied = chances >= _LEAST_TIE
        if about is ABOUT_DRUGS:
            tied &= own[1].lookup({"lot": 1})[tails] == 0  # a lot is of one product
            best = best_of_each(tails, chances)
            tied[best] = chances[best] >= _LEAST_SOLE_TIE
        owners, mentions = rows[tails].tolist(), heads.tolist()
        for pair in tied.nonzero()[0].tolist():
            subjects[owners[pair]].append((mentions[pair], names[pair]))
    return subjects
