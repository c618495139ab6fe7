"""The first and last letters of a word, which mark unseen drugs and diseases."""

from aetagger.features.sources import Sources
from aetagger.linear.groups import Feature, FeatureGroup, Template


def affixes(word: str) -> list[Feature]:
    if not word.isalpha():
        return []
    lower = word.lower()
    found: list[Feature] = [
        f"{lower[:3]}-",
        f"{lower[:4]}-",
        f"-{lower[-2:]}",
        f"-{lower[-3:]}",
        f"-{lower[-4:]}",
    ]
    # None is the whole word.
    return found if len(lower) > 4 else [one for one in found if len(one) <= len(lower)]


def affix(_: Sources) -> FeatureGroup:
    return FeatureGroup("affix", [Template("affix", affixes)])
