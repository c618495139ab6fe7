"""Links doses, routes, frequencies, durations and indications to their drugs."""

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, bucket, flag
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.context import Context
from aetagger.cases.counting import count
from aetagger.cases.links.products import Products
from aetagger.cases.links.roles import BEGINNING
from aetagger.cases.pairs import Pairs, best_of_each, describe_pairs, nearby
from aetagger.labels import ATTRIBUTES
from aetagger.text.column import Column

# A form gives each attribute a line of its own.
_SENTENCES_BACK = 4
# An attribute takes a drug of another sentence, or a second drug, only at these probabilities.
_LEAST_ELSEWHERE, _LEAST_SHARED = 0.25, 0.5
_ALIGNMENTS = ("", "crossed", "from the start", "from the end", "matched")


def attribute_pairs(cases: CaseBatch) -> tuple[Pairs, Examples]:
    """Describe each attribute with each drug near it. The pairs hold indexes of mentions."""
    context, products, spans = cases.get(Context), cases.get(Products), cases.spans
    drugs = products.mentions[~products.is_alias]
    is_attribute = cases.having(*ATTRIBUTES, "indication") & ~context.asserted("negated")
    attributes = is_attribute.nonzero()[0]
    # The dose in "40 units instead of 14 units" was not taken.
    attributes = attributes[~context.has(context.beside(spans.first[attributes], 3, 0), "instead")]
    near = nearby(
        cases.batch, spans.first[attributes], spans.first[drugs], back=_SENTENCES_BACK, ahead=1
    )
    tails, heads = attributes[near.tails], drugs[near.heads]
    ranges, traits = describe_pairs(
        context,
        (spans.first[tails], spans.stop[tails]),
        (spans.first[heads], spans.stop[heads]),
        spans.first[drugs],
    )
    # Sorting by mask and then by place lets one search count the attributes of the tail's kind.
    width = len(cases.batch) + 1
    placed = np.sort(context.masks[attributes].astype(np.int64) * width + spans.first[attributes])
    base = context.masks[tails].astype(np.int64) * width
    between, before, after = (
        count(placed, (base + ranges[name][0], base + ranges[name][1]))
        for name in ("between", "before", "after")
    )
    # In "X and Y, 5 mg and 10 mg", a pair has the same place in its sentence's two lists.
    from_start = before == count(spans.first[drugs], ranges["head_before"])
    from_end = after == count(spans.first[drugs], ranges["head_after"])
    traits |= {
        "attribute": context.mask(tails),
        "alike_between": bucket(between, 1),
        "parallel": Column((before + after > 0) * (1 + from_start + 2 * from_end), _ALIGNMENTS),
        "respectively": flag(context.has(ranges["after"], "respectively")),
    }
    return Pairs(tails, heads), Examples(context.layers, ranges, traits)


def link_attributes(cases: CaseBatch) -> Pairs:
    """Return the attributes and their drugs. Drugs may share an indication, but never a dose."""
    if not cases.having(*ATTRIBUTES, "indication").any():
        return Pairs(np.empty(0, np.int64), np.empty(0, np.int64))
    (tails, heads), examples = attribute_pairs(cases)
    chances = shipped_classifiers()["attribute"].probability(examples)
    context, best = cases.get(Context), best_of_each(tails, chances)
    is_near = context.sentences[tails] == context.sentences[heads]
    kept = (chances >= _LEAST_SHARED) & cases.having("indication")[tails] & is_near
    kept &= examples.traits["alike_between"].ids == 0
    # In "on X for gout, was given Y", a verb parts the second drug from the indication's own.
    drugs = cases.spans.first.take([heads, heads[best][tails[best].searchsorted(tails)]])
    kept &= ~context.has((drugs.min(axis=0), drugs.max(axis=0)), *BEGINNING)
    kept[best] = is_near[best] | (chances[best] >= _LEAST_ELSEWHERE)
    return Pairs(tails[kept], heads[kept])
