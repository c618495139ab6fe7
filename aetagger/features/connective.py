"""Discourse connectives, on a token and beside it."""

from aetagger.features.sources import Sources
from aetagger.linear.groups import FeatureGroup, Template


def connective(_: Sources) -> FeatureGroup:
    from aetagger.analysis.connectives import connectives

    return FeatureGroup(
        "connective", [Template("connective", column=connectives, offsets=(-1, 0, 1))]
    )
