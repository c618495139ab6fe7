"""Trains any scikit-learn classifier on single tokens."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from aetagger.errors import InputError
from aetagger.kernels import Floats, Longs
from aetagger.learners.partial_tags import fill_partial_labels
from aetagger.learners.training_data import TrainingData
from aetagger.linear.weights import NEVER, Weights

DENSE_COLUMNS = 500
_DENSE_ROWS_AT_ONCE = 20_000
_LINEAR_METHODS = "decision_function", "predict_joint_log_proba"
_LEAST_PROBABILITY = 1e-6


@dataclass(frozen=True)
class FittedClassifier:
    """A classifier that has learned tags from some `columns` of a matrix."""

    classifier: Any
    columns: Longs
    tag_count: int
    is_dense: bool = False

    @classmethod
    def of(cls, classifier: Any, data: TrainingData) -> "FittedClassifier":
        """Fit a copy of the classifier, or raise InputError with the reason that it gives."""
        name = type(classifier).__name__
        if isinstance(classifier, type) or not all(
            hasattr(classifier, method) for method in ("fit", "predict", "get_params")
        ):
            raise InputError("classifier must be a scikit-learn classifier, such as LinearSVC()")
        data = fill_partial_labels(data)
        # Columns that these tokens never use would still shift naive Bayes's smoothing.
        fitted = cls(clone(classifier), np.flatnonzero(data.uses), data.tag_count)
        try:
            try:
                fitted.classifier.fit(fitted._input(data.matrix[:, fitted.columns]), data.tags)
            except (TypeError, ValueError) as error:
                if (
                    "sparse" not in str(error).lower()
                ):  # a pipeline does not declare what its steps take
                    raise
                logging.getLogger(__name__).warning(
                    f"{name} takes no sparse input, so it sees the {DENSE_COLUMNS} commonest "
                    "features. To choose others, put a selector before it in a pipeline."
                )
                commonest = np.argsort(-data.uses[fitted.columns], kind="stable")[:DENSE_COLUMNS]
                fitted = replace(fitted, columns=np.sort(fitted.columns[commonest]), is_dense=True)
                fitted.classifier.fit(fitted._input(data.matrix[:, fitted.columns]), data.tags)
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} cannot train on these features: {error}") from error
        if not hasattr(fitted.classifier, "classes_"):
            raise InputError(f"{name} is not a classifier")
        return fitted

    @property
    def transitions(self) -> Floats:
        return np.zeros((self.tag_count, self.tag_count), np.float32)

    def emissions(self, matrix: sparse.csr_matrix) -> Floats:
        """Return a score for each tag of each row: a log probability, where there is one."""
        emissions = np.full((matrix.shape[0], self.tag_count), NEVER, np.float32)
        for start in range(0, len(emissions), _DENSE_ROWS_AT_ONCE):
            rows = slice(start, start + _DENSE_ROWS_AT_ONCE)
            emissions[rows, self.classifier.classes_] = self._scores(matrix[rows][:, self.columns])
        return emissions

    def weights(self, matrix: sparse.csr_matrix) -> Weights | None:
        """Read weights off the classifier's answers, if it is linear on a sample of the rows."""
        if not any(hasattr(self.classifier, method) for method in _LINEAR_METHODS):
            return None
        sample, width = matrix[:200][:, self.columns], len(self.columns)
        at_zero, decided = self._decide(sparse.csr_matrix((1, width)))[0], self._decide(sample)
        # A quick test first, since a kernel machine would be slow to answer for every column.
        if not np.allclose(self._decide(2 * sample) + at_zero, 2 * decided, atol=1e-4):
            return None
        slopes = self._decide(sparse.identity(width, format="csr")) - at_zero
        if not np.allclose(sample @ slopes + at_zero, decided, atol=1e-4):
            return None
        features = np.zeros((matrix.shape[1], self.tag_count), np.float32)
        features[np.ix_(self.columns, self.classifier.classes_)] = slopes
        bias = np.full(self.tag_count, NEVER, np.float32)
        bias[self.classifier.classes_] = at_zero
        return Weights(features, bias, self.transitions)

    def _input(self, rows: sparse.csr_matrix) -> Any:
        rows = rows.astype(np.float64)
        return rows.toarray() if self.is_dense else rows

    def _scores(self, rows: sparse.csr_matrix) -> Any:
        classifier = self.classifier
        if hasattr(classifier, "predict_proba"):
            return np.log(classifier.predict_proba(self._input(rows)) + _LEAST_PROBABILITY)
        if hasattr(classifier, "decision_function"):
            return self._decide(rows)
        is_predicted = classifier.predict(self._input(rows))[:, None] == classifier.classes_
        return np.log(is_predicted + _LEAST_PROBABILITY)

    def _decide(self, rows: sparse.csr_matrix) -> Any:
        """Return a score for each class, of shape (rows, classes)."""
        method = next(name for name in _LINEAR_METHODS if hasattr(self.classifier, name))
        scores = getattr(self.classifier, method)(self._input(rows))
        scores = scores if scores.ndim == 2 else np.stack([np.zeros_like(scores), scores], axis=1)
        if scores.shape[1] > max(len(self.classifier.classes_), 2):
            raise InputError(
                "the classifier must score each class: use decision_function_shape='ovr'"
            )
        return scores[:, : len(self.classifier.classes_)]


AnyLearner = Callable[[TrainingData], Weights | FittedClassifier]


@dataclass(frozen=True)
class AnyClassifierLearner:
    """Gives the weights of a linear classifier, whatever its class, and any other as it is."""

    classifier: Any

    def __call__(self, data: TrainingData) -> Weights | FittedClassifier:
        fitted = FittedClassifier.of(self.classifier, data)
        return fitted.weights(data.matrix) or fitted


class ClassifierLearner(AnyClassifierLearner):
    """The same, where only weights will do."""

    def __call__(self, data: TrainingData) -> Weights:
        learned = super().__call__(data)
        if not isinstance(learned, Weights):
            raise InputError(f"{type(self.classifier).__name__} is not linear in these features")
        return learned
