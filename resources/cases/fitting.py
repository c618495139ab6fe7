"""The learner that every shipped mention classifier is trained with."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aetagger.cases.classifier.examples import Window
from aetagger.cases.classifier.model import MentionClassifier
from aetagger.cases.classifier.training import Labelled, train_classifier
from aetagger.learners.stochastic import StochasticLearner
from aetagger.learners.training_data import TrainingData
from aetagger.linear.weights import Weights

YES_OR_NO = ("no", "yes")
# The mean of several runs depends less on the order of the examples.
_SEEDS = 3


def fit(
    sets: Sequence[Labelled],
    classes: Sequence[str],
    features: Sequence[Window],
    *,
    c1: float = 0.05,
    c2: float = 0.3,
    dropout: float = 0.35,
) -> MentionClassifier:
    """Train by AdaGrad with dropout. The settings were chosen on the checking narratives."""
    learner = StochasticLearner(
        epochs=12, rate=0.15, c1=c1, c2=c2, dropout=dropout, batch_sentences=64
    )

    def averaged(data: TrainingData) -> Weights:
        runs = [replace(learner, seed=seed)(data) for seed in range(_SEEDS)]
        return Weights(*(np.mean(arrays, axis=0) for arrays in zip(*runs, strict=True)))

    return train_classifier(sets, classes, features, averaged, min_count=2, min_weight=0.03)
