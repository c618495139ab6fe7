"""The weights of a linear model, in the two shapes that they take."""

from typing import Any, NamedTuple

import numpy as np

from aetagger.kernels import Floats, Ints, kernel
from aetagger.linear.groups import Template

# The bias of a tag that training never saw.
NEVER = -1e4


class Weights(NamedTuple):
    """What every learner returns, of shapes (columns, tags), (tags,) and (tags, next tags)."""

    features: Floats
    bias: Floats
    transitions: Floats

    def emissions(self, matrix: Any) -> Floats:
        """Return a score for each tag of each row of a sparse matrix."""
        return np.asarray(matrix @ self.features + self.bias, np.float32)


class TemplateWeights(NamedTuple):
    """One template's share of the feature weights, of shape (names, offsets, tags)."""

    template: Template
    names: list[str]
    weights: Floats


@kernel
def sum_rows(bounds: Ints, rows: Ints, values: Floats, weights: Floats, out: Floats) -> None:
    """Multiply a compressed-row sparse matrix by `weights`, into `out`."""
    for item in range(len(bounds) - 1):
        total = out[item]
        for column in range(len(total)):
            total[column] = 0
        for entry in range(bounds[item], bounds[item + 1]):
            row, value = weights[np.uint32(rows[entry])], values[entry]
            for column in range(len(total)):
                total[column] += value * row[column]
