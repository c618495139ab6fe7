"""Opens a model file as whichever tagger saved it."""

from collections.abc import Sequence

import aetagger
from aetagger.errors import ModelError
from aetagger.files import PathLike
from aetagger.linear.groups import FeatureGroup
from aetagger.models.base import Supplied
from aetagger.models.saved import SavedModel
from aetagger.taggers.base import Tagger


def load_tagger(
    model: PathLike, *, groups: Sequence[FeatureGroup] = (), backend: str | None = None
) -> Tagger:
    """Open a shipped model by name, or a file, without knowing its kind."""
    saved = SavedModel.load(model, Supplied(groups, backend))
    kind = getattr(aetagger, saved.tagger, None)
    if not (isinstance(kind, type) and issubclass(kind, Tagger)):
        raise ModelError(f"{model} was saved by {saved.tagger!r}: open it with that class's load")
    return kind.from_saved(saved)
