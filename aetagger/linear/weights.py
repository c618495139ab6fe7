"""The weights of a linear model, in the shapes that they take."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from aetagger.kernels import Floats, Ints, Longs, kernel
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

    def sparse(self) -> "SparseWeights":
        """Return the weights that are not zero."""
        places = np.flatnonzero(self.weights).astype(np.int32)
        values = self.weights.reshape(-1)[places]
        return SparseWeights(self.template, self.names, self.weights.shape[2], places, values)


class SparseWeights(NamedTuple):
    """The same without the zeros, which are most. `places` index the flattened weights."""

    template: Template
    names: Sequence[str]
    tag_count: int
    places: Ints
    values: Floats

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.names), len(self.template.offsets), self.tag_count

    def dense(self) -> TemplateWeights:
        """Return all the weights."""
        weights = np.zeros(self.shape, np.float32)
        weights.reshape(-1)[self.places] = self.values
        return TemplateWeights(self.template, list(self.names), weights)

    def in_window(self, reach: int) -> tuple[Longs, Ints]:
        """Return each name's count of weights, and their places in a window from `reach` back."""
        starts = (reach - np.array(self.template.offsets)) * self.tag_count
        window = (starts[:, None] + np.arange(self.tag_count)).reshape(-1)
        names, rest = np.divmod(self.places, np.int32(len(window)))
        return np.bincount(names, minlength=len(self.names)), window.astype(np.int32)[rest]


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
