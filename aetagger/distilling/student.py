"""Trains and prunes the CRF that learns from the teacher's labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from aetagger.distilling.augmentation import varied
from aetagger.document import Document
from aetagger.labels import USUAL_SCHEME
from aetagger.learners.stochastic import StochasticLearner
from aetagger.learners.training_data import Learner, TrainingData
from aetagger.linear.weights import Weights
from aetagger.models.linear.training import train_linear
from aetagger.resources.word_classes import common_words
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
MAX_WEIGHTS = 900_000
_RAREST_FEATURE = 2
_FEWEST_STEPS, _MOST_EPOCHS = 3_000, 50
# A small weight matters if its feature is common: importance is size times uses to this power.
_USE_POWER = 0.35
# Weights are rounded to this step, which shrinks the file.
_STEP = 1 / 128
# Viterbi decoding favours precision. Lowering the bias of O by this balances it with recall.
_RECALL_BIAS = 0.2
# A teacher is more consistent than people, so its student is too sure. Scaling all weights lowers
# the scores and changes no span. docs/models.md says how it was chosen.
_CONFIDENCE = np.float32(0.625)


@dataclass(frozen=True)
class _PrunedLearner:
    """A learner whose weights are then pruned and calibrated."""

    learner: Learner
    max_weights: int

    def __call__(self, data: TrainingData) -> Weights:
        features, bias, transitions = self.learner(data)
        features = np.round(features / _STEP) * np.float32(_STEP)
        if np.count_nonzero(features) > self.max_weights:
            importance = np.abs(features) * data.uses[:, None] ** _USE_POWER
            cut = np.partition(importance, -self.max_weights - 1, axis=None)[-self.max_weights - 1]
            features[importance <= cut] = 0
        bias[0] -= _RECALL_BIAS
        return Weights(_CONFIDENCE * features, _CONFIDENCE * bias, _CONFIDENCE * transitions)


def train_student(
    documents: Sequence[Document],
    student: CRFTagger,
    *,
    max_weights: int = MAX_WEIGHTS,
    epochs: int = 5,
    dropout: float = 0.0,
    seed: int = 0,
    progress: bool = False,
) -> CRFTagger:
    """Fit `student` to labelled documents, and keep the `max_weights` that matter most."""
    documents = varied(documents, seed)
    if student.drop_lone_times:
        # A rule drops lone times after tagging, so they are left open here rather than taught as O.
        others = [label for label in labels_of(documents) if USUAL_SCHEME.meaning(label) != "time"]
        documents = [
            one if one.entities else replace(one, annotated_labels=others) for one in documents
        ]
    learner = StochasticLearner(
        epochs=epochs,
        min_steps=_FEWEST_STEPS,
        max_epochs=_MOST_EPOCHS,
        c1=student.c1,
        c2=student.c2,
        dropout=dropout,
        seed=seed,
        progress=progress,
    )
    pruned = _PrunedLearner(learner, max_weights)
    model = train_linear(
        documents,
        student.features,
        student.sources(),
        pruned,
        min_count=_RAREST_FEATURE,
        expected_words=common_words(),
    )
    return student.adopt(model, omits_lone_times=bool(student.drop_lone_times))
