"""Words, shapes, the window around a token, and word pairs."""

import re

import numpy as np

from aetagger.features.sources import Sources
from aetagger.linear.groups import Feature, FeatureGroup, Pair, Template, lower_words
from aetagger.text.batch import Batch
from aetagger.text.column import Column
from aetagger.text.tokens import fold

WINDOW = (-2, -1, 0, 1, 2)

_DIGITS = re.compile(r"\d")


def folded(word: str) -> list[Feature]:
    return [fold(word)]


def shape(word: str) -> list[Feature]:
    """`Tylenol` is Xx, `DTaP` xX and `37.5` 00.0; a mark is its own shape."""
    if word[0].isdigit():
        return [_DIGITS.sub("0", word[:8])]
    if word.islower():
        return ["x"]
    if word.isupper():
        return ["X" if len(word) == 1 else "XX"]
    return ["Xx" if word.istitle() else "xX" if word.isalpha() else word[0]]


def sentence_edges(batch: Batch) -> Column:
    ids = np.zeros(len(batch), np.int32)
    ids[batch.sentence_bounds[1:] - 1] = 2
    ids[batch.sentence_bounds[:-1]] += 1
    return Column(ids, ("", "first", "last", "only"))


def bag_of_words(_: Sources) -> FeatureGroup:
    return FeatureGroup("bag_of_words", [Template("word", folded, offsets=WINDOW)])


def lexical(_: Sources) -> FeatureGroup:
    return FeatureGroup(
        "lexical",
        [
            Template("word", folded, offsets=WINDOW),
            Template("shape", shape, offsets=(-1, 0, 1)),
            Template("pair", column=Pair(lower_words, lower_words), offsets=(-2, -1, 0, 1)),
            Template("edge", column=sentence_edges, offsets=(0, 1)),
        ],
    )
