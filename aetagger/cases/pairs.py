"""Pairs of a tail (a dose, an event, a fact) and a head that it may belong to (a drug, a time)."""

from typing import NamedTuple

import numpy as np

from aetagger.cases.classifier.examples import Numbers, Range, bucket
from aetagger.cases.context import Context
from aetagger.kernels import Floats, Longs
from aetagger.text.batch import Batch
from aetagger.text.column import Column


class Pairs(NamedTuple):
    """Indexes of tails and of heads, ordered by tail."""

    tails: Longs
    heads: Longs


def nearby(
    batch: Batch, tails: Numbers, heads: Numbers, *, most: int = 4, back: int = 0, ahead: int = 0
) -> Pairs:
    """Pair each tail with the `most` nearest heads on each side, given their first tokens.

    `heads` must be sorted. A head is in the tail's report, and at most `back` sentences before
    its sentence or `ahead` after it.
    """
    if not len(heads):
        return Pairs(np.empty(0, np.int64), np.empty(0, np.int64))
    places = heads.searchsorted(tails, side="right")[:, None] + np.arange(-most, most)
    tokens = heads.take(places, mode="clip")
    distance = batch.sentence_ids[tokens] - batch.sentence_ids[tails][:, None]
    kept = (places >= 0) & (places < len(heads)) & (distance >= -back) & (distance <= ahead)
    kept &= batch.document_ids[tokens] == batch.document_ids[tails][:, None]
    return Pairs(kept.nonzero()[0], places[kept])


def describe_pairs(
    context: Context, tails: Range, heads: Range, rivals: Numbers
) -> tuple[dict[str, Range], dict[str, Column]]:
    """Return the ranges and traits that every kind of pair has, given the tokens of each pair.

    `rivals` holds the sorted first tokens of all the heads.
    """
    batch = context.batch
    follows = heads[0] > tails[0]
    between = np.where(follows, tails[1], heads[1]), np.where(follows, heads[0], tails[0])
    ranges = context.ranges(*tails) | context.ranges(*heads, "head_") | {"between": between}
    sentences = abs(batch.sentence_ids[heads[0]] - batch.sentence_ids[tails[0]]).clip(max=2)
    passed = (rivals.searchsorted(between[1]) - rivals.searchsorted(between[0])).clip(0, 2)
    ranks = context.layers.ranks_of("word")
    distance = ranks[between[1]] - ranks[between[0]]

    # The nearest head on the tail's other side, if its sentence has one.
    opposite = rivals.searchsorted(tails[0], side="right") - follows
    rival = rivals.take(opposite, mode="clip")
    is_rivalled = batch.sentence_ids[rival] == batch.sentence_ids[tails[0]]
    is_rivalled &= (opposite >= 0) & (opposite < len(rivals))
    rival_is_nearer = abs(ranks[rival] - ranks[tails[0]]) - 1 < distance
    traits = {
        "side": Column(3 * follows + sentences, _SIDES),
        "passed": Column(passed, ("nearest", "second nearest", "further")),
        "distance": bucket(distance, 1, 2, 3, 4, 6, 9, 14, 25, 50),
        "rival": Column(is_rivalled * (1 + rival_is_nearer), ("no rival", "far", "near")),
        "section": context.section(tails[0]),
        "head_section": context.section(heads[0]),
    }
    return ranges, traits


_SIDES = tuple(
    f"{side}, {place}"
    for side in ("before", "after")
    for place in ("same sentence", "adjacent sentence", "further sentence")
)
SAME_SENTENCE = {side: 1 for side in _SIDES if side.endswith("same sentence")}


def best_of_each(tails: Numbers, scores: Floats) -> Longs:
    """Return the index of the best pair of each tail. The earlier wins a tie."""
    order = np.lexsort((-scores, tails))
    best: Longs = order[np.diff(tails[order], prepend=-1) != 0]
    return best
