"""Classes and vectors of words, learned from unlabelled reports."""

from functools import cache

from aetagger.features.lexical import WINDOW
from aetagger.features.sources import Sources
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
    found = zip(shipped.CLASS_COUNTS, shipped.word_classes(fold(word)), strict=False)
    return [(f"{number} of {count}", _CLASS_VALUE) for count, number in found] or ["unknown"]


def components(word: str) -> list[Feature]:
    """The sign goes in the name, since naive Bayes takes no negative values."""
    row = _vector_rows().get(fold(word))
    if row is None:
        return []
    return [
        (f"{index}{'+' if value > 0 else '-'}", _COMPONENT_SCALE * abs(value))
        for index, value in enumerate(shipped.word_vectors()[1][row].tolist())
        if abs(value) >= _WEAKEST_COMPONENT
    ]


@cache
def _vector_rows() -> dict[str, int]:
    return {word: row for row, word in enumerate(shipped.word_vectors()[0])}


def _group(name: str, template: Template) -> FeatureGroup:
    return FeatureGroup(name, [template], {"source": resource_digest(shipped.WORD_CLASSES_FILE)})


def word_classes(_: Sources) -> FeatureGroup:
    return _group("word_classes", Template("class", classes, offsets=WINDOW))


def word_vectors(_: Sources) -> FeatureGroup:
    return _group("word_vectors", Template("vector", components))
