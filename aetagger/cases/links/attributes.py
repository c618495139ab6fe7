"""Links doses, routes, frequencies, durations and indications to their drugs."""

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, flag
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.context import Context, count_in
from aetagger.cases.links.products import Products
from aetagger.cases.pairs import Pairs, best_of_each, describe_pairs, nearby
from aetagger.kernels import Ints, Longs
from aetagger.labels import ATTRIBUTES
from aetagger.text.column import Column

# A form gives each attribute a line of its own.
_SENTENCES_BACK = 4
# An attribute takes a drug of another sentence, or a second drug, only at these probabilities.
_LEAST_ELSEWHERE, _LEAST_SHARED = 0.25, 0.5


def attribute_pairs(cases: CaseBatch) -> tuple[Pairs, Examples]:
    """Describe each attribute with each drug near it. The pairs hold indexes of mentions."""
    context, products, spans = cases.get(Context), cases.get(Products), cases.spans
    drugs = products.mentions[~products.is_alias]
    attributes = np.flatnonzero(
        cases.having(*ATTRIBUTES, "indication") & ~context.asserted("negated")
    )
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
    low, high = ranges["between"]
    traits |= {
        "attribute": context.mask(tails),
        "alike_between": count_in(placed, (base + low, base + high), 1),
        "parallel": _parallel_lists(cases, placed, base, tails, spans.first[drugs], near.heads),
        "respectively": flag(context.has(ranges["after"], "respectively")),
    }
    return Pairs(tails, heads), Examples(context.layers, ranges, traits)


def link_attributes(cases: CaseBatch) -> Pairs:
    """Return the attributes and their drugs. Drugs may share an indication, but never a dose."""
    if not cases.having(*ATTRIBUTES, "indication").any():
        return Pairs(np.empty(0, np.int64), np.empty(0, np.int64))
    (tails, heads), examples = attribute_pairs(cases)
    chances = shipped_classifiers()["attribute"].probability(examples)
    sentences = cases.get(Context).sentences
    kept = (chances >= _LEAST_SHARED) & cases.having("indication")[tails]
    kept &= (examples.traits["alike_between"].ids == 0) & (sentences[tails] == sentences[heads])
    best = best_of_each(tails, chances)
    is_near = sentences[tails[best]] == sentences[heads[best]]
    kept[best] = is_near | (chances[best] >= _LEAST_ELSEWHERE)
    return Pairs(tails[kept], heads[kept])


def _parallel_lists(
    cases: CaseBatch, placed: Longs, base: Longs, tails: Longs, drugs: Ints, heads: Longs
) -> Column:
    """In "X and Y, 5 mg and 10 mg", say if a pair is as far from the end of each list."""
    batch, tokens = cases.batch, cases.spans.first[tails]
    _, opening, closing, _ = cases.get(Context).bounds(tokens)
    following = drugs.searchsorted(tokens)
    closing = np.minimum(closing, np.append(drugs, len(batch))[following])
    start = placed.searchsorted(base + drugs.take(following - 1, mode="clip"))
    stop = placed.searchsorted(base + closing)
    # The list of drugs goes back to the last attribute of this kind, within the sentence.
    opening = np.maximum(opening, np.where(start > 0, placed[start - 1] - base, 0))
    drug_count = following - drugs.searchsorted(opening)
    are_parallel = (stop - start > 1) & (drug_count >= stop - start)
    matched = stop - placed.searchsorted(base + tokens) == following - heads
    return Column(are_parallel * (1 + matched), ("", "crossed", "matched"))
