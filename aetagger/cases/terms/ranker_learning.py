"""Learns to score the terms that triggers suggest."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from aetagger.cases.terms.suggestions import CONTEXT_KINDS, NEARBY_WORD, OTHER_TERM, Suggestions
from aetagger.cases.terms.trigger_learning import pack_keys, unpack_keys
from aetagger.kernels import Flags, Floats, Ints

# A context's value is below 1, which regularises its weight more than those of the features.
CONTEXT_VALUES = np.full(CONTEXT_KINDS, 0.5)
CONTEXT_VALUES[[NEARBY_WORD, OTHER_TERM]] = 0.25
_MIN_CONTEXT_COUNT = 3
_MIN_WEIGHT = 0.005
# A right and a wrong example that differ only in precision. They decide little unless the reports
# are few, or are so plain that every suggestion was right.
_ANCHOR_PRECISION, _ANCHOR_WEIGHT = 2.0, 2.0


def fit_ranker(
    found: Sequence[Suggestions], right: Flags, weights: Floats
) -> tuple[float, dict[str, float], Ints, Floats]:
    """Return the bias, the features' weights, and the contexts' keys and weights.

    `right` and `weights` have an entry for each suggestion, in the order of `found`.
    """
    names = list(found[0].features)
    features = np.vstack([np.stack(list(one.features.values()), axis=1) for one in found])
    means = features.sum(axis=0, dtype=np.float64) / max(len(features), 1)
    anchors = np.tile(means, (2, 1))
    anchors[:, names.index("precision")] = -_ANCHOR_PRECISION, _ANCHOR_PRECISION
    keys, contexts = _context_matrix(found, len(features) + len(anchors))
    values = CONTEXT_VALUES[keys[:, 0] % CONTEXT_KINDS]
    centred = sparse.csr_array(np.vstack([features, anchors]) - means)
    learner = LogisticRegression(solver="newton-cg", tol=3e-5).fit(
        sparse.hstack([centred, contexts.multiply(values)], format="csr"),
        np.append(right, [False, True]),
        np.append(weights, [_ANCHOR_WEIGHT] * 2),
    )
    of_features, of_contexts = np.split(learner.coef_[0], [len(names)])
    of_contexts = (of_contexts * values).astype(np.float32)
    kept = abs(of_contexts) >= _MIN_WEIGHT
    bias = float(learner.intercept_[0] - of_features @ means)
    return bias, dict(zip(names, of_features.tolist(), strict=True)), keys[kept], of_contexts[kept]


def _context_matrix(found: Sequence[Suggestions], rows: int) -> tuple[Ints, Any]:
    """Return the keys of the contexts that recur, and how often each suggestion has each."""
    shifts = np.cumsum([0, *(len(one.terms) for one in found[:-1])])
    owners = np.concatenate([one.context_owners + s for one, s in zip(found, shifts, strict=True)])
    packed = np.concatenate([pack_keys(one.context_keys) for one in found])
    distinct, columns, counts = np.unique(packed, return_inverse=True, return_counts=True)
    matrix = sparse.csr_array((np.ones(len(owners)), (owners, columns)), (rows, len(distinct)))
    recurring = np.flatnonzero(counts >= _MIN_CONTEXT_COUNT)
    return unpack_keys(distinct[recurring]), matrix[:, recurring]
