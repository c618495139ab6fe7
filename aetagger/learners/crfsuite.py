"""Trains a CRF with CRFsuite's L-BFGS. CRFsuite never predicts, and never sees a user's file."""

import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pycrfsuite

from aetagger.learners.partial_tags import fill_partial_labels
from aetagger.learners.training_data import TrainingData
from aetagger.linear.weights import NEVER, Weights


@dataclass(frozen=True)
class CRFsuiteLearner:
    """`c1` and `c2` weigh the L1 and L2 penalties."""

    c1: float
    c2: float
    max_iterations: int

    def __call__(self, data: TrainingData) -> Weights:
        data = fill_partial_labels(data)
        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder) / "crfsuite.model")
            self.train(data, path)
            with pycrfsuite.Tagger().open(path) as tagger:
                learned = tagger.info()
        count = data.tag_count
        features = np.zeros((data.matrix.shape[1] + 1, count), np.float32)
        for (column, tag), weight in learned.state_features.items():
            features[int(column), int(tag)] = weight
        transitions = np.zeros((count, count), np.float32)
        for (tag, following), weight in learned.transitions.items():
            transitions[int(tag), int(following)] = weight
        features[-1, np.bincount(data.tags, minlength=count) == 0] = NEVER
        return Weights(features[:-1], features[-1].copy(), transitions)

    def train(self, data: TrainingData, path: str) -> None:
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
        for start, stop in pairwise(data.bounds.tolist()):
            tags = list(map(str, data.tags[start:stop].tolist()))
            trainer.append(crfsuite_items(data, start, stop), tags)
        trainer.train(path)


def crfsuite_items(data: TrainingData, start: int, stop: int) -> list[dict[bytes, float]]:
    """Return tokens as CRFsuite takes them. Names are column numbers, and the last is the bias."""
    matrix = data.matrix
    bounds = matrix.indptr[start : stop + 1]
    names = [b"%d" % column for column in matrix.indices[bounds[0] : bounds[-1]].tolist()]
    values = matrix.data[bounds[0] : bounds[-1]].tolist()
    bias = {b"%d" % matrix.shape[1]: 1.0}
    return [
        dict(zip(names[low:high], values[low:high], strict=True)) | bias
        for low, high in pairwise((bounds - bounds[0]).tolist())
    ]
