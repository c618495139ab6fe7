"""Gathers the features of distinct keys into the sparse matrix that learners train on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress
from numbers import Real
from typing import NamedTuple

import numpy as np
from scipy import sparse

from aetagger.errors import InputError
from aetagger.kernels import Flags, Floats, Ints, Longs, kernel
from aetagger.linear.groups import FeatureGroup, Template, column_of, templates_of
from aetagger.linear.weights import TemplateWeights
from aetagger.text.batch import Batch


class DescribedColumn(NamedTuple):
    """One template's features: each token's key, and a matrix of shape (keys, names)."""

    template: Template
    key_ids: Ints
    by_key: sparse.csr_matrix
    names: list[str]

    @classmethod
    def of(
        cls, batch: Batch, template: Template, names: list[str] | None = None
    ) -> "DescribedColumn":
        """Describe the keys in use, by the given names or else by all that they have, sorted."""
        column = column_of(batch, template.column)
        is_used = np.bincount(column.ids, minlength=len(column.keys)) > 0
        described = list(map(template.features, compress(column.keys, is_used.tolist())))
        found, values = _names_and_values(template, list(chain.from_iterable(described)))
        names = sorted(set(found)) if names is None else names
        numbers = {name: number for number, name in enumerate(names)}
        places = np.array([numbers.get(name, len(names)) for name in found], np.int32)
        rows = np.arange(len(described)).repeat(list(map(len, described)))
        by_key = sparse.csr_matrix((values, (rows, places)), (len(described), len(names) + 1))
        key_ids = (is_used.cumsum(dtype=np.int32) - 1).take(column.ids)
        return cls(template, key_ids, by_key[:, :-1], names)

    def keeping(self, kept: Flags) -> "DescribedColumn":
        """Return the column with only the marked names."""
        names = list(compress(self.names, kept.tolist()))
        return self._replace(by_key=self.by_key[:, np.flatnonzero(kept)], names=names)


@dataclass(frozen=True)
class FeatureMatrix:
    """A row for each token. Columns run by template, then by offset, then by feature name."""

    batch: Batch
    described: Sequence[DescribedColumn]

    @classmethod
    def of(
        cls, batch: Batch, groups: Sequence[FeatureGroup], *, min_count: int = 1
    ) -> "FeatureMatrix":
        """Describe a batch, leaving out features that fewer than `min_count` tokens have."""
        described = [DescribedColumn.of(batch, template) for template in templates_of(groups)]
        counts = [(one.by_key != 0).T @ np.bincount(one.key_ids) for one in described]
        return cls(batch, described).keeping([count >= min_count for count in counts])

    @property
    def templates(self) -> list[Template]:
        return [one.template for one in self.described]

    @property
    def names(self) -> list[list[str]]:
        return [one.names for one in self.described]

    def keeping(self, kept: Sequence[Flags]) -> "FeatureMatrix":
        """Return the features whose names are marked, template by template."""
        return FeatureMatrix(self.batch, list(map(DescribedColumn.keeping, self.described, kept)))

    @cached_property
    def matrix(self) -> sparse.csr_matrix:
        """The features, of shape (tokens, columns)."""
        blocks = [(one, offset) for one in self.described for offset in one.template.offsets]
        by_key = sparse.block_diag([one.by_key for one, _ in blocks], "csr", np.float32)
        by_key.sort_indices()
        layout = [
            (number, offset, one.by_key.shape[0])
            for number, one in enumerate(self.described)
            for offset in one.template.offsets
        ]
        key_ids = np.stack([one.key_ids for one in self.described], axis=1)
        most = sum(int(one.by_key.getnnz(axis=1).take(one.key_ids).sum()) for one, _ in blocks)
        values, columns = np.empty(most, np.float32), np.empty(most, np.int32)
        bounds = _copy_rows(
            key_ids,
            np.array(layout, np.int64),
            self.batch.sentence_bounds,
            by_key.indptr.astype(np.int32),
            by_key.indices.astype(np.int32),
            by_key.data,
            columns,
            values,
        )
        entries = values[: bounds[-1]], columns[: bounds[-1]], bounds
        return sparse.csr_matrix(entries, (len(self.batch), by_key.shape[1]))

    def split(self, weights: Floats) -> Iterator[TemplateWeights]:
        """Share weights of shape (columns, tags) among the templates, dropping unused names."""
        start = 0
        for template, _, _, names in self.described:
            shape = len(template.offsets), len(names), weights.shape[1]
            block = weights[start : start + shape[0] * shape[1]].reshape(shape).swapaxes(0, 1)
            start += shape[0] * shape[1]
            used = np.flatnonzero(block.any(axis=(1, 2)))
            yield TemplateWeights(template, [names[index] for index in used.tolist()], block[used])


@kernel
def _copy_rows(
    key_ids: Ints,
    layout: Longs,
    sentence_bounds: Ints,
    key_bounds: Ints,
    key_columns: Ints,
    key_values: Floats,
    columns: Ints,
    values: Floats,
) -> Longs:
    """Write each token's features, and return the bounds of its row.

    `layout` has the template, the offset and the number of keys of each block of key rows.
    """
    bounds = np.zeros(len(key_ids) + 1, np.int64)
    count = 0
    for sentence in range(len(sentence_bounds) - 1):
        start, stop = sentence_bounds[sentence], sentence_bounds[sentence + 1]
        for token in range(start, stop):
            first_row = 0
            for block in range(len(layout)):
                source = token + layout[block, 1]
                if start <= source < stop:
                    row = first_row + key_ids[source, layout[block, 0]]
                    for entry in range(key_bounds[row], key_bounds[row + 1]):
                        columns[count], values[count] = key_columns[entry], key_values[entry]
                        count += 1
                first_row += layout[block, 2]
            bounds[token + 1] = count
    return bounds


def _names_and_values(
    template: Template, features: list[tuple[str, float]]
) -> tuple[list[str], Floats]:
    """Take features apart, or raise InputError for anything but a name with a finite number."""
    error = InputError(
        f"the feature function of {template.name!r} must give names, pairs of a name and a "
        "finite number, or a dict"
    )
    try:
        names, numbers = [name for name, _ in features], [number for _, number in features]
    except (TypeError, ValueError):
        raise error from None
    are_names = all(issubclass(kind, str) for kind in set(map(type, names)))
    are_numbers = all(issubclass(kind, Real) for kind in set(map(type, numbers)))
    if not (
        are_names and are_numbers and np.isfinite(values := np.array(numbers, np.float32)).all()
    ):
        raise error
    return names, values
