"""A word's Snowball stem, from NLTK."""

from functools import cache
from typing import Any

from aetagger.features.sources import Sources
from aetagger.linear.groups import Feature, FeatureGroup, Template
from aetagger.text.tokens import fold


def stems(word: str) -> list[Feature]:
    return [_stemmer().stem(fold(word))] if word.isalpha() else []


@cache
def _stemmer() -> Any:
    # NLTK takes a second to import, and only a model with this group needs it.
    from nltk.stem.snowball import SnowballStemmer

    return SnowballStemmer("english")


def stem(_: Sources) -> FeatureGroup:
    return FeatureGroup("stem", [Template("stem", stems, offsets=(-1, 0, 1))])
