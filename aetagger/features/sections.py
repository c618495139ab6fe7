"""The section of the report that a token is in."""

from aetagger.analysis import sections as analysis
from aetagger.features.sources import Sources
from aetagger.linear.groups import Feature, FeatureGroup, Template


def describe_section(key: str) -> list[Feature]:
    """The section, and the section with the token's place in it."""
    return [key.partition(" ")[0], f"{key}."] if key else []


def sections(_: Sources) -> FeatureGroup:
    return FeatureGroup("sections", [Template("section", describe_section, analysis.sections)])
