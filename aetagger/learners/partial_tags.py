"""Completes partly known tags, for the learners that need every tag."""

from dataclasses import replace

import numpy as np

from aetagger.decoding.chain import Chain
from aetagger.learners.stochastic import StochasticLearner
from aetagger.learners.training_data import TrainingData
from aetagger.linear.weights import NEVER


def fill_partial_labels(data: TrainingData) -> TrainingData:
    """Fill open tags with a CRF that sums over them."""
    if data.allowed is None:
        return data
    weights = StochasticLearner(epochs=20, rate=0.3, batch_sentences=16)(data)
    emissions = np.where(data.allowed, weights.emissions(data.matrix), np.float32(NEVER))
    tags = Chain.bio(weights.transitions).best_tags(emissions, data.bounds)
    return replace(data, tags=tags, allowed=None)
