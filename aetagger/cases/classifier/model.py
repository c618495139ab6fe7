"""A trained mention classifier, and the plain-data file that holds several."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aetagger.bundle import Bundle
from aetagger.cases.classifier.examples import (
    Examples,
    Features,
    Numbers,
    Vocabulary,
    Window,
    list_features,
)
from aetagger.kernels import Floats, Ints, Longs, kernel
from aetagger.models.linear.explanations import Contribution
from aetagger.resources.loader import resource_path
from aetagger.text.pairs import find_pairs, pair_slot, pair_table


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
        self._rows = pair_table(codes)
        # Row 0 stands for the features that have no weights. A class's column is contiguous.
        self._padded = np.asfortranarray(np.vstack([np.zeros_like(bias), weights]), np.float32)

    def probabilities(
        self, examples: Examples, rows: Numbers | None = None, *, owners: Numbers | None = None
    ) -> Floats:
        """Return the probability of each class, for the examples in `rows` or for all."""
        encoded = examples.encode(self.windows, self.vocabulary, rows)
        scores = np.zeros((len(self.classes), len(encoded[-1])), np.float32)
        _add_weights(*encoded, self._rows, self._padded.T, scores)
        if owners is not None:
            shared = scores * pooling_shares(owners)
            scores = np.array([np.bincount(owners, row) for row in shared], np.float32)
        return _softmax(scores, self.bias)

    def probability(self, examples: Examples, rows: Numbers | None = None) -> Floats:
        """Return the probability of the second of two classes."""
        return self.probabilities(examples, rows)[:, 1]

    def strongest_tokens(self, examples: Examples, rows: Numbers, classes: Numbers) -> Longs:
        """Return the token whose features most favour each example's class, or -1 for none."""
        features, found = self._find(examples, rows)
        owners = features.examples.astype(np.int64)
        margins = self._padded[found, classes[owners]] - self._padded[found].mean(axis=1)
        sources = np.array([window.source if window.range else "" for window in self.windows])
        windows = features.codes[:, 0] % len(self.windows)
        tokens = np.full(len(found), -1)
        for name, layer in examples.layers.layers.items():
            own = (sources == name)[windows]
            tokens[own] = layer.tokens[features.places[own]]
        useful = (tokens >= 0) & (margins > 0)
        width = examples.layers.ranks.shape[1]
        pairs, members = np.unique((owners * width + tokens)[useful], return_inverse=True)
        pairs = pairs[np.bincount(members, margins[useful]).argsort()]
        strongest = np.full(len(rows), -1)
        strongest[pairs // width] = pairs % width  # the last write, the greatest, stays
        return strongest

    def explain(self, examples: Examples, rows: Numbers, name: str) -> list[Contribution]:
        """Return how far each feature of the pooled `rows` favours a class over the others."""
        features, found = self._find(examples, rows)
        margins = self._padded[found] - self._padded[found].mean(axis=1, keepdims=True)
        weights = margins[:, self.classes.index(name)] / np.sqrt(len(rows))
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

    def _find(self, examples: Examples, rows: Numbers | None) -> tuple[Features, Ints]:
        features = examples.features(self.windows, self.vocabulary, rows)
        return features, find_pairs(self._rows, features.codes) + np.int32(1)


@kernel
def _add_weights(
    windows: Ints,
    layers: Ints,
    ranks: Ints,
    edges: Ints,
    traits: Ints,
    rows: Longs,
    table: Ints,
    weights: Floats,
    scores: Floats,
) -> None:
    """Add each example's weights to its column of `scores`, one window at a time."""
    widest = 1
    for window in range(len(windows)):
        widest = max(widest, windows[window, 3] - windows[window, 2])
    listed = np.empty((4, widest * len(rows)), np.int32)
    examples, codes, others, found = listed[0], listed[1], listed[2], listed[3]
    for window in range(len(windows)):
        count = list_features(
            windows, layers, ranks, edges, traits, rows, window, window + 1, listed
        )
        for feature in range(count):
            found[feature] = table[pair_slot(table, codes[feature], others[feature]), 2] + 1
        for row in range(len(weights)):
            totals, own = scores[row], weights[row]
            for feature in range(count):
                totals[np.uint32(examples[feature])] += own[np.uint32(found[feature])]


@kernel
def _softmax(scores: Floats, bias: Floats) -> Floats:
    """Turn scores of shape (classes, examples) into probabilities of shape (examples, classes)."""
    odds = np.empty((scores.shape[1], len(bias)), np.float32)
    for example in range(len(odds)):
        highest, total = scores[0, example] + bias[0], np.float32(0)
        for column in range(len(bias)):
            odds[example, column] = scores[column, example] + bias[column]
            highest = max(highest, odds[example, column])
        for column in range(len(bias)):
            odds[example, column] = np.exp(odds[example, column] - highest)
            total += odds[example, column]
        for column in range(len(bias)):
            odds[example, column] /= total
    return odds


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


@cache
def shipped_classifiers(file: str = "cases.model") -> Classifiers:
    """Return the classifiers of a shipped file."""
    return load_classifiers(resource_path(file))
