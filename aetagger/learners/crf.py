"""The CRF's solvers by name, with the settings that cross-validation chose."""

from dataclasses import dataclass, replace
from numbers import Integral, Real

import numpy as np

from aetagger.errors import InputError
from aetagger.learners.crfsuite import CRFsuiteLearner
from aetagger.learners.stochastic import FixedScores, StochasticLearner
from aetagger.learners.training_data import TrainingData
from aetagger.linear.weights import Weights

SOLVERS = "adagrad", "crfsuite"

# AdaGrad's settings at three numbers of features to a token, between which they are interpolated.
# Few features need large weights. Many overfit, and gain from dropout and heavier penalties.
_FEATURES_PER_TOKEN = 12, 30, 70
_RATES = 0.45, 0.25, 0.13
_DROPOUTS = 0.0, 0.05, 0.2
_PENALTY_SCALES = 0.7, 1.5, 2.5
_EPOCHS = 12, 8, 6
# On a small corpus, the heavier L2 penalty costs recall, so it gets only this share of it.
_SMALL_L2_SHARES = 1, 1, 0.16
_SMALL_TO_LARGE_TOKENS = 20_000, 40_000
_MIN_STEPS = 500


@dataclass(frozen=True)
class AdaGradSolver:
    """Sets up the stochastic learner for the data at hand."""

    c1: float
    c2: float
    max_iterations: int
    seed: int

    def __call__(self, data: TrainingData) -> Weights:
        learner = self._learner(data)
        least = np.interp(data.matrix.nnz / len(data.tags), _FEATURES_PER_TOKEN, _SMALL_L2_SHARES)
        share = float(np.interp(len(data.tags), _SMALL_TO_LARGE_TOKENS, (least, 1)))
        return replace(learner, c2=share * learner.c2)(data)

    def correction(self, data: TrainingData, fixed: FixedScores) -> Weights:
        """Learn what to add to another model's scores: many small weights, in smaller steps."""
        usual = self._learner(data)
        learner = replace(usual, rate=usual.rate / 2, dropout=usual.dropout + 0.25, c1=usual.c1 / 4)
        return replace(learner, batch_sentences=16, min_steps=300)(data, fixed)

    def _learner(self, data: TrainingData) -> StochasticLearner:
        rate, dropout, penalty_scale, epochs = (
            float(np.interp(data.matrix.nnz / len(data.tags), _FEATURES_PER_TOKEN, settings))
            for settings in (_RATES, _DROPOUTS, _PENALTY_SCALES, _EPOCHS)
        )
        return StochasticLearner(
            epochs=round(epochs),
            min_steps=_MIN_STEPS,
            max_epochs=self.max_iterations,
            rate=rate,
            c1=penalty_scale * self.c1,
            c2=penalty_scale * self.c2,
            dropout=dropout,
            batch_sentences=32,
            seed=self.seed,
        )


def crf_learner(
    solver: str, c1: float, c2: float, max_iterations: int, seed: int
) -> AdaGradSolver | CRFsuiteLearner:
    """Return a solver, or raise InputError for a bad parameter, which CRFsuite would take for 0."""
    if solver not in SOLVERS:
        raise InputError(f"solver must be {' or '.join(SOLVERS)}, not {solver!r}")
    for name, penalty in ("c1", c1), ("c2", c2):
        if not isinstance(penalty, Real) or not 0 <= penalty < np.inf:
            raise InputError(f"{name} must be a number, zero or more, not {penalty!r}")
    for name, count, least in ("max_iterations", max_iterations, 1), ("seed", seed, 0):
        if not isinstance(count, Integral) or count < least:
            raise InputError(f"{name} must be a whole number, {least} or more, not {count!r}")
    settings = float(c1), float(c2), int(max_iterations)
    return (
        CRFsuiteLearner(*settings) if solver == "crfsuite" else AdaGradSolver(*settings, int(seed))
    )
