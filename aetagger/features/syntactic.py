"""A token's part of speech and phrase class, and the part of speech on its left."""

from aetagger.features.sources import Sources
from aetagger.linear.groups import FeatureGroup, Template


def syntactic(sources: Sources) -> FeatureGroup:
    backend = sources.backend
    return FeatureGroup(
        "syntactic",
        [
            Template("pos", column=backend.pos_tags, offsets=(-1, 0)),
            Template("phrase", column=backend.phrase_classes, offsets=(0, 1)),
        ],
        {"source": backend.syntax_identity()},
    )
