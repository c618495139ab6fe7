"""What the taggers with named features share: their training and their explanations."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Self, cast

from aetagger.analysis.backends.loading import EMBEDDED, load_backend
from aetagger.document import Document, Entity
from aetagger.features.catalogue import Features, names_or_groups
from aetagger.features.sources import Sources
from aetagger.formats.pipeline_files import open_cues
from aetagger.learners.classifier import AnyLearner
from aetagger.models.base import Model
from aetagger.models.linear.explanations import (
    Contribution,
    as_linear,
    explain_entity,
    top_features,
)
from aetagger.models.linear.model import LinearModel
from aetagger.models.linear.training import train_model
from aetagger.models.saved import SavedModel
from aetagger.pipeline import Report, as_document
from aetagger.taggers.base import Tagger


@dataclass(kw_only=True, eq=False, repr=False)
class LinearTagger(Tagger):
    """A tagger whose learner sees named features of each token.

    Parameters
    ----------
    %(features)s
    %(backend)s
    %(common)s
    """

    features: Features = "all"
    backend: str = EMBEDDED

    @abstractmethod
    def learner(self) -> AnyLearner:
        """Return the learner, with this tagger's parameters.

        Returns
        -------
        callable
            It takes TrainingData, and returns weights or a fitted classifier.
        """

    def sources(self) -> Sources:
        """Return what the built-in groups draw on.

        Returns
        -------
        Sources
            The back end and the cues.
        """
        return Sources(load_backend(self.backend), open_cues(self.cues))

    def _train(self, documents: list[Document], validation: list[Document] | None) -> Model:
        return train_model(documents, self.features, self.sources(), self.learner())

    @classmethod
    def _from_saved(cls, saved: SavedModel) -> Self:
        tagger, model = super()._from_saved(saved), cast(LinearModel, saved.model)
        tagger.features = names_or_groups(model.groups)
        tagger.backend = model.sources.backend.name
        return tagger

    def explain(
        self, report: Report, entity: Entity, *, top: int | None = 10
    ) -> list[Contribution]:
        """Return the features that weighed most for or against an entity.

        Parameters
        ----------
        report : str or Document
            The narrative.
        entity : Entity
            Any span of it with one of the model's labels, whether the model found it or not.
        top : int or None, default 10
            How many features to return; None for all.

        Returns
        -------
        list of Contribution
            Tuples of (group, feature, weight), the strongest first.

        Raises
        ------
        InputError
            If the model is not linear or lacks the label, or the span does not fit the text.

        Examples
        --------
        >>> from aetagger import CRFTagger
        >>> CRFTagger.load().explain("Rash after Taxol.", Entity(0, 4, "AE"), top=1)[0].weight > 0
        True
        """
        return explain_entity(as_linear(self.model_), as_document(report, 0).text, entity)[:top]

    def top_features(self, label: str, *, top: int = 20) -> list[Contribution]:
        """Return the features that most favour a label.

        Parameters
        ----------
        label : str
            One of `labels_`.
        top : int, default 20
            How many features to return.

        Returns
        -------
        list of Contribution
            Tuples of (group, feature, weight), the strongest first.

        Raises
        ------
        InputError
            If the model is not linear or lacks the label.

        Examples
        --------
        >>> from aetagger import CRFTagger
        >>> len(CRFTagger.load().top_features("Route", top=3))
        3
        """
        return top_features(as_linear(self.model_), label, top)
