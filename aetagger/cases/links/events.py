"""Links events to the drugs that the report blames them on."""

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, Numbers, bucket
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.context import ASSERTIONS, Context
from aetagger.cases.counting import count, count_in
from aetagger.cases.links.blame import describe_drug_pairs, drug_candidates
from aetagger.cases.links.products import Products
from aetagger.cases.links.roles import SUSPECT, TREATMENT, Roles, assign_roles
from aetagger.cases.pairs import Pairs, best_of_each
from aetagger.kernels import Flags, Ints, Longs
from aetagger.text.column import Column

# The least probability of an event's link. No link is better than a wrong one.
_LEAST_FOR_SUSPECT, _LEAST_FOR_OTHER = 0.4, 0.7
# Below the first, a remedy takes no event. From the second, a suspect may need no classifier.
_FAINT_SUSPICION, _PLAIN_SUSPICION = 0.1, 0.8
_LONGEST_JOINT = 2  # words
_BLAMING = ("on", "from", "with", "after", "due_to", "during")
_RELIEVING = ("treat", "help", "resolve", "improve", "switch")
_ORDERS = ("drug first", "event first", "drug between events")
_EPISODES = ("no suspect yet", "later", "same", "earlier")


def link_events(cases: CaseBatch) -> Pairs:
    """Return the events and their drugs. An event has one link to each product."""
    products, roles = cases.get(Products), cases.get(assign_roles)
    tails, drugs = _candidates(cases, roles)
    chances = _are_certain(cases, tails, drugs, roles).astype(np.float32)
    if len(rest := (chances == 0).nonzero()[0]):
        examples = _describe(cases, tails[rest], drugs[rest], roles)
        chances[rest] = shipped_classifiers()["event"].probability(examples)
    owners = products.owners[drugs]
    least = np.where(roles.indexes[owners] == SUSPECT, _LEAST_FOR_SUSPECT, _LEAST_FOR_OTHER)
    blamed = (chances >= least).nonzero()[0]
    links = (tails * len(products.leaders) + owners)[blamed]
    best = blamed[best_of_each(links, (chances - products.is_alias[drugs])[blamed])]
    return Pairs(tails[best], products.mentions[drugs[best]])


def event_pairs(cases: CaseBatch, roles: Roles) -> tuple[Pairs, Examples]:
    """Describe each event with each drug that it may be blamed on, as indexes of mentions."""
    tails, drugs = _candidates(cases, roles)
    return Pairs(tails, cases.get(Products).mentions[drugs]), _describe(cases, tails, drugs, roles)


def _events(cases: CaseBatch) -> Longs:
    return (cases.having("event") & ~cases.get(Context).asserted("negated")).nonzero()[0]


def _candidates(cases: CaseBatch, roles: Roles) -> Pairs:
    """Pair events with drugs, as indexes of Products.

    An event that is not the patient's present one has only the drugs of its sentence. A present
    one has none that is plainly a remedy.
    """
    context, products, events = cases.get(Context), cases.get(Products), cases.get(_events)
    rows, drugs = drug_candidates(cases, cases.spans.first[events], roles)
    tails, heads = events[rows], products.mentions[drugs]
    is_remedy = (roles.indexes == TREATMENT) & (roles.suspicion < _FAINT_SUSPICION)
    kept = np.where(
        context.asserted("present", "possible")[tails],
        ~is_remedy[products.owners[drugs]],
        context.sentences[tails] == context.sentences[heads],
    )
    kept &= ~context.asserted("negated")[heads]
    return Pairs(tails[kept], drugs[kept])


def _are_certain(cases: CaseBatch, tails: Longs, drugs: Longs, roles: Roles) -> Flags:
    """A plain suspect takes each later event whose sentence has no other drug and clears none.

    Of several suspects only vaccines are plain, since they are given together.
    """
    context, products = cases.get(Context), cases.get(Products)
    reports = products.reports[products.leaders]
    is_sole = np.bincount(reports, roles.indexes == SUSPECT)[reports] == 1
    is_vaccine = products.is_vaccine[products.leaders]
    is_plain = (roles.suspicion >= _PLAIN_SUSPICION) & (is_sole | is_vaccine)
    tokens = cases.spans.first[tails]
    _, opening, closing, _ = context.bounds(tokens)
    is_certain: Flags = is_plain[products.owners[drugs]] & (products.first[drugs] < tokens)
    is_certain &= count(products.first, (opening, closing)) == (products.first[drugs] >= opening)
    is_certain &= ~context.has((opening, closing), "cleared", "not", "due_to")
    return is_certain


def _describe(cases: CaseBatch, tails: Longs, drugs: Longs, roles: Roles) -> Examples:
    context, products, spans = cases.get(Context), cases.get(Products), cases.spans
    events = spans.first[cases.get(_events)]
    tokens = spans.first[tails], spans.stop[tails]
    ranges, traits = describe_drug_pairs(cases, tokens, drugs, roles)
    report = ranges["earlier"][0], ranges["later"][1]
    # An event that comes before the drug is told first, or else is what the drug was given for.
    is_followed = count(events, (products.first[drugs], report[1])) > 0
    # In "A and B, from X and Y respectively", a pair is as far from the end of each list.
    is_paired = context.has(ranges["after"], "respectively")
    is_matched = count(events, ranges["after"]) == count(products.first, ranges["head_after"])
    is_matched &= ranges["after"][1] == ranges["head_after"][1]
    traits |= {
        "respectively": Column(is_paired * (1 + is_matched), ("", "crossed", "matched")),
        "episode": _episodes(cases, drugs, ranges["after"][1], roles),
        "order": Column((traits["named_before"].ids == 0) * (1 + is_followed), _ORDERS),
        "attached": _attachments(cases, tails, drugs),
        "suspicion": bucket(100 * roles.suspicion[products.owners[drugs]], 10, 30, 50, 70, 90),
        "vaccine_words": count_in(context.grouped("vaccine"), report, 1),
        "assertion": Column(context.assertions[tails], ASSERTIONS),
    }
    return Examples(context.layers, ranges, traits)


def _episodes(cases: CaseBatch, drugs: Longs, closings: Numbers, roles: Roles) -> Column:
    """Say if events part a drug from the newest suspect, as in "X caused A. Then Y caused B"."""
    products, events = cases.get(Products), cases.spans.first[cases.get(_events)]
    named = products.first[products.leaders]
    suspects = np.concatenate([[-1], named[roles.indexes == SUSPECT]])
    newest = suspects.take(suspects.searchsorted(closings) - 1)
    lag = events.searchsorted(newest) - events.searchsorted(named[products.owners[drugs]])
    is_in_report = newest >= cases.get(Context).bounds(products.first[drugs])[0]
    return Column(is_in_report * (2 + np.sign(lag)), _EPISODES)


def _attachments(cases: CaseBatch, tails: Longs, drugs: Longs) -> Column:
    """Say whether an event is written onto a drug, as in "cough on X" and "X caused a cough"."""
    context, products, spans = cases.get(Context), cases.get(Products), cases.spans
    ranks, sentences = context.layers.ranks_of("frame"), cases.batch.sentence_ids

    def is_short(first: Ints, stop: Ints) -> Flags:
        words = ranks.take(stop) - ranks.take(first)
        few_words: Flags = (first <= stop) & (words <= _LONGEST_JOINT)
        few_words &= sentences.take(first - 1) == sentences.take(stop)
        return few_words

    following = products.first.searchsorted(spans.first[tails])
    before, following = np.maximum(following - 1, 0), np.minimum(following, len(products.first) - 1)
    left = products.stop[before], spans.first[tails]
    right = spans.stop[tails], products.first[following]
    is_caused = is_short(*left) & context.has(left, "cause")
    is_on = is_short(*right) & context.has(right, *_BLAMING) & ~context.has(right, *_RELIEVING)
    drug = np.where(is_caused, before, following)
    # Drugs with only list punctuation between them are blamed together.
    both = products.first[drug], products.first[drugs]
    low, high = np.minimum(*both), np.maximum(*both)
    is_listed = ranks.take(low) == ranks.take(high)
    is_listed &= count(spans.first[cases.get(_events)], (low, high)) == 0
    is_listed |= products.owners[drug] == products.owners[drugs]
    return Column((is_caused | is_on) * (1 + is_listed), ("", "to another", "to this"))
