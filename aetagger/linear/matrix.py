"""Gathers the features of distinct keys into the sparse matrix that learners train on."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Real

import numpy as np
from scipy import sparse

from aetagger.errors import InputError
from aetagger.kernels import Floats
from aetagger.linear.groups import FeatureGroup, Template, neighbours, templates_of
from aetagger.linear.weights import TemplateWeights
from aetagger.text.batch import Batch


@dataclass(frozen=True)
class FeatureMatrix:
    """A row for each token. Columns run by template, then by offset, then by feature name."""

    matrix: sparse.csr_matrix
    templates: list[Template]
    names: list[list[str]]

    @classmethod
    def of(
        cls, batch: Batch, groups: Sequence[FeatureGroup], *, min_count: int = 1
    ) -> "FeatureMatrix":
        """Describe a batch, leaving out features that fewer than `min_count` tokens have."""
        templates = templates_of(groups)
        blocks, names = [], []
        for template in templates:
            column = batch.get(template.column)
            uses = np.bincount(column.ids, minlength=len(column.keys) + 1)
            by_key, found = _describe_keys(template, column.keys, uses.nonzero()[0].tolist())
            kept = np.flatnonzero((by_key != 0).T @ uses >= min_count)
            by_key = by_key[:, kept]
            names.append([found[index] for index in kept.tolist()])
            for offset in template.offsets:
                tokens, inside = neighbours(batch, offset)
                blocks.append(by_key[np.where(inside, column.ids[tokens], len(column.keys))])
        return cls(sparse.hstack(blocks, format="csr"), templates, names)

    def split(self, weights: Floats) -> Iterator[TemplateWeights]:
        """Share weights of shape (columns, tags) among the templates, dropping unused names."""
        start = 0
        for template, names in zip(self.templates, self.names, strict=True):
            shape = len(template.offsets), len(names), weights.shape[1]
            block = weights[start : start + shape[0] * shape[1]].reshape(shape).swapaxes(0, 1)
            start += shape[0] * shape[1]
            used = np.flatnonzero(block.any(axis=(1, 2)))
            yield TemplateWeights(template, [names[index] for index in used.tolist()], block[used])


def _describe_keys(
    template: Template, keys: Sequence[str], used: Sequence[int]
) -> tuple[sparse.csr_matrix, list[str]]:
    """Return a row for each key, and a last, empty one for places outside the sentence."""
    numbers: dict[str, int] = {}
    rows, columns, values = [], [], []
    for row in used:
        for name, value in map(partial(_checked, template), template.features(keys[row])):
            rows.append(row)
            columns.append(numbers.setdefault(name, len(numbers)))
            values.append(value)
    shape = len(keys) + 1, len(numbers)
    return sparse.csr_matrix((values, (rows, columns)), shape, np.float32), list(numbers)


def _checked(template: Template, feature: object) -> tuple[str, float]:
    match feature:
        case str(name), Real() as value if math.isfinite(value):
            return name, float(value)
    raise InputError(
        f"the feature function of {template.name!r} must give names, or pairs of a name and a "
        "finite number"
    )
