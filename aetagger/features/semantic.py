"""Concepts and their UMLS semantic types."""

from aetagger.features.sources import Sources
from aetagger.linear.groups import FeatureGroup, Template


def semantic(sources: Sources) -> FeatureGroup:
    backend = sources.backend
    return FeatureGroup(
        "semantic",
        [
            Template("type", column=backend.concept_types, offsets=(-2, -1, 0, 1, 2)),
            Template("concept", column=backend.concept_ids),
        ],
        {"source": backend.concept_identity()},
    )
