"""Discourse connectives, on a token and beside it."""

from aetagger.analysis.connectives import CONNECTIVES_FILE, connectives
from aetagger.analysis.syntax import SYNTAX_FILE
from aetagger.features.sources import Sources
from aetagger.linear.groups import FeatureGroup, Template
from aetagger.resources.loader import resource_digest


def connective(_: Sources) -> FeatureGroup:
    return FeatureGroup(
        "connective",
        [Template("connective", column=connectives, offsets=(-1, 0, 1))],
        {"source": [resource_digest(name) for name in (CONNECTIVES_FILE, SYNTAX_FILE)]},
    )
