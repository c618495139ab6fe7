"""The first and last letters of a word, which mark unseen drugs and diseases."""

from aetagger.features.sources import Sources
from aetagger.linear.groups import Feature, FeatureGroup, Template


def affixes(word: str) -> list[Feature]:
    if not word.isalpha():
        return []
    lower = word.lower()
    prefixes = [lower[:size] + "-" for size in (3, 4) if size < len(lower)]
    return [*prefixes, *("-" + lower[-size:] for size in (2, 3, 4) if size < len(lower))]


def affix(_: Sources) -> FeatureGroup:
    return FeatureGroup("affix", [Template("affix", affixes)])
