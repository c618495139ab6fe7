"""Trains the small models behind the learned analyses."""

from collections.abc import Sequence

import numpy as np

from aetagger.analysis.labeller import Labeller
from aetagger.kernels import Longs
from aetagger.learners.training_data import Learner, TrainingData
from aetagger.linear.groups import FeatureGroup, Template
from aetagger.linear.matrix import FeatureMatrix
from aetagger.linear.scorer import Scorer
from aetagger.text.batch import Batch
from aetagger.text.column import Column

# Weights rounded to this step compress well, and the faintest vanish.
_STEP = 1 / 16


def train_labeller(
    batch: Batch,
    gold: Column,
    templates: Sequence[Template],
    learner: Learner,
    *,
    min_count: int,
    tokens: Longs | None = None,
) -> Labeller:
    """Learn a chain of BIO tags, or, given `tokens`, learn from each of those on its own."""
    design = FeatureMatrix.of(batch, [FeatureGroup("analysis", templates)], min_count=min_count)
    chained = tokens is None
    bounds = batch.sentence_bounds if chained else np.arange(len(batch) + 1, dtype=np.int32)
    problem = TrainingData(design.matrix, gold.ids, bounds, len(gold.keys), bio=chained)
    features, bias, transitions = learner(problem if tokens is None else problem.sentences(tokens))
    scorer = Scorer(list(design.split((features / _STEP).round() * _STEP)), bias)
    return Labeller(gold.keys, scorer, transitions if chained else None)
