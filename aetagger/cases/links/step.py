"""The links step: roles first, then the links that follow from them.

A link is what the report states. It is no finding of causation.
"""

import numpy as np

from aetagger.cases.case_batch import RELATION_TYPES, CaseBatch
from aetagger.cases.classifier.examples import Examples
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.context import ASSERTIONS, Context, count_in
from aetagger.cases.links.attributes import link_attributes
from aetagger.cases.links.blame import describe_drug_pairs, drug_candidates
from aetagger.cases.links.products import Products
from aetagger.cases.links.roles import assign_roles
from aetagger.cases.pairs import Pairs
from aetagger.kernels import Longs
from aetagger.labels import DRUGS
from aetagger.text.column import Column

_LEAST_EVENT_LINK = 0.5


def link_mentions(cases: CaseBatch) -> None:
    """Set each drug's role, and the links from drugs to their attributes and events."""
    if not cases.having(*DRUGS).any():
        return
    events, examples = event_pairs(cases, cases.get(assign_roles))
    blamed = shipped_classifiers()["event"].probability(examples) >= _LEAST_EVENT_LINK
    attributes = link_attributes(cases)
    tails = np.append(attributes.tails, events.tails[blamed])
    heads = np.append(attributes.heads, events.heads[blamed])
    meanings = map(cases.scheme.meaning, cases.spans.labels)
    types = [RELATION_TYPES.index(one) if one in RELATION_TYPES else -1 for one in meanings]
    links = np.array([np.take(types, cases.spans.label_ids[tails]), heads, tails], np.int32).T
    cases.links = links[np.lexsort((heads, tails))]


def event_pairs(cases: CaseBatch, roles: Longs) -> tuple[Pairs, Examples]:
    """Describe each event with each drug that it may be blamed on, as indexes of mentions.

    A denied event has no pair. One that is not the patient's present one has only its sentence's.
    """
    context, products, spans = cases.get(Context), cases.get(Products), cases.spans
    events = np.flatnonzero(cases.having("event") & ~context.asserted("negated"))
    candidates = drug_candidates(cases, spans.first[events], roles)
    tails, heads = events[candidates.tails], products.mentions[candidates.heads]
    sentences = cases.batch.sentence_ids.take(spans.first)
    kept = context.asserted("present", "possible")[tails] | (sentences[tails] == sentences[heads])
    kept &= ~context.asserted("negated")[heads]
    tails, heads = tails[kept], heads[kept]
    tokens = spans.first[tails], spans.stop[tails]
    ranges, traits = describe_drug_pairs(cases, tokens, candidates.heads[kept], roles)
    traits |= {
        "assertion": Column(context.assertions[tails], ASSERTIONS),
        "events_between": count_in(spans.first[events], ranges["between"], 1, 3),
    }
    return Pairs(tails, heads), Examples(context.layers, ranges, traits)
