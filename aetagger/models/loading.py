"""Rebuilds a model of any kind from its bundle."""

import importlib

from aetagger.bundle import Bundle
from aetagger.errors import ModelError
from aetagger.models.base import LoadOptions, Model

# Imported on demand, since some need an extra. A file chooses among these and names no code.
_KINDS = {
    "linear": ("linear.model", "LinearModel"),
    "dictionary": ("dictionary", "DictionaryModel"),
    "metamap": ("metamap", "MetaMapModel"),
    "bilstm": ("neural.bilstm", "BiLSTMModel"),
    "transformer": ("neural.transformer", "TransformerModel"),
    "best_per_label": ("ensemble", "BestPerLabelModel"),
    "average": ("ensemble", "AverageModel"),
}


def restore_model(bundle: Bundle, supplied: LoadOptions) -> Model:
    """Return the model that a bundle describes."""
    if bundle.kind not in _KINDS:
        raise ModelError(
            f"its kind, {bundle.kind!r}, is unknown to this aetagger: upgrade aetagger"
        )
    module, name = _KINDS[bundle.kind]
    kind: type[Model] = getattr(importlib.import_module(f"aetagger.models.{module}"), name)
    return kind.from_bundle(bundle, supplied)
