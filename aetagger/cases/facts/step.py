"""The facts step: ties each statement to its drugs or events, and keeps the best of each fact."""

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

import numpy as np
from msgspec.structs import replace

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, Range
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.context import Context
from aetagger.cases.facts.statements import TYPES, WITHDRAWALS, find_statements
from aetagger.cases.links.blame import describe_drug_pairs, drug_candidates
from aetagger.cases.links.products import Products
from aetagger.cases.links.roles import SUSPECT, TREATMENT, Roles, assign_roles
from aetagger.cases.pairs import Pairs, best_of_each, describe_pairs, nearby
from aetagger.document import Fact
from aetagger.kernels import Longs
from aetagger.labels import DRUGS
from aetagger.text.column import Column

ABOUT_DRUGS = ("action", "dechallenge", "rechallenge", "lot")
ABOUT_EVENTS = ("seriousness", "outcome")
_ONE_FOR_A_REPORT = ("age", "sex")
_IS_ABOUT_DRUG, _IS_ABOUT_EVENT = np.isin(TYPES, ABOUT_DRUGS), np.isin(TYPES, ABOUT_EVENTS)
_IS_CHALLENGE = np.isin(TYPES, ("dechallenge", "rechallenge"))
_DECHALLENGE, _LOT = TYPES.index("dechallenge"), TYPES.index("lot")
# The least probability of a tie. A fact about a drug also takes its likeliest drug at the second.
_LEAST_TIE, _LEAST_SOLE_TIE = 0.5, 0.1

# A statement, the mention that it is about, and what that mention names.
_Tie = tuple[int, int, object]
_Subjects = dict[int, list[tuple[int | None, object]]]  # the last two of those, by statement


def find_facts(cases: CaseBatch) -> None:
    """Set each report's facts."""
    first, stop, types, values, scores = find_statements(cases)
    if not len(first):
        return
    reports, origins = cases.batch.document_ids.take(first).tolist(), cases.bounds.tolist()
    subjects: _Subjects = defaultdict(list)
    for is_about, tie in ((_IS_ABOUT_DRUG, _tie_to_drugs), (_IS_ABOUT_EVENT, _tie_to_events)):
        if len(rows := is_about.take(types).nonzero()[0]):
            for row, mention, name in tie(cases, rows, (first[rows], stop[rows]), types[rows]):
                subjects[row].append((mention - origins[reports[row]], name))

    _keep_dechallenges_to_withdrawn(subjects, types.tolist(), values)

    starts, ends = (edges.tolist() for edges in cases.batch.offsets(first, stop))
    texts, rounded = cases.batch.slices(first, stop), scores.astype(np.float64).round(4).tolist()
    names, seen = list(map(TYPES.__getitem__, types.tolist())), set()
    for row in (-scores).argsort(kind="stable").tolist():
        report, type, value = reports[row], names[row], values[row]
        for entity, name in subjects.get(row) or [(None, None)]:
            key = (report, type) if type in _ONE_FOR_A_REPORT else (report, type, value, name)
            if key not in seen:
                seen.add(key)
                fact = Fact(type, value, starts[row], ends[row], texts[row], rounded[row], entity)
                cases.facts[report].append(fact)
                if value == "death":
                    cases.facts[report].append(replace(fact, type="outcome", value="fatal"))
    for report in set(reports):
        cases.facts[report].sort(key=attrgetter("start"))


def drug_ties(cases: CaseBatch, facts: Range, types: Longs, roles: Roles) -> tuple[Pairs, Examples]:
    """Describe each fact with each drug that it may be about. Heads are indexes of mentions."""
    tails, drugs = drug_candidates(cases, facts[0], roles)
    examples = _describe_drug_ties(cases, facts, types, Pairs(tails, drugs), roles)
    return Pairs(tails, cases.get(Products).mentions[drugs]), examples


def event_ties(cases: CaseBatch, facts: Range, types: Longs) -> tuple[Pairs, Examples]:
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
    traits["fact"] = Column(types[tails].astype(np.int32), TYPES)
    return Pairs(tails, heads), Examples(context.layers, ranges, traits)


def _keep_dechallenges_to_withdrawn(
    subjects: _Subjects, types: list[int], values: list[object]
) -> None:
    """Of the drugs that a dechallenge is tied to, keep those withdrawn or reduced, if any are."""
    withdrawn = {
        name for row, own in subjects.items() if values[row] in WITHDRAWALS for _, name in own
    }
    for row, own in subjects.items():
        if types[row] == _DECHALLENGE:
            own[:] = [subject for subject in own if subject[1] in withdrawn] or own


def _describe_drug_ties(
    cases: CaseBatch, facts: Range, types: Longs, pairs: Pairs, roles: Roles
) -> Examples:
    tails, drugs = pairs
    ranges, traits = describe_drug_pairs(cases, (facts[0][tails], facts[1][tails]), drugs, roles)
    traits["fact"] = Column(types[tails].astype(np.int32), TYPES)
    return Examples(cases.get(Context).layers, ranges, traits)


def _tie_to_drugs(cases: CaseBatch, rows: Longs, facts: Range, types: Longs) -> Iterator[_Tie]:
    """A fact with one candidate, a suspect, is about it. A remedy is never challenged."""
    if not cases.having(*DRUGS).any():
        return iter(())
    products, roles = cases.get(Products), cases.get(assign_roles)
    tails, drugs = drug_candidates(cases, facts[0], roles)
    own_roles = roles.indexes[products.owners[drugs]]
    chances = ((np.bincount(tails)[tails] == 1) & (own_roles == SUSPECT)).astype(np.float32)
    is_open = (chances == 0) & ~(_IS_CHALLENGE[types[tails]] & (own_roles == TREATMENT))
    if is_open.any():
        pairs = Pairs(tails[is_open], drugs[is_open])
        examples = _describe_drug_ties(cases, facts, types, pairs, roles)
        chances[is_open] = shipped_classifiers()["fact_drug"].probability(examples)
    tied = (chances >= _LEAST_TIE) & (types[tails] != _LOT)  # a lot is of one product
    best = best_of_each(tails, chances)
    tied[best] = chances[best] >= _LEAST_SOLE_TIE
    mentions, owners = products.mentions[drugs[tied]], products.owners[drugs[tied]]
    return zip(rows[tails[tied]].tolist(), mentions.tolist(), owners.tolist(), strict=True)


def _tie_to_events(cases: CaseBatch, rows: Longs, facts: Range, types: Longs) -> Iterator[_Tie]:
    (tails, heads), examples = event_ties(cases, facts, types)
    tied = shipped_classifiers()["fact_event"].probability(examples) >= _LEAST_TIE
    mentions = heads[tied].tolist()
    names = [cases.texts[mention].lower() for mention in mentions]
    return zip(rows[tails[tied]].tolist(), mentions, names, strict=True)
