"""The shipped taggers, whose tables are prepared once for all processes."""

from typing import Any

from aetagger.bundle import Bundle
from aetagger.models.base import LoadOptions
from aetagger.models.linear.model import LinearModel
from aetagger.prepared import prepared
from aetagger.resources.loader import model_path
from aetagger.text.batch import Batch

_UNKNOWN_WORD = "Zyxwvut"


class ShippedModel(LinearModel):
    """`settings` are those saved beside it. A worker opens it by name, and is sent no weights."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.settings, attributes = _opened(name)
        vars(self).update(attributes)
        self.find(Batch([_UNKNOWN_WORD]))  # opens what the features need, as any model's load does

    def __reduce__(self) -> tuple[Any, ...]:
        return ShippedModel, (self._name,)


@prepared
def _opened(name: str) -> tuple[dict[str, Any], dict[str, Any]]:
    bundle = Bundle.load(model_path(name))
    return bundle.settings, vars(LinearModel.from_bundle(bundle.parts[0], LoadOptions()))
