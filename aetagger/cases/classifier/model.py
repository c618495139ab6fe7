"""A trained mention classifier, and the plain-data file that holds several."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aetagger.bundle import Bundle
from aetagger.cases.classifier.examples import (
    KEY,
    PARTNER,
    SLOT_ROWS,
    Examples,
    Numbers,
    Window,
    read_slot,
)
from aetagger.cases.classifier.layers import Vocabulary
from aetagger.kernels import Floats, Ints, kernel, wide
from aetagger.models.linear.explanations import Contribution
from aetagger.prepared import prepared
from aetagger.resources.loader import resource_path
from aetagger.text.pairs import find_pairs, look_up, pair_table

# So many that each slot's weights are fetched seldom, and so few that their keys stay at hand.
_EXAMPLES_AT_ONCE = 4096


class MentionClassifier:
    """Weights of shape (features, classes) for the features that `codes` name, and a bias.

    Examples with the same one of the `owners`, which count from 0, are classified as one: their
    features are added up and divided by the square root of their number.
    """

    def __init__(
        self,
        classes: Sequence[str],
        windows: Sequence[Window],
        vocabulary: Vocabulary,
        codes: Ints,
        weights: Floats,
        bias: Floats,
    ) -> None:
        self.classes, self.windows, self.vocabulary = tuple(classes), tuple(windows), vocabulary
        self.codes, self.weights, self.bias = codes, weights, bias
        self._rows = pair_table(codes, np.arange(1, len(codes) + 1, dtype=np.int32))
        # Only differences between classes matter, so the first class needs no weights. Row 0 stands
        # for the features that have none.
        differences = np.subtract(weights[:, 1:], weights[:, :1], dtype=np.float32)
        self._margins = np.pad(differences, ((1, 0), (0, 0)))
        self._tables: dict[object, Ints] = {}

    def probabilities(
        self, examples: Examples, rows: Numbers | None = None, *, owners: Numbers | None = None
    ) -> Floats:
        """Return the probability of each class, for the examples in `rows` or for all."""
        encoded, names = examples.encode(self.vocabulary, rows), examples.names
        if names not in self._tables:
            self._tables[names] = examples.tabulate(self.windows)
        scores = np.zeros((len(self.classes), len(encoded[-1])), np.float32)
        scratch = np.empty((SLOT_ROWS + 4, min(scores.shape[1], _EXAMPLES_AT_ONCE)), np.int32)
        weights = len(self.windows), self._rows, self._margins
        _add_weights(self._tables[names], *encoded, *weights, scratch, scores)
        if owners is not None:
            shared = scores * pooling_shares(owners)
            scores = np.array([np.bincount(owners, row) for row in shared], np.float32)
        chances = np.empty(scores.shape[::-1], np.float32)
        _softmax(scores, self.bias, chances)
        return chances

    def probability(self, examples: Examples, rows: Numbers | None = None) -> Floats:
        """Return the probability of the second of two classes."""
        return self.probabilities(examples, rows)[:, 1]

    def explain(self, examples: Examples, rows: Numbers, name: str) -> list[Contribution]:
        """Return how far each feature of the pooled `rows` favours a class over the others."""
        features = examples.features(self.windows, self.vocabulary, rows)
        own = np.pad(
            self._margins[find_pairs(self._rows, features.codes).clip(0)], ((0, 0), (1, 0))
        )
        weights = (own[:, self.classes.index(name)] - own.mean(axis=1)) / np.sqrt(len(rows))
        keys = list(self.vocabulary.numbers)
        totals: dict[tuple[str, str], float] = defaultdict(float)
        for (code, partner), weight in zip(features.codes.tolist(), weights.tolist(), strict=True):
            key, index = divmod(code, len(self.windows))
            window = self.windows[index]
            totals[window.range or "trait", f"{window}={keys[key]} {keys[partner]}".strip()] += (
                weight
            )
        listed = [Contribution(*key, weight) for key, weight in totals.items() if weight]
        return sorted(listed, key=lambda contribution: -abs(contribution.weight))


@kernel
def _add_weights(
    slots: Ints,
    keys: Ints,
    ranks: Ints,
    edges: Ints,
    traits: Ints,
    rows: Ints,
    window_count: int,
    table: Ints,
    margins: Floats,
    scratch: Ints,
    scores: Floats,
) -> None:
    """Add each example's weights to its column of `scores`."""
    columns, codes, partners, found = scratch[-4], scratch[-3], scratch[-2], scratch[-1]
    for start in range(0, len(rows), _EXAMPLES_AT_ONCE):
        some = rows[start : start + _EXAMPLES_AT_ONCE]
        for slot in range(len(slots)):
            read_slot(slots, slot, keys, ranks, edges, traits, some, scratch)
            count, window = 0, slots[slot, 0]
            for index in range(len(some)):
                key, at = scratch[KEY, index], np.uint64(count)
                columns[at], partners[at] = start + index, scratch[PARTNER, index]
                codes[at] = key * window_count + window
                count += key != 0
            look_up(table, codes, partners, wide(0), found[:count])
            for row in range(margins.shape[1]):
                for index in range(count):
                    weight = margins[np.uint32(found[index]), row]
                    scores[row + 1, np.uint32(columns[index])] += weight


@kernel
def _softmax(scores: Floats, bias: Floats, chances: Floats) -> None:
    """Turn scores of shape (classes, examples) into probabilities of shape (examples, classes)."""
    for example in range(len(chances)):
        highest, total = scores[0, example] + bias[0], np.float32(0)
        for column in range(len(bias)):
            highest = max(highest, scores[column, example] + bias[column])
        for column in range(len(bias)):
            chances[example, column] = math.exp(scores[column, example] + bias[column] - highest)
            total += chances[example, column]
        for column in range(len(bias)):
            chances[example, column] /= total


Classifiers = Mapping[str, MentionClassifier]


def pooling_shares(owners: Numbers) -> Floats:
    """Return the weight of each example among those of its owner."""
    shares: Floats = (np.bincount(owners).take(owners) ** -0.5).astype(np.float32)
    return shares


def save_classifiers(classifiers: Classifiers, path: Path) -> None:
    """Write classifiers to one file, with only the keys that their features use."""
    shared = Vocabulary(grows=True)
    parts = []
    for name, one in classifiers.items():
        keys, windows = np.divmod(one.codes[:, 0], len(one.windows))
        names = np.array(list(one.vocabulary.numbers), object)
        keys, partners = (shared.encode(names[old].tolist()) for old in (keys, one.codes[:, 1]))
        arrays: dict[str, NDArray[Any]] = {
            "codes": np.array([keys * len(one.windows) + windows, partners], np.int32),
            "weights": one.weights.astype(np.float16),
            "bias": one.bias,
        }
        parts.append(Bundle(name, {"classes": one.classes, "windows": one.windows}, arrays))
    Bundle("classifiers", {"keys": list(shared.numbers)}, parts=parts).save(path)


def load_classifiers(path: Path) -> Classifiers:
    """Read a file of classifiers, by name."""
    bundle = Bundle.load(path)
    vocabulary = Vocabulary(bundle.settings["keys"])
    return {
        part.kind: MentionClassifier(
            part.settings["classes"],
            [Window(*window) for window in part.settings["windows"]],
            vocabulary,
            part.arrays["codes"].T,
            part.arrays["weights"],
            part.arrays["bias"],
        )
        for part in bundle.parts
    }


@prepared
def shipped_classifiers(file: str = "cases.model") -> Classifiers:
    """Return the classifiers of a shipped file."""
    return load_classifiers(resource_path(file))
