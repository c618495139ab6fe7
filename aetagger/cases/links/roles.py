"""Gives each product its role in the report: suspect, concomitant, treatment or past."""

import re
from functools import lru_cache
from typing import Any, NamedTuple, get_args

import numpy as np

from aetagger.cases.assertion.forms import form_answers
from aetagger.cases.assertion.scoped import scope_mentions
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, Numbers, bucket, flag
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.context import Context
from aetagger.cases.counting import count_in
from aetagger.cases.links.products import Products, product_names
from aetagger.document import Assertion, Role
from aetagger.kernels import Flags, Floats, Ints, Longs
from aetagger.text.column import Column

ROLES: tuple[str, ...] = (*get_args(Role), "none")
SUSPECT, TREATMENT, NO_ROLE = map(ROLES.index, ("suspect", "treatment", "none"))
# In a report with no suspect, the likeliest product becomes one at this probability.
_LEAST_SOLE_SUSPECT = 0.25
_IMPLIED: dict[str, tuple[Assertion, ...]] = {
    "past": ("historical",),
    "none": ("negated", "hypothetical", "other_person"),
}
_IMPLIED_ODDS = 6.0
BEGINNING = ("start", "new", "give", "prescribe", "receive", "switch")
_VERB_REACH = 6  # tokens after a drug, as in "X 5 mg was started"
_CERTAIN = np.eye(len(ROLES), dtype=np.float32)
_FIELDS = frozenset(("drug_roles", "vaccine_types"))
_WORD = re.compile(r"[^\W\d_]{4,}")


class Roles(NamedTuple):
    """Each product's index in ROLES, and its probability of being a suspect."""

    indexes: Longs
    suspicion: Floats


def role_examples(cases: CaseBatch) -> Examples:
    """Describe each drug mention. Those of one product are classified together."""
    context, products, spans = cases.get(Context), cases.get(Products), cases.spans
    first, owners, leaders = products.first, products.owners, products.leaders
    ranges = context.ranges(first, products.stop)
    report = ranges["earlier"][0], ranges["later"][1]
    so_far = report[0], ranges["before"][1]
    topics, answers = cases.get(scope_mentions).topics, cases.get(form_answers)
    events = spans.first[cases.having("event") & (topics.ids == 0) & context.asserted("present")]
    # Events that a verb such as "had" or "developed" introduces.
    onsets = events[context.has(context.beside(events, 2, 0), "have", "onset", "cause")]
    third_sentence = cases.batch.sentence_bounds.take(
        cases.batch.sentence_ids[first] + 3, mode="clip"
    )
    each = np.arange(len(first), dtype=np.int32)
    is_leader = leaders[owners] == each
    before_first = report[0], first[leaders][owners]
    traits = {
        "name": Column(each, products.names),
        "ending": Column(each, [name[-3:] for name in products.names]),
        "vaccine": flag(products.is_vaccine),
        "section": context.section(first),
        "cue": Column(topics.ids[products.mentions], topics.keys),
        "answer": Column(answers.ids[products.mentions], answers.keys),
        "mention": Column(is_leader + 2 * products.is_alias, ("again", "first", "alias", "alias")),
        "mentions": bucket(np.bincount(owners, ~products.is_alias)[owners], 2, 3, 4),
        "products": count_in(first[leaders], report, 2, 3, 5),
        "products_before": count_in(first[leaders], before_first, 1, 2, 4),
        "events_before": count_in(events, so_far, 1),
        "events_before_first": count_in(events, before_first, 1),
        "events_after": count_in(events, (first, report[1]), 1),
        "onset_follows": count_in(onsets, (first, np.minimum(third_sentence, report[1])), 1),
        "event_count": count_in(events, report, 1, 2, 3, 5, 8),
        "exposures_before": count_in(context.grouped("vaccine", "dose"), so_far, 1),
        "overtaken": _overtaken(context, products, events, report[1]),
        "interaction": flag(context.has(report, "interaction", "both")),
        "vaccine_words": count_in(context.grouped("vaccine"), report, 1),
    }
    return Examples(context.layers, ranges, traits)


def _overtaken(context: Context, products: Products, events: Ints, ends: Numbers) -> Column:
    """Say if another drug comes between each mention and the next event, and if it was begun."""
    first, ranks = products.first, context.layers.ranks_of("frame")
    event = np.concatenate([events, [len(context.batch)]]).take(events.searchsorted(first))
    last = first.searchsorted(event) - 1
    # Drugs with only list punctuation between them have one rank.
    is_overtaken = (event < ends) & (ranks.take(first[last]) > ranks.take(first))
    is_overtaken &= products.owners[last] != products.owners
    is_begun = context.has((first, np.minimum(event, first[last] + _VERB_REACH)), *BEGINNING)
    return Column(is_overtaken * (1 + is_begun), ("no", "by a drug", "by a new drug"))


def assign_roles(cases: CaseBatch) -> Roles:
    """Return the roles of the products. Get them with `cases.get(assign_roles)`."""
    products = cases.get(Products)
    chances = _CERTAIN.take(np.full(len(products.leaders), SUSPECT), axis=0)
    # Where a report names only vaccines that were given, they are its suspects.
    reports = products.reports[products.leaders]
    is_open = np.bincount(reports, ~given_vaccines(cases))[reports] > 0
    if len(rows := is_open[products.owners].nonzero()[0]):
        owners = (is_open.cumsum() - 1)[products.owners[rows]]
        classifier = shipped_classifiers()["role"]
        chances[is_open] = classifier.probabilities(role_examples(cases), rows, owners=owners)
    _follow_assertions(cases, chances)
    _follow_coded_roles(cases, chances)
    return choose_roles(cases, chances)


def given_vaccines(cases: CaseBatch) -> Flags:
    """Mark the vaccines that are first named as present, outside any section."""
    context, products = cases.get(Context), cases.get(Products)
    leaders = products.leaders
    is_given: Flags = context.asserted("present")[products.mentions[leaders]]
    is_given &= products.is_vaccine[leaders]
    is_given &= context.section(products.first[leaders]).ids == 0
    return is_given


def choose_roles(cases: CaseBatch, chances: Floats) -> Roles:
    """Return each product's likeliest role. A report is nearly always about some product."""
    products = cases.get(Products)
    reports = products.reports[products.leaders]
    roles: Longs = chances.argmax(axis=1)
    suspicion, best = chances[:, SUSPECT], np.zeros(len(cases.documents), np.float32)
    np.maximum.at(best, reports, suspicion)
    roles[(suspicion == best[reports]) & (suspicion >= _LEAST_SOLE_SUSPECT)] = SUSPECT
    return Roles(roles, suspicion)


def _follow_assertions(cases: CaseBatch, chances: Floats) -> None:
    """Favour the role that every mention of a product implies by its assertion."""
    context, products = cases.get(Context), cases.get(Products)
    if not context.assertions[products.mentions].any():  # all are present
        return
    for role, assertions in _IMPLIED.items():
        others = ~context.asserted(*assertions)[products.mentions]
        chances[np.bincount(products.owners, others) == 0, ROLES.index(role)] *= _IMPLIED_ODDS
    chances /= chances.sum(axis=1, keepdims=True)


def _follow_coded_roles(cases: CaseBatch, chances: Floats) -> None:
    """Let a report's own fields settle which products are its suspects."""
    products = cases.get(Products)
    if all(map(_FIELDS.isdisjoint, cases.metas)):
        return
    reports = products.reports[products.leaders].tolist()
    fields = {report: _coded_roles(cases.metas[report]) for report in set(reports)}
    is_vaers = np.array(["vaccine_types" in cases.metas[report] for report in reports], np.bool_)
    has_suspects = np.array(["suspect" in fields[report].values() for report in reports], np.bool_)
    # VAERS and its reporters name a vaccine in very different ways, and it codes no other drug.
    is_vaccine = products.is_vaccine[products.leaders]
    chances[has_suspects & ~(is_vaers & is_vaccine), SUSPECT] = 0
    coded: dict[int, int] = {}
    may_be_coded = (is_vaccine | ~is_vaers)[products.owners].nonzero()[0]
    owners = products.owners.tolist()
    for drug in may_be_coded.tolist():
        if (owner := owners[drug]) not in coded:
            keys = products.names[drug], *_WORD.findall(products.texts[drug].lower())
            if role := next(filter(None, map(fields[reports[owner]].get, keys)), None):
                coded[owner] = ROLES.index(role)
    chances[list(coded)] = _CERTAIN.take(list(coded.values()), axis=0)


def _coded_roles(meta: dict[str, Any]) -> dict[str, str]:
    """Return the role of each name and word in a report's coded drugs."""
    given = meta.get("drug_roles")
    if given is None and "vaccine_types" in meta:
        given = dict.fromkeys(meta.get("coded_drugs", ()), "suspect")
    return _roles_by_key(*given.items()) if given else {}


@lru_cache(maxsize=4096)
def _roles_by_key(*drugs: tuple[str, str]) -> dict[str, str]:
    """Return the role of each key of the (name, role) pairs. A suspect's key wins."""
    ranked = sorted(drugs, key=lambda drug: drug[1] == "suspect")
    return {key: role for name, role in ranked for key in _keys_of(name)}


@lru_cache(maxsize=4096)
def _keys_of(name: str) -> list[str]:
    """Return what a mention must share with a coded name: a concept, or a leading word."""
    parts = [part for part in map(str.strip, re.split(r"[()\[\]\\/]", name.lower())) if part]
    leading = [word for part in parts for word in _WORD.findall(part)[:1]]
    return product_names([name, *parts]) + leading
