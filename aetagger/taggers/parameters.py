"""A tagger's parameters as JSON, for its model file."""

import math
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import all_estimators

from aetagger.analysis.backends.loading import EMBEDDED
from aetagger.errors import ModelError
from aetagger.linear.groups import FeatureGroup
from aetagger.taggers.names import TAGGERS, tagger_class

# The key of a JSON object that stands for something other than a dict with string keys.
_TYPE = "__type__"


class _NotPlainDataError(Exception):
    """A parameter that is code, or that a file must not choose."""


def plain_parameters(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Return those of the parameters that can be saved, as JSON."""
    plain = {}
    for name, value in parameters.items():
        # A fitted base is more than its parameters.
        if not (name == "base" and isinstance(value, BaseEstimator)):
            with suppress(_NotPlainDataError):
                plain[name] = _to_plain(value)
    return plain


def _to_plain(value: Any) -> Any:
    """Return a parameter as JSON. An estimator is recorded by its name and its parameters."""
    if isinstance(value, np.generic | np.ndarray):
        return _to_plain(value.tolist())
    if isinstance(value, float) and not math.isfinite(value):
        return {_TYPE: "float", "value": repr(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, list):
        return list(map(_to_plain, value))
    if isinstance(value, tuple):
        return {_TYPE: "tuple", "value": _to_plain(list(value))}
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: _to_plain(item) for key, item in value.items()}
    if isinstance(value, Mapping):
        return {_TYPE: "dict", "value": [_to_plain(list(item)) for item in value.items()]}
    if isinstance(value, FeatureGroup):
        return {_TYPE: "group", "value": value.name}
    if isinstance(value, BaseEstimator) and _estimator(type(value).__name__) is type(value):
        parameters = value.get_params(deep=False)
        plain = plain_parameters(parameters)
        if len(plain) == len(parameters) and plain.get("backend", EMBEDDED) == EMBEDDED:
            return {_TYPE: "estimator", "name": type(value).__name__, "value": plain}
    raise _NotPlainDataError


def from_plain(plain: Any, groups: Sequence[FeatureGroup]) -> Any:
    """Rebuild a parameter. A file can name only our taggers and scikit-learn's own estimators."""
    if isinstance(plain, list):
        return [from_plain(item, groups) for item in plain]
    if not isinstance(plain, dict):
        return plain
    if _TYPE not in plain:
        return {key: from_plain(item, groups) for key, item in plain.items()}
    value = from_plain(plain["value"], groups)
    if plain[_TYPE] == "group":
        return next((group for group in groups if group.name == value), value)
    if plain[_TYPE] != "estimator":
        return {"float": float, "tuple": tuple, "dict": dict}[plain[_TYPE]](value)
    kind = _estimator(plain["name"])
    if kind is None or value.get("backend", EMBEDDED) != EMBEDDED:
        raise ModelError(f"its parameters name an estimator that cannot be used: {plain['name']!r}")
    # Another release of scikit-learn may have dropped a parameter.
    return kind(**{name: value[name] for name in kind._get_param_names() if name in value})


def _estimator(name: str) -> Any:
    return tagger_class(name) if name in TAGGERS else _scikit_learn_estimators().get(name)


@cache
def _scikit_learn_estimators() -> dict[str, Any]:
    return dict(all_estimators())
