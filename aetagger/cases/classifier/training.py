"""Trains a mention classifier with any of the learners."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from aetagger.cases.classifier.examples import Examples, Numbers, Window
from aetagger.cases.classifier.layers import Vocabulary
from aetagger.cases.classifier.model import MentionClassifier, pooling_shares
from aetagger.learners.training_data import Learner, TrainingData

UNKNOWN = -1


class Labelled(NamedTuple):
    """Examples with their classes as indexes, or UNKNOWN. With `owners`, an owner has one class.

    With `excluded`, all that is known of an example is that it does not have its class.
    """

    examples: Examples
    classes: Numbers
    owners: Numbers | None = None
    excluded: bool = False
    rows: Numbers | None = None  # the examples to use, which `classes` or `owners` follow


def train_classifier(
    sets: Sequence[Labelled],
    classes: Sequence[str],
    windows: Sequence[Window],
    learner: Learner,
    *,
    min_count: int = 3,
    min_weight: float = 0.02,
) -> MentionClassifier:
    """Learn from the features that `min_count` examples have, and keep those that matter."""
    vocabulary = Vocabulary(grows=True)
    listed = [one.examples.features(tuple(windows), vocabulary, one.rows) for one in sets]
    codes = np.concatenate([features.codes for features in listed])
    distinct, columns = np.unique(codes.view(np.int64).ravel(), return_inverse=True)
    blocks = []
    start = 0
    for (_, targets, owners, *_), (members, own_codes) in zip(sets, listed, strict=True):
        count = len(targets if owners is None else owners)
        offsets = members.searchsorted(np.arange(count + 1))
        entries = np.ones(len(members), np.float32), columns[start : start + len(members)]
        block = sparse.csr_matrix((*entries, offsets), (count, len(distinct)))
        start += len(own_codes)
        if owners is not None:
            cells = owners, np.arange(len(owners))
            block = sparse.csr_matrix((pooling_shares(owners), cells)) @ block
        blocks.append(block[targets != UNKNOWN])
    matrix = sparse.vstack(blocks, format="csr")
    matrix.sum_duplicates()
    common = np.flatnonzero(matrix.getnnz(axis=0) >= min_count)
    tags = np.concatenate([one.classes[one.classes != UNKNOWN] for one in sets]).astype(np.int32)
    allowed = None
    if any(one.excluded for one in sets):
        excluded = [np.full(np.count_nonzero(one.classes != UNKNOWN), one.excluded) for one in sets]
        allowed = (tags[:, None] == np.arange(len(classes))) != np.concatenate(excluded)[:, None]
    bounds = np.arange(len(tags) + 1, dtype=np.int32)
    weights, bias, _ = learner(
        TrainingData(matrix[:, common], tags, bounds, len(classes), allowed, bio=False)
    )
    weights = weights - weights.mean(axis=1, keepdims=True)
    kept = np.abs(weights).max(axis=1) >= min_weight
    kept_codes = distinct[common[kept]].view(np.int32).reshape(-1, 2)
    return MentionClassifier(classes, windows, vocabulary, kept_codes, weights[kept], bias)
