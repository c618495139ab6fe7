"""Links events to the drugs that the report blames them on."""

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, flag
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.context import ASSERTIONS, Context, count, count_in, is_among
from aetagger.cases.links.blame import describe_drug_pairs, drug_candidates
from aetagger.cases.links.products import Products
from aetagger.cases.links.roles import SUSPECT, Roles, assign_roles
from aetagger.cases.pairs import Pairs, best_of_each
from aetagger.kernels import Flags, Ints, Longs
from aetagger.text.column import Column

# The least probability of an event's link. No link is better than a wrong one.
_LEAST_FOR_SUSPECT, _LEAST_FOR_CO_SUSPECT, _LEAST_FOR_OTHER = 0.45, 0.25, 0.8
_LONGEST_JOINT = 2  # words
_BLAMING = ("on", "from", "with", "after", "due_to", "during")
_RELIEVING = ("treat", "help", "resolve", "improve", "switch")


def link_events(cases: CaseBatch) -> Pairs:
    """Return the events and their drugs. An event has one link to each product."""
    products = cases.get(Products)
    (tails, heads), examples = event_pairs(cases, cases.get(assign_roles))
    chances = shipped_classifiers()["event"].probability(examples)
    is_suspect = examples.traits["role"].ids == SUSPECT
    blamed = chances >= np.where(is_suspect, _LEAST_FOR_SUSPECT, _LEAST_FOR_OTHER)
    # Suspects share an event whose own sentence names none of them.
    is_unclaimed = is_suspect & (examples.traits["suspects_in_sentence"].ids == 0)
    blamed |= is_unclaimed & is_among(tails, tails[blamed]) & (chances >= _LEAST_FOR_CO_SUSPECT)
    drugs = products.mentions.searchsorted(heads[blamed])
    links = tails[blamed] * len(products.leaders) + products.owners[drugs]
    best = best_of_each(links, chances[blamed] - products.is_alias[drugs])
    return Pairs(tails[blamed][best], heads[blamed][best])


def _attachments(cases: CaseBatch, events: Longs, tails: Longs, heads: Longs) -> Column:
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
    drugs = products.first[drug], spans.first[heads]
    low, high = np.minimum(*drugs), np.maximum(*drugs)
    is_listed = ranks.take(low) == ranks.take(high)
    is_listed &= count(spans.first[events], (low, high)) == 0
    is_listed |= products.owners[drug] == products.owners[products.mentions.searchsorted(heads)]
    return Column((is_caused | is_on) * (1 + is_listed), ("", "to another", "to this"))


def event_pairs(cases: CaseBatch, roles: Roles) -> tuple[Pairs, Examples]:
    """Describe each event with each drug that it may be blamed on, as indexes of mentions.

    A denied event has no pair. One that is not the patient's present one has only its sentence's.
    """
    context, products, spans = cases.get(Context), cases.get(Products), cases.spans
    events = (cases.having("event") & ~context.asserted("negated")).nonzero()[0]
    candidates = drug_candidates(cases, spans.first[events], roles)
    tails, heads = events[candidates.tails], products.mentions[candidates.heads]
    sentences = context.sentences
    kept = context.asserted("present", "possible")[tails] | (sentences[tails] == sentences[heads])
    kept &= ~context.asserted("negated")[heads]
    tails, heads = tails[kept], heads[kept]
    tokens = spans.first[tails], spans.stop[tails]
    ranges, traits = describe_drug_pairs(cases, tokens, candidates.heads[kept], roles)
    events_between = count_in(spans.first[events], ranges["between"], 1, 3)
    traits |= {
        "attached": _attachments(cases, events, tails, heads),
        "crosses": flag((events_between.ids > 0) & (traits["passed"].ids > 0)),
        "assertion": Column(context.assertions[tails], ASSERTIONS),
        "events_between": events_between,
    }
    return Pairs(tails, heads), Examples(context.layers, ranges, traits)
