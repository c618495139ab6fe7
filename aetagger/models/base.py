"""What the pipeline asks of a model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from aetagger.bundle import Bundle
from aetagger.errors import InputError
from aetagger.kernels import Floats
from aetagger.linear.groups import FeatureGroup
from aetagger.text.batch import Batch
from aetagger.text.spans import Spans


@dataclass(frozen=True)
class LoadOptions:
    """What a model file cannot hold: custom groups, and a back end that has moved."""

    groups: Sequence[FeatureGroup] = ()
    backend: str | None = None


class Model(ABC):
    """Turns text into spans. A model never changes, and is safe to share between threads."""

    kind: ClassVar[str]
    labels: tuple[str, ...]  # sorted

    @abstractmethod
    def find(self, batch: Batch) -> Spans:
        """Return spans that are in order, do not overlap, and each lie within one sentence."""

    def tag_probabilities(self, batch: Batch) -> Floats:
        """Return each BIO tag's probability, in an array of shape (tokens, tags)."""
        raise InputError(f"a {self.kind} model gives no probabilities")

    @abstractmethod
    def to_bundle(self) -> Bundle:
        """Return the model as plain data, in a bundle of its `kind`."""

    @classmethod
    @abstractmethod
    def from_bundle(cls, bundle: Bundle, supplied: LoadOptions) -> Self:
        """Rebuild a model, or raise ModelError with the reason."""

    def supplied(self) -> LoadOptions:
        """Return what `from_bundle` would need to rebuild this model."""
        return LoadOptions()

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bundle, (self.to_bundle(), self.supplied())
