"""The learner that every shipped mention classifier is trained with."""

from collections.abc import Sequence

from aetagger.cases.classifier.examples import Window
from aetagger.cases.classifier.model import MentionClassifier
from aetagger.cases.classifier.training import Labelled, train_classifier
from aetagger.learners.stochastic import StochasticLearner

YES_OR_NO = ("no", "yes")


def fit(
    sets: Sequence[Labelled],
    classes: Sequence[str],
    features: Sequence[Window],
    *,
    c1: float = 0.05,
    c2: float = 0.3,
) -> MentionClassifier:
    """Train by AdaGrad with dropout. The settings were chosen on the checking narratives."""
    learner = StochasticLearner(
        epochs=15, rate=0.15, c1=c1, c2=c2, dropout=0.35, batch_sentences=64
    )
    return train_classifier(sets, classes, features, learner, min_count=2)
