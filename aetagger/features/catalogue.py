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
from aetagger.features.stem import stem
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
        stem,
    )
}
# The lexical group includes the bag of words. With stems, tagging would have to import NLTK.
ALL = tuple(name for name in BUILT_IN if name not in ("bag_of_words", "stem"))


def build_groups(features: Features, sources: Sources) -> list[FeatureGroup]:
    """Turn names into groups, and pass a user's own through. "all" stands for those of ALL."""
    groups: dict[str, FeatureGroup] = {}
    for item in listed(features):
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


def listed(features: Features) -> list[str | FeatureGroup]:
    """Return one name or group, or several, as a list."""
    is_single = isinstance(features, str) or not isinstance(features, Iterable)
    return [features] if is_single else list(features)  # type: ignore[list-item, arg-type]


def names_or_groups(groups: Sequence[FeatureGroup]) -> list[str | FeatureGroup]:
    """Return the features that `build_groups` would make these groups from."""
    return [group.name if group.name in BUILT_IN else group for group in groups]
