"""Classes and vectors of words, learned from unlabelled reports."""

from functools import cache
from operator import getitem

import numpy as np

from aetagger.features.lexical import WINDOW
from aetagger.features.sources import Sources
from aetagger.kernels import Bytes
from aetagger.linear.groups import Feature, FeatureGroup, Template
from aetagger.resources import word_classes as shipped
from aetagger.resources.loader import resource_digest
from aetagger.text.tokens import fold

# Only a vector's strong components are features, which keeps the matrix sparse.
_WEAKEST_COMPONENT = 0.1
# A smaller value is penalised more. Both were chosen by cross-validation.
_COMPONENT_SCALE = 3.9
_CLASS_VALUE = 0.6


def classes(word: str) -> list[Feature]:
    return list(map(getitem, _class_features(), shipped.word_classes(fold(word)))) or ["unknown"]


@cache
def _class_features() -> list[list[Feature]]:
    counts = shipped.CLASS_COUNTS
    return [[(f"{number} of {count}", _CLASS_VALUE) for number in range(count)] for count in counts]


def components(word: str) -> list[Feature]:
    rows, levels, features = _vector_tables()
    row = rows.get(fold(word))
    return [] if row is None else list(filter(None, map(getitem, features, levels[row].tolist())))


@cache
def _vector_tables() -> tuple[dict[str, int], Bytes, list[list[Feature | None]]]:
    """Return each word's row, the rows as levels from zero, and the feature for each level.

    The sign goes in the name, since naive Bayes takes no negative values.
    """
    words, vectors = shipped.word_vectors()
    scale = shipped.VECTOR_SCALE
    values = (np.arange(-scale, scale + 1, dtype=np.float32) / np.float32(scale)).tolist()
    features: list[list[Feature | None]] = [
        [
            (f"{index}{'+' if value > 0 else '-'}", _COMPONENT_SCALE * abs(value))
            if abs(value) >= _WEAKEST_COMPONENT
            else None
            for value in values
        ]
        for index in range(vectors.shape[1])
    ]
    levels = np.rint((vectors + 1) * scale).astype(np.uint8)
    return {word: row for row, word in enumerate(words)}, levels, features


def _group(name: str, template: Template) -> FeatureGroup:
    return FeatureGroup(name, [template], {"source": resource_digest(shipped.WORD_CLASSES_FILE)})


def word_classes(_: Sources) -> FeatureGroup:
    return _group("word_classes", Template("class", classes, offsets=WINDOW))


def word_vectors(_: Sources) -> FeatureGroup:
    return _group("word_vectors", Template("vector", components))
