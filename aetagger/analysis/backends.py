"""Where concepts and syntax come from: the embedded resources, or a user's own tools."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from aetagger.errors import InputError
from aetagger.linear.groups import Analysis

EMBEDDED = "embedded"


@dataclass(frozen=True)
class Backend:
    """The analyses that features draw on.

    `name` is the option that rebuilds it. A model records the two identities, and refuses a back
    end whose identities differ.
    """

    name: str
    concept_types: Analysis
    concept_ids: Analysis
    concept_identity: Callable[[], str]
    pos_tags: Analysis
    phrase_classes: Analysis
    syntax_identity: Callable[[], str]


@cache
def load_backend(name: str = EMBEDDED) -> Backend:
    """Return the back end of that name."""
    if name != EMBEDDED:
        raise InputError(f"there is no back end {name!r}")
    import importlib

    def late(module: str, function: str) -> Analysis:
        return lambda batch: getattr(importlib.import_module(module), function)(batch)

    concepts, syntax = "aetagger.analysis.concepts", "aetagger.analysis.syntax"
    return Backend(
        name,
        late(concepts, "concept_types"),
        late(concepts, "concept_ids"),
        lambda: "unfrozen",
        late(syntax, "pos_tags"),
        late(syntax, "phrase_classes"),
        lambda: "unfrozen",
    )
