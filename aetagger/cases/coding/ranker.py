"""Chooses among candidates by logistic regression, which `resources/coding_ranker.py` fits."""

import math
from dataclasses import dataclass

import msgspec
import numpy as np

from aetagger.cases.coding.candidates import FEATURES, PLACES
from aetagger.cases.coding.term_index import Kind
from aetagger.cases.coding.word_rules import word_rules
from aetagger.kernels import Bytes, Flags, Floats, Ints, kernel
from aetagger.resources.loader import resource_path

RANKER_FILE = "coding_ranker.json"
HIGHEST_RANKED = 0.999  # only a listed term scores 1
FORBIDDEN = -50.0  # the weight of a feature that rules a candidate out


class SavedRanker(msgspec.Struct):
    """The file holds one of these for drugs and one for conditions, which procedures share."""

    threshold: float
    weights: dict[str, float]


@dataclass(frozen=True)
class Ranker:
    """A weight for each of FEATURES, and the lowest probability at which a mention is coded."""

    weights: Floats
    threshold: float

    @classmethod
    def of(cls, saved: SavedRanker, kind: Kind) -> "Ranker":
        """Join learned weights with the words that `coding_words.toml` says are never dropped."""
        weights = dict(saved.weights)
        for where, names in word_rules().never_dropped[kind].items():
            for place in PLACES[1:] if where == "anywhere" else [where]:
                weights.update({f"{place} {name}": FORBIDDEN for name in names})
        return cls(
            np.array([weights.get(name, 0) for name in FEATURES], np.float32), saved.threshold
        )


@kernel
def choose(
    weights: Floats,
    thresholds: Floats,
    kinds: Ints,
    candidates: Ints,
    features: Bytes,
    is_exact: Flags,
    numbers: Ints,
    scores: Ints,
) -> None:
    """Write each mention's best concept number and its score in thousandths, or -1 and 0.

    `weights` and `thresholds` have a row for each kind.
    """
    for row in range(len(candidates)):
        number, best = candidates[row, 0], 1.0 * is_exact[row]
        for column in range(0 if is_exact[row] else candidates.shape[1]):
            if candidates[row, column] >= 0:
                log_odds = 0.0
                for at in range(features.shape[2]):
                    log_odds += weights[kinds[row], features[row, column, at]]
                probability = 1 / (1 + math.exp(-max(log_odds, FORBIDDEN)))
                if probability > best:
                    number, best = candidates[row, column], min(probability, HIGHEST_RANKED)
        is_coded = number >= 0 and best >= thresholds[kinds[row]]
        numbers[row], scores[row] = number if is_coded else -1, is_coded * int(1000 * best + 0.5)


def shipped_rankers() -> dict[Kind, Ranker]:
    """Load the ranker of each kind."""
    saved = msgspec.json.decode(
        resource_path(RANKER_FILE).read_bytes(), type=dict[Kind, SavedRanker]
    )
    rankers = {kind: Ranker.of(one, kind) for kind, one in saved.items()}
    return rankers | {Kind.PROCEDURE: rankers[Kind.CONDITION]}
