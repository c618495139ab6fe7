"""The feature-based taggers: CRF, SVM and naive Bayes."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, Self, cast

from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from aetagger.analysis.backends.loading import EMBEDDED, load_backend
from aetagger.analysis.cues import Cues
from aetagger.document import Document, Entity
from aetagger.features.catalogue import BUILT_IN, Features
from aetagger.features.sources import Sources
from aetagger.learners.classifier import ClassifierLearner
from aetagger.learners.crfsuite import CRFsuiteLearner
from aetagger.learners.training_data import Learner
from aetagger.models.linear.explanations import Contribution, explain_entity, top_features
from aetagger.models.linear.model import LinearModel
from aetagger.models.linear.training import fill_partial_labels, train_linear
from aetagger.models.saved import SavedModel
from aetagger.pipeline import Report, as_document
from aetagger.taggers.base import Tagger


@dataclass(kw_only=True, eq=False, repr=False)
class LinearTagger(Tagger):
    """A tagger whose learner weighs features.

    Args:
        features: names of built-in groups, FeatureGroups of your own, or "all".
        backend: where concepts and syntax come from.
    """

    features: Features = "all"
    backend: str = EMBEDDED

    @abstractmethod
    def learner(self) -> Learner:
        """Return the learner, with this tagger's parameters."""

    def sources(self) -> Sources:
        """Return what the built-in groups draw on."""
        return Sources(load_backend(self.backend), Cues.load(self.cues))

    def _train(self, documents: list[Document], validation: list[Document] | None) -> LinearModel:
        learner = self.learner()
        return train_linear(
            documents,
            self.features,
            self.sources(),
            lambda problem: learner(fill_partial_labels(problem)),
        )

    @classmethod
    def from_saved(cls, saved: SavedModel) -> Self:
        tagger, model = super().from_saved(saved), cast(LinearModel, saved.model)
        tagger.features = [one.name if one.name in BUILT_IN else one for one in model.groups]
        tagger.backend = model.sources.backend.name
        return tagger

    def explain(
        self, report: Report, entity: Entity, *, top: int | None = 10
    ) -> list[Contribution]:
        """Return the features that weighed most for or against an entity of the report."""
        text = as_document(report, 0).text
        return explain_entity(cast(LinearModel, self.model_), text, entity)[:top]

    def top_features(self, label: str, *, top: int = 20) -> list[Contribution]:
        """Return the features that most favour a label."""
        return top_features(cast(LinearModel, self.model_), label, top)


@dataclass(kw_only=True, eq=False, repr=False)
class CRFTagger(LinearTagger):
    """A conditional random field. An entity's score is its probability under the model.

    Args:
        c1, c2: the weights of the L1 and L2 penalties.
        max_iterations: when L-BFGS stops at the latest.

    >>> [entity.text for entity in CRFTagger.load("faers").tag("Rash after lisinopril.").entities]
    ['Rash', 'lisinopril']
    """

    c1: float = 0.05
    c2: float = 0.3
    max_iterations: int = 80

    def learner(self) -> Learner:
        return CRFsuiteLearner(self.c1, self.c2, self.max_iterations)


@dataclass(kw_only=True, eq=False, repr=False)
class SVMTagger(LinearTagger):
    """A linear support vector machine on single tokens. Its scores rank, and are not calibrated."""

    C: float = 0.1

    def learner(self) -> Learner:
        return ClassifierLearner(LinearSVC(C=self.C, dual=True, tol=0.01, random_state=0))


@dataclass(kw_only=True, eq=False, repr=False)
class NBTagger(LinearTagger):
    """Multinomial naive Bayes on single tokens. Its scores are overconfident."""

    alpha: float = 0.1

    def learner(self) -> Learner:
        return ClassifierLearner(MultinomialNB(alpha=self.alpha))


@dataclass(kw_only=True, eq=False, repr=False)
class ClassifierTagger(LinearTagger):
    """Any linear scikit-learn classifier on single tokens; by default, logistic regression."""

    classifier: Any = None

    def learner(self) -> Learner:
        default = LogisticRegression(max_iter=300)
        return ClassifierLearner(default if self.classifier is None else self.classifier)
