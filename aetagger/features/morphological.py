"""What a token is made of, and how it joins its neighbours."""

import numpy as np

from aetagger.features.sources import Sources
from aetagger.linear.groups import Feature, FeatureGroup, Template
from aetagger.text.batch import Batch
from aetagger.text.column import Column

_LENGTHS = [f"length {length // 2 * 2}" for length in range(13)]


def make_up(word: str) -> list[Feature]:
    if word[0].isdigit():
        return ["integer" if word.isdigit() else "decimal"]
    if not word[0].isalpha():
        return ["punctuation"]
    return [
        _LENGTHS[len(word) if len(word) < 12 else 12],
        "capital" if word[0].isupper() else "small",
    ]


def gaps(batch: Batch) -> Column:
    """Letters and digits are separate tokens, so `B12` shows as a number glued to a word."""
    return Column(batch.gaps.astype(np.int32), ("glued", "", "new line", ""))


def morphological(_: Sources) -> FeatureGroup:
    return FeatureGroup(
        "morphological",
        [Template("form", make_up), Template("gap", column=gaps, offsets=(0, 1))],
    )
