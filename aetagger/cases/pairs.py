"""Pairs of a tail (a dose, an event, a fact) and a head that it may belong to (a drug, a time)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aetagger.cases.classifier.examples import Numbers, Range, bucket
from aetagger.cases.context import Context
from aetagger.cases.counting import count_in
from aetagger.kernels import Floats, Ints, Longs, kernel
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
    tails, heads = tails.astype(np.int32), heads.astype(np.int32)
    following = heads.searchsorted(tails, side="right")
    pairs = np.empty((2, 2 * most * len(tails)), np.int64)
    owners = batch.sentence_ids, batch.document_ids
    count = _pair_up(tails, heads, following, *owners, most, back, ahead, pairs)
    return Pairs(pairs[0, :count], pairs[1, :count])


@kernel
def _pair_up(
    tails: Ints,
    heads: Ints,
    following: Longs,
    sentences: Ints,
    reports: Ints,
    most: int,
    back: int,
    ahead: int,
    pairs: Longs,
) -> int:
    count = 0
    for tail in range(len(tails)):
        for head in range(max(following[tail] - most, 0), min(following[tail] + most, len(heads))):
            distance = sentences[heads[head]] - sentences[tails[tail]]
            if -back <= distance <= ahead and reports[heads[head]] == reports[tails[tail]]:
                pairs[0, count], pairs[1, count] = tail, head
                count += 1
    return count


def describe_pairs(
    context: Context, tails: Range, heads: Range, rivals: Numbers
) -> tuple[dict[str, Range], dict[str, Column]]:
    """Return the ranges and traits that every kind of pair has, given the tokens of each pair.

    `rivals` holds the sorted first tokens of all the heads.
    """
    sentence_ids, ranks = context.batch.sentence_ids, context.layers.ranks_of("word")
    follows = heads[0] > tails[0]
    between = np.where(follows, tails[1], heads[1]), np.where(follows, heads[0], tails[0])
    ranges = context.ranges(*tails) | context.ranges(*heads, "head_") | {"between": between}
    own_sentence = sentence_ids.take(tails[0])
    sentences = np.minimum(abs(sentence_ids.take(heads[0]) - own_sentence), 2)
    passed = count_in(rivals, between, 1, 2)
    distance = ranks.take(between[1]) - ranks.take(between[0])

    # The nearest head on the tail's other side, if its sentence has one.
    opposite = rivals.searchsorted(tails[0], side="right") - follows
    rival = rivals.take(opposite, mode="clip")
    is_rivalled = sentence_ids.take(rival) == own_sentence
    is_rivalled &= (opposite >= 0) & (opposite < len(rivals))
    rival_is_nearer = abs(ranks.take(rival) - ranks.take(tails[0])) <= distance
    traits = {
        "side": Column(3 * follows + sentences, _SIDES),
        "passed": Column(passed.ids, ("nearest", "second nearest", "further")),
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
    best = tails.argsort(kind="stable")
    return best[: _keep_best(tails.astype(np.int64), scores.astype(np.float64), best)]


@kernel
def _keep_best(tails: Longs, scores: NDArray[np.float64], order: Longs) -> int:
    count = 0
    for index in range(len(order)):
        pair = order[index]
        is_new = count == 0 or tails[pair] != tails[order[count - 1]]
        count += is_new
        if is_new or scores[pair] > scores[order[count - 1]]:
            order[count - 1] = pair
    return count
