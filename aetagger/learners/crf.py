"""The CRF's solvers by name, with the settings that cross-validation chose."""

from dataclasses import replace
from numbers import Integral, Real

import numpy as np

from aetagger.errors import InputError
from aetagger.learners.crfsuite import CRFsuiteLearner
from aetagger.learners.stochastic import StochasticLearner

SOLVERS = "adagrad", "crfsuite"
# AdaGrad's few passes need heavier penalties than L-BFGS, so that one default suits both.
_PENALTY_SCALE = 2.5


def crf_learner(
    solver: str, c1: float, c2: float, max_iterations: int, seed: int, *, adapting: bool = False
) -> StochasticLearner | CRFsuiteLearner:
    """Return a solver, or raise InputError for a bad parameter, which CRFsuite would take for 0."""
    if solver not in SOLVERS:
        raise InputError(f"solver must be {' or '.join(SOLVERS)}, not {solver!r}")
    for name, penalty in ("c1", c1), ("c2", c2):
        if not isinstance(penalty, Real) or not 0 <= penalty < np.inf:
            raise InputError(f"{name} must be a number, zero or more, not {penalty!r}")
    for name, count, least in ("max_iterations", max_iterations, 1), ("seed", seed, 0):
        if not isinstance(count, Integral) or count < least:
            raise InputError(f"{name} must be a whole number, {least} or more, not {count!r}")
    if solver == "crfsuite":
        return CRFsuiteLearner(c1, c2, max_iterations)
    learner = StochasticLearner(
        epochs=6,
        min_steps=500,
        max_epochs=int(max_iterations),
        rate=0.13,
        c1=_PENALTY_SCALE * float(c1),
        c2=_PENALTY_SCALE * float(c2),
        dropout=0.2,
        batch_sentences=32,
        seed=int(seed),
    )
    if not adapting:
        return learner
    # A correction takes smaller steps, and needs many small weights.
    return replace(
        learner, rate=0.08, dropout=0.4, c1=learner.c1 / 5, batch_sentences=16, min_steps=300
    )
