"""A model that asks a fitted scikit-learn classifier, for those that are not linear."""

from collections.abc import Sequence
from typing import Any, Self

from aetagger.analysis.backends.loading import load_backend
from aetagger.analysis.cues import Cues
from aetagger.bundle import Bundle
from aetagger.decoding.chain import Chain
from aetagger.errors import ModelError
from aetagger.features.catalogue import Features, build_groups, names_or_groups
from aetagger.features.sources import Sources
from aetagger.kernels import Floats
from aetagger.learners.classifier import FittedClassifier
from aetagger.linear.groups import FeatureGroup, templates_of
from aetagger.linear.matrix import DescribedColumn, FeatureMatrix
from aetagger.models.base import LoadOptions, Model
from aetagger.text.batch import Batch
from aetagger.text.spans import Spans


class ClassifierModel(Model):
    """`names` holds the names of the classifier's features, template by template."""

    kind = "classifier"

    def __init__(
        self,
        labels: tuple[str, ...],
        groups: Sequence[FeatureGroup],
        names: Sequence[list[str]],
        sources: Sources,
        fitted: FittedClassifier,
    ) -> None:
        self.labels, self.groups, self.names = labels, groups, names
        self.sources, self.fitted = sources, fitted
        self._chain = Chain.bio(fitted.transitions)

    def find(self, batch: Batch) -> Spans:
        return self._chain.spans(self._emissions(batch), batch.sentence_bounds, self.labels)

    def tag_probabilities(self, batch: Batch) -> Floats:
        return self._chain.marginals(self._emissions(batch), batch.sentence_bounds)

    def to_bundle(self) -> Bundle:
        raise ModelError(
            f"{type(self.fitted.classifier).__name__} is not linear, so it cannot be saved as "
            "plain data. Keep the tagger as a pickle with joblib.dump(tagger, path); open only "
            "pickles that you trust, with the same versions of aetagger and scikit-learn"
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle, supplied: LoadOptions) -> Self:
        raise ModelError("a classifier that is not linear has no model file")

    def __reduce__(self) -> tuple[Any, ...]:
        sources = self.sources.backend.name, self.sources.cues  # a back end does not pickle
        features = names_or_groups(self.groups)
        return _unpickle, (self.labels, features, self.names, *sources, self.fitted)

    def _emissions(self, batch: Batch) -> Floats:
        templates = zip(templates_of(self.groups), self.names, strict=True)
        described = [DescribedColumn.of(batch, template, names) for template, names in templates]
        return self.fitted.emissions(FeatureMatrix(batch, described).matrix)


def _unpickle(
    labels: tuple[str, ...],
    features: Features,
    names: Sequence[list[str]],
    backend: str,
    cues: Cues,
    fitted: FittedClassifier,
) -> ClassifierModel:
    sources = Sources(load_backend(backend), cues)
    return ClassifierModel(labels, build_groups(features, sources), names, sources, fitted)
