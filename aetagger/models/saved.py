"""A model with the settings that are saved beside it."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from aetagger.bundle import Bundle
from aetagger.errors import ModelError
from aetagger.files import PathLike
from aetagger.labels import USUAL_SCHEME, LabelScheme
from aetagger.models.base import LoadOptions, Model
from aetagger.models.loading import restore_model
from aetagger.models.shipped import ShippedModel
from aetagger.resources.loader import SHIPPED_MODELS, model_path
from aetagger.text.batch import Batch
from aetagger.text.spans import Spans


@dataclass(frozen=True)
class SavedModel:
    """`tagger` and `parameters` say how it was trained; prediction does not use them."""

    model: Model
    drop_lone_times: bool = False
    tagger: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)
    scheme: LabelScheme = USUAL_SCHEME

    def find(self, batch: Batch, min_score: float = 0.0) -> Spans:
        """Return the model's spans, after post-processing."""
        spans = self.model.find(batch)
        return filter_spans(batch, spans, self.scheme, self.drop_lone_times, min_score)

    def save(self, path: PathLike) -> None:
        settings = {
            "drop_lone_times": self.drop_lone_times,
            "tagger": self.tagger,
            "parameters": self.parameters,
            "label_scheme": self.scheme.placed(self.model.labels),
        }
        Bundle("aetagger", settings, parts=[self.model.to_bundle()]).save(path)

    @classmethod
    def load(cls, model: PathLike, supplied: LoadOptions) -> "SavedModel":
        """Open a shipped model by name, or a file."""
        if (
            isinstance(model, str)
            and model in SHIPPED_MODELS
            and not (supplied.groups or supplied.backend)
        ):
            shipped = ShippedModel(model)
            return cls._with_settings(shipped, **deepcopy(shipped.settings))
        bundle = Bundle.load(model_path(model))
        try:
            if bundle.kind == "report_coder":
                raise ModelError("it is a coder, not a tagger: pass it with --coder, or as coder=")
            if bundle.kind != "aetagger":
                raise ModelError("it holds no tagger")
            return cls._with_settings(restore_model(bundle.parts[0], supplied), **bundle.settings)
        except ModelError as error:
            raise ModelError(f"cannot load {model}: {error}") from error

    @classmethod
    def _with_settings(
        cls, model: Model, label_scheme: Any = None, **settings: Any
    ) -> "SavedModel":
        return cls(model, **settings, scheme=LabelScheme(label_scheme))  # none in format 1


def filter_spans(
    batch: Batch, spans: Spans, scheme: LabelScheme, drop_lone_times: bool, min_score: float
) -> Spans:
    """Post-process a model's spans."""
    spans = without_lone_times(batch, spans, scheme) if drop_lone_times else spans
    return spans.select(spans.scores >= min_score) if min_score else spans


def without_lone_times(batch: Batch, spans: Spans, scheme: LabelScheme) -> Spans:
    """Drop time expressions from sentences that hold no other kind of entity."""
    sentences = batch.sentence_ids[spans.first]
    has_other = np.zeros(len(batch.sentence_bounds), np.bool_)
    has_other[sentences[~spans.meaning(scheme, "time")]] = True
    return spans.select(has_other[sentences])
