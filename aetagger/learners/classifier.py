"""Trains any linear scikit-learn classifier on single tokens."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from aetagger.errors import InputError
from aetagger.learners.training_data import TrainingData
from aetagger.linear.weights import NEVER, Weights


@dataclass(frozen=True)
class ClassifierLearner:
    """Reads the weights off the fitted classifier's answers, so that its class does not matter."""

    classifier: Any

    def __call__(self, problem: TrainingData) -> Weights:
        # Columns that these tokens never use would still shift naive Bayes's smoothing.
        used = np.unique(problem.matrix.indices)
        matrix = problem.matrix[:, used].astype(np.float64)
        name = type(self.classifier).__name__
        try:
            fitted = clone(self.classifier).fit(matrix, problem.tags)
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} cannot train on these features: {error}") from error
        at_zero = _decide(fitted, sparse.csr_matrix((1, len(used))))[0]
        slopes = _decide(fitted, sparse.identity(len(used), format="csr")) - at_zero
        sample = matrix[:200]
        if not np.allclose(sample @ slopes + at_zero, _decide(fitted, sample), atol=1e-4):
            raise InputError(f"{name} is not linear in these features")

        count = problem.tag_count
        features = np.zeros((problem.matrix.shape[1], count), np.float32)
        features[np.ix_(used, fitted.classes_)] = slopes
        bias = np.full(count, NEVER, np.float32)
        bias[fitted.classes_] = at_zero
        return Weights(features, bias, np.zeros((count, count), np.float32))


def _decide(classifier: Any, matrix: sparse.csr_matrix) -> Any:
    """Return a score for each class, of shape (rows, classes)."""
    for method in ("decision_function", "predict_joint_log_proba"):
        if hasattr(classifier, method):
            scores = getattr(classifier, method)(matrix)
            return scores if scores.ndim == 2 else np.stack([np.zeros_like(scores), scores], axis=1)
    raise InputError(f"{type(classifier).__name__} is not linear: it has no decision function")
