"""Chooses among candidates by logistic regression, which `resources/coding_ranker.py` fits."""

from dataclasses import dataclass
from functools import cache

import msgspec
import numpy as np

from aetagger.cases.coding.candidates import FEATURES, PLACES, Candidates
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

    def choose(self, candidates: Candidates) -> tuple[Ints, Floats]:
        """Return each mention's best concept number and its probability, which is 0 for none."""
        numbers = candidates.numbers[:, 0].copy()
        scores = (candidates.is_exact & (numbers >= 0)).astype(np.float32)
        _score(self.weights, *candidates, numbers, scores)
        scores[scores < self.threshold] = 0
        return numbers, scores


@kernel
def _score(
    weights: Floats,
    candidates: Ints,
    features: Bytes,
    is_exact: Flags,
    numbers: Ints,
    scores: Floats,
) -> None:
    for row in range(len(candidates)):
        for column in range(candidates.shape[1]):
            if candidates[row, column] >= 0 and not is_exact[row]:
                log_odds = 0.0
                for at in range(features.shape[2]):
                    log_odds += weights[features[row, column, at]]
                probability = 1 / (1 + np.exp(-max(log_odds, FORBIDDEN)))
                if probability > scores[row]:
                    numbers[row], scores[row] = (
                        candidates[row, column],
                        min(probability, HIGHEST_RANKED),
                    )


@cache
def shipped_rankers() -> dict[Kind, Ranker]:
    """Load the ranker of each kind, once."""
    saved = msgspec.json.decode(
        resource_path(RANKER_FILE).read_bytes(), type=dict[Kind, SavedRanker]
    )
    rankers = {kind: Ranker.of(one, kind) for kind, one in saved.items()}
    return rankers | {Kind.PROCEDURE: rankers[Kind.CONDITION]}
