"""The built-in feature groups by name."""

from collections.abc import Callable, Iterable, Sequence

from aetagger.errors import InputError
from aetagger.features.affix import affix
from aetagger.features.connective import connective
from aetagger.features.context import context
from aetagger.features.distributional import word_classes, word_vectors
from aetagger.features.lexical import bag_of_words, lexical
from aetagger.features.morphological import morphological
from aetagger.features.scopes import history, negation_hedge
from aetagger.features.sections import sections
from aetagger.features.semantic import semantic
from aetagger.features.sources import Sources
from aetagger.features.syntactic import syntactic
from aetagger.linear.groups import FeatureGroup

Features = str | FeatureGroup | Sequence[str | FeatureGroup]

BUILT_IN: dict[str, Callable[[Sources], FeatureGroup]] = {
    build.__name__: build
    for build in (
        bag_of_words,
        lexical,
        affix,
        morphological,
        syntactic,
        semantic,
        negation_hedge,
        connective,
        history,
        word_classes,
        word_vectors,
        context,
        sections,
    )
}
# The lexical group includes the bag of words.
ALL = tuple(name for name in BUILT_IN if name != "bag_of_words")


def build_groups(features: Features, sources: Sources) -> list[FeatureGroup]:
    """Turn names into groups, and pass a user's own through. "all" stands for every built-in."""
    groups: dict[str, FeatureGroup] = {}
    if isinstance(features, str) or not isinstance(features, Iterable):
        features = [features]
    for item in features:
        if isinstance(item, FeatureGroup):
            if item.name in BUILT_IN or item.name in groups:
                raise InputError(f"the feature group name {item.name!r} is taken; choose another")
            groups[item.name] = item
        elif item in ("all", *BUILT_IN):
            groups |= {name: BUILT_IN[name](sources) for name in (ALL if item == "all" else [item])}
        else:
            raise InputError(
                f"there is no feature group {item!r}; use a FeatureGroup, 'all' or any of "
                + ", ".join(BUILT_IN)
            )
    if not groups:
        raise InputError("name at least one feature group")
    return list(groups.values())
