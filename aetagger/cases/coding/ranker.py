"""Chooses among candidates by logistic regression, which `resources/coding_ranker.py` fits."""

from dataclasses import dataclass
from functools import cache

import msgspec
import numpy as np

from aetagger.cases.coding.candidates import FEATURES, PLACES, Candidates
from aetagger.cases.coding.term_index import Kind
from aetagger.cases.coding.word_rules import word_rules
from aetagger.kernels import Floats, Ints
from aetagger.resources.loader import resource_path

RANKER_FILE = "coding_ranker.json"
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
        rows, columns = (candidates.numbers >= 0).nonzero()
        log_odds = self.weights.take(candidates.features[rows, columns]).sum(axis=1)
        scores = np.zeros(candidates.numbers.shape, np.float32)
        scores[rows, columns] = 1 / (1 + np.exp(-log_odds.clip(FORBIDDEN)))
        scores[candidates.is_exact, 0] = candidates.numbers[candidates.is_exact, 0] >= 0
        scores[scores < self.threshold] = 0
        best = np.arange(len(scores)), scores.argmax(axis=1)
        return candidates.numbers[best], scores[best]


@cache
def shipped_rankers() -> dict[Kind, Ranker]:
    """Load the ranker of each kind, once."""
    saved = msgspec.json.decode(
        resource_path(RANKER_FILE).read_bytes(), type=dict[Kind, SavedRanker]
    )
    rankers = {kind: Ranker.of(one, kind) for kind, one in saved.items()}
    return rankers | {Kind.PROCEDURE: rankers[Kind.CONDITION]}
