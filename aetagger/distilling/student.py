"""Trains and prunes the CRF that learns from the teacher's labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aetagger.distilling.varying import varied
from aetagger.document import Document
from aetagger.labels import TIME_LABELS
from aetagger.learners.problem import Learner, Problem
from aetagger.learners.stochastic import StochasticLearner
from aetagger.linear.weights import Weights
from aetagger.models.linear_training import train_linear
from aetagger.taggers.linear import CRFTagger
from aetagger.text.spans import labels_of

# With this much text the other groups add little, and parts of speech are slow.
STUDENT_FEATURES = (
    "lexical",
    "affix",
    "morphological",
    "semantic",
    "history",
    "word_classes",
    "context",
)
MAX_WEIGHTS = 600_000
_RAREST_FEATURE = 2
# Weights are rounded to this step, which costs no accuracy and shrinks the file.
_STEP = 1 / 64


@dataclass(frozen=True)
class _Pruned:
    learner: Learner
    max_weights: int

    def __call__(self, problem: Problem) -> Weights:
        weights = self.learner(problem)
        features = np.round(weights.features / _STEP) * np.float32(_STEP)
        sizes = np.sort(np.abs(features[features != 0]))
        if len(sizes) > self.max_weights:
            features[np.abs(features) <= sizes[-self.max_weights - 1]] = 0
        return weights._replace(features=features)


def train_student(
    documents: Sequence[Document],
    student: CRFTagger,
    *,
    max_weights: int = MAX_WEIGHTS,
    seed: int = 0,
    progress: bool = False,
) -> CRFTagger:
    """Fit `student` to labelled documents, and keep its `max_weights` largest weights."""
    documents = varied(documents, seed)
    if student.drop_lone_times:
        # The rule removes those times later. Learning them as nothing would blur all the others.
        others = [label for label in labels_of(documents) if label not in TIME_LABELS]
        documents = [
            one if one.entities else Document(one.text, annotated_labels=others)
            for one in documents
        ]
    learner = StochasticLearner(
        epochs=_epochs(documents), c1=student.c1, c2=student.c2, seed=seed, progress=progress
    )
    pruned = _Pruned(learner, max_weights)
    model = train_linear(
        documents, student.features, student.sources(), pruned, min_count=_RAREST_FEATURE
    )
    return student.adopt(model, omits_lone_times=bool(student.drop_lone_times))


def _epochs(documents: Sequence[Document]) -> int:
    """A small corpus needs more passes to get as many steps."""
    return min(max(200_000 // len(documents), 6), 50)
