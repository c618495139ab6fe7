"""Trains a CRF with CRFsuite's L-BFGS. CRFsuite never predicts, and never sees a user's file."""

import tempfile
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral, Real
from pathlib import Path

import numpy as np
import pycrfsuite

from aetagger.errors import InputError
from aetagger.learners.training_data import TrainingData
from aetagger.linear.weights import NEVER, Weights


@dataclass(frozen=True)
class CRFsuiteLearner:
    """`c1` and `c2` weigh the L1 and L2 penalties."""

    c1: float
    c2: float
    max_iterations: int

    def __post_init__(self) -> None:
        # CRFsuite would take a bad value for zero.
        for name, value in (("c1", self.c1), ("c2", self.c2)):
            if not isinstance(value, Real) or not 0 <= value < np.inf:
                raise InputError(f"{name} must be a number, zero or more, not {value!r}")
        if not isinstance(self.max_iterations, Integral) or self.max_iterations < 1:
            raise InputError(f"max_iterations must be 1 or more, not {self.max_iterations!r}")

    def __call__(self, problem: TrainingData) -> Weights:
        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder) / "crfsuite.model")
            self.train(problem, path)
            with pycrfsuite.Tagger().open(path) as tagger:
                learned = tagger.info()
        count = problem.tag_count
        features = np.zeros((problem.matrix.shape[1] + 1, count), np.float32)
        for (column, tag), weight in learned.state_features.items():
            features[int(column), int(tag)] = weight
        transitions = np.zeros((count, count), np.float32)
        for (tag, following), weight in learned.transitions.items():
            transitions[int(tag), int(following)] = weight
        features[-1, np.bincount(problem.tags, minlength=count) == 0] = NEVER
        return Weights(features[:-1], features[-1].copy(), transitions)

    def train(self, problem: TrainingData, path: str) -> None:
        """Write CRFsuite's own model file."""
        trainer = pycrfsuite.Trainer("lbfgs", verbose=False)
        trainer.set_params(
            {
                "c1": self.c1,
                "c2": self.c2,
                "max_iterations": self.max_iterations,
                "feature.possible_transitions": True,
            }
        )
        for start, stop in pairwise(problem.bounds.tolist()):
            tags = list(map(str, problem.tags[start:stop].tolist()))
            trainer.append(crfsuite_items(problem, start, stop), tags)
        trainer.train(path)


def crfsuite_items(problem: TrainingData, start: int, stop: int) -> list[dict[bytes, float]]:
    """Return tokens as CRFsuite takes them. Names are column numbers, and the last is the bias."""
    matrix = problem.matrix
    bounds = matrix.indptr[start : stop + 1]
    names = [b"%d" % column for column in matrix.indices[bounds[0] : bounds[-1]].tolist()]
    values = matrix.data[bounds[0] : bounds[-1]].tolist()
    bias = {b"%d" % matrix.shape[1]: 1.0}
    return [
        dict(zip(names[low:high], values[low:high], strict=True)) | bias
        for low, high in pairwise((bounds - bounds[0]).tolist())
    ]
