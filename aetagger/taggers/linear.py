"""The feature-based taggers: CRF, SVM, naive Bayes and any other classifier."""

import logging
import os
from dataclasses import dataclass
from typing import Any, TypeGuard

from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from aetagger.analysis.backends.loading import EMBEDDED
from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.features.catalogue import listed
from aetagger.files import PathLike
from aetagger.labels import LabelScheme
from aetagger.learners.classifier import AnyClassifierLearner, AnyLearner, ClassifierLearner
from aetagger.learners.crf import AdaGradSolver, crf_learner
from aetagger.learners.training_data import Learner
from aetagger.linear.groups import FeatureGroup
from aetagger.models.base import LoadOptions
from aetagger.models.linear.adaptation import adapt_linear
from aetagger.models.linear.model import LinearModel
from aetagger.models.saved import SavedModel
from aetagger.taggers.base import Tagger
from aetagger.taggers.feature_based import LinearTagger as LinearTagger
from aetagger.text.partial import definite_labels


@dataclass(kw_only=True, eq=False, repr=False)
class CRFTagger(LinearTagger):
    """A conditional random field. An entity's score is its probability under the model.

    Parameters
    ----------
    base : str, path or fitted tagger, optional
        A linear model to continue from: a shipped one by name, a file or a tagger. The result
        keeps the base's labels, feature groups and cues, and adds the corpus's new labels and
        any other groups that `features` names. List the base's custom groups there too.
    solver : {"adagrad", "crfsuite"}, default "adagrad"
        AdaGrad with feature dropout, or the much slower L-BFGS of CRFsuite, which takes no `base`.
    c1 : float, default 0.05
        The weight of the L1 penalty.
    c2 : float, default 0.3
        The weight of the L2 penalty.
    max_iterations : int, default 80
        The most passes over the corpus. AdaGrad needs fewer, the larger the corpus.
    seed : int, default 0
        Decides AdaGrad's order of sentences and its dropout. One seed always gives one model.
    %(features)s
    %(backend)s
    %(common)s

    Attributes
    ----------
    %(attributes)s

    Examples
    --------
    >>> [entity.text for entity in CRFTagger.load("faers").tag("Rash after lisinopril.").entities]
    ['Rash', 'lisinopril']
    >>> adapted = CRFTagger(base="faers").fit(["The pump failed."], [[(4, 8, "Device")]])
    >>> adapted.labels_[:3]
    ('AE', 'Device', 'Dosage')
    """

    base: PathLike | Tagger | None = None
    solver: str = "adagrad"
    c1: float = 0.05
    c2: float = 0.3
    max_iterations: int = 80
    seed: int = 0

    def learner(self) -> Learner:
        return crf_learner(self.solver, self.c1, self.c2, self.max_iterations, self.seed)

    def _learn(self, documents: list[Document], validation: list[Document] | None) -> SavedModel:
        if self.base is None:
            return super()._learn(documents, validation)
        learner, base = self.learner(), self._open_base()
        if not isinstance(learner, AdaGradSolver):
            raise InputError("CRFsuite cannot continue from a model: leave out solver, or base")
        if not isinstance(base.model, LinearModel):
            raise InputError(f"only a linear model can be adapted, and this is {base.model.kind!r}")
        scheme = LabelScheme(base.scheme.given | LabelScheme(self.label_scheme).given)
        _point_out_synonyms(definite_labels(documents), base.model.labels, scheme)
        model = adapt_linear(base.model, documents, self.features, learner)
        drops = base.drop_lone_times and not self.survey_.has_lone_times
        return SavedModel(model, drops or self.survey_.omits_lone_times, scheme=base.scheme)

    def _open_base(self) -> SavedModel:
        if isinstance(self.base, Tagger):
            return self.base._saved()
        if not isinstance(self.base, str | os.PathLike):
            raise InputError("base must be a model's name or path, or a fitted tagger")
        groups = [one for one in listed(self.features) if isinstance(one, FeatureGroup)]
        backend = None if self.backend == EMBEDDED else self.backend
        return SavedModel.load(self.base, LoadOptions(groups, backend))


@dataclass(kw_only=True, eq=False, repr=False)
class SVMTagger(LinearTagger):
    """A linear support vector machine on single tokens. Its scores rank, and are not calibrated.

    Parameters
    ----------
    C : float, default 0.1
        The inverse of the L2 penalty's weight.
    %(features)s
    %(backend)s
    %(common)s

    Attributes
    ----------
    %(attributes)s

    Examples
    --------
    >>> tagger = SVMTagger().fit(["Rash after Taxol."], [[(0, 4, "AE")]])
    >>> tagger.tag("Rash after Taxol.").entities[0].text
    'Rash'
    """

    C: float = 0.1

    def learner(self) -> AnyLearner:
        return ClassifierLearner(LinearSVC(C=self.C, dual=True, tol=0.01, random_state=0))


@dataclass(kw_only=True, eq=False, repr=False)
class NBTagger(LinearTagger):
    """Multinomial naive Bayes on single tokens. Its scores are overconfident.

    Parameters
    ----------
    alpha : float, default 0.1
        The count that is added to every feature of every tag.
    %(features)s
    %(backend)s
    %(common)s

    Attributes
    ----------
    %(attributes)s

    Examples
    --------
    >>> tagger = NBTagger().fit(["Rash after Taxol."], [[(0, 4, "AE")]])
    >>> tagger.tag("Rash after Taxol.").entities[0].text
    'Rash'
    """

    alpha: float = 0.1

    def learner(self) -> AnyLearner:
        return ClassifierLearner(MultinomialNB(alpha=self.alpha))


@dataclass(kw_only=True, eq=False, repr=False)
class ClassifierTagger(LinearTagger):
    """Any scikit-learn classifier or pipeline on single tokens, decoded into whole spans.

    A linear one becomes an ordinary model file. Any other cannot be saved or explained: keep it
    with `joblib.dump`. One that takes no sparse input sees the 500 commonest features.

    Parameters
    ----------
    classifier : estimator, default: logistic regression
        It is cloned, and fitted to a sparse matrix with a row for each token.
    %(features)s
    %(backend)s
    %(common)s

    Attributes
    ----------
    %(attributes)s

    Examples
    --------
    >>> from sklearn.ensemble import ExtraTreesClassifier
    >>> tagger = ClassifierTagger(classifier=ExtraTreesClassifier(random_state=0))
    >>> tagger = tagger.fit(["Rash after Taxol."], [[(0, 4, "AE")]])
    >>> tagger.tag("Rash after Taxol.").entities[0].text
    'Rash'
    """

    classifier: Any = None

    def learner(self) -> AnyLearner:
        default = LogisticRegression(max_iter=300)
        return AnyClassifierLearner(default if self.classifier is None else self.classifier)


def trains_from_matrix(tagger: Tagger) -> TypeGuard[LinearTagger]:
    """Say whether `predict_held_out` with the tagger's learner gives what fit and predict would."""
    usual = CRFTagger if isinstance(tagger, CRFTagger) else LinearTagger
    methods = "fit", "_learn", "_train", "predict"
    return all(getattr(type(tagger), name) is getattr(usual, name) for name in methods) and all(
        getattr(tagger, name, None) is None for name in ("base", "lexicon")
    )


def _point_out_synonyms(own: tuple[str, ...], known: tuple[str, ...], scheme: LabelScheme) -> None:
    """Warn of a new label that means what one of the base's does, since they will compete."""
    kept = {scheme.meaning(label): label for label in known if label not in own}
    for label in own:
        meaning = scheme.meaning(label)
        if label not in known and meaning in kept and meaning not in (None, "detail", "other"):
            logging.getLogger(Tagger.__module__).warning(
                f"{label!r} is added beside the base's {kept[meaning]!r}. If they are one label, "
                f"train with --map {label}={kept[meaning]} (read_corpus's label_map)."
            )
