"""What a trained model said of the GBS validation and test splits, kept in a small file."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from aetagger.bundle import Bundle
from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.files import replacing
from aetagger.kernels import Floats
from aetagger.models.base import LoadOptions, Model
from aetagger.text.batch import Batch
from aetagger.text.spans import Spans

_SPAN_FIELDS = ("first", "stop", "label_ids", "scores")


class Recording(Model):
    """Stands in for the model on those splits, so that ensembles need no weights."""

    kind = "recording"

    def __init__(self, arrays: dict[str, Any]) -> None:
        self._arrays = arrays
        self.labels = tuple(arrays["labels"].tolist())

    @classmethod
    def of(cls, model: Model, splits: Sequence[Sequence[Document]]) -> Self:
        arrays: dict[str, Any] = {"labels": np.array(model.labels)}
        for split in splits:
            batch = Batch([document.text for document in split])
            key, spans = _key(batch), model.find(batch)
            arrays |= {f"{key}.{field}": getattr(spans, field) for field in _SPAN_FIELDS}
            arrays[f"{key}.probabilities"] = model.tag_probabilities(batch).astype(np.float16)
        return cls(arrays)

    def save(self, path: Path) -> None:
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez_compressed(file, **self._arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            return cls(dict(file))

    def find(self, batch: Batch) -> Spans:
        first, stop, label_ids, scores = (self._recall(batch, field) for field in _SPAN_FIELDS)
        return Spans(first, stop, label_ids, scores, self.labels)

    def tag_probabilities(self, batch: Batch) -> Floats:
        return np.asarray(self._recall(batch, "probabilities"), np.float32)

    def to_bundle(self) -> Bundle:
        return Bundle(self.kind, arrays=self._arrays)

    @classmethod
    def from_bundle(cls, bundle: Bundle, supplied: LoadOptions) -> Self:
        return cls(bundle.arrays)

    def _recall(self, batch: Batch, field: str) -> Any:
        if (name := f"{_key(batch)}.{field}") not in self._arrays:
            raise InputError("a cached run was made on other texts or tokens; run it again")
        return self._arrays[name]


def _key(batch: Batch) -> str:
    return hashlib.sha256(" ".join(batch.words.values()).encode()).hexdigest()[:12]
