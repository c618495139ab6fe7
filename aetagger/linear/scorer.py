"""Scores every tag of every token by adding a few table rows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aetagger.bundle import Bundle
from aetagger.kernels import Floats, Ints
from aetagger.lanes import lane_rows
from aetagger.linear.groups import ColumnFunction, Pair, Template, column_of, itself, words
from aetagger.linear.pair_table import PairTable
from aetagger.linear.tables import DescribedKeys, KeyTable
from aetagger.linear.weights import SparseWeights, TemplateWeights
from aetagger.linear.windows import repeat_last_row
from aetagger.text.batch import Batch
from aetagger.text.sentences import MAX_SENTENCE_TOKENS
from aetagger.text.words import PackedWords

# Describing a word costs as much as tagging fifty, so a model keeps its commonest words'
# features. The limit is on features, since those are what make the file grow.
_STORED_FEATURES = 800_000
_STORED_FIXED_KEYS = 15_000
# About how many tokens are scored at a time, so that their scores stay in the processor's cache.
_BLOCK_TOKENS = 4_000


class Scorer:
    """A linear model's weights, arranged for prediction. Safe to share between threads."""

    def __init__(self, parts: Sequence[TemplateWeights | SparseWeights], bias: Floats) -> None:
        self._sparse = [one.sparse() if isinstance(one, TemplateWeights) else one for one in parts]
        self.bias = bias
        self._tables: list[KeyTable | PairTable] = []
        by_column: dict[ColumnFunction, list[SparseWeights]] = defaultdict(list)
        nested = []
        for part in self._sparse:
            column = part.template.column
            if not part.names:
                continue  # so that an analysis which the model ignores is never run
            if not (isinstance(column, Pair) and part.template.describe is itself):
                by_column[column].append(part)
            elif column.is_nested:
                nested.append(part)
            else:
                self._tables.append(PairTable(part, column))
        for part in nested:  # last, since a model file numbers the other tables without them
            by_column[part.template.column].append(part)
        self._key_tables = {
            "word" if column is words else f"column{index}_key": KeyTable(shared)
            for index, (column, shared) in enumerate(by_column.items())
        }
        self._tables += self._key_tables.values()
        self._sparse = [part._replace(names=PackedWords(part.names)) for part in self._sparse]

    @cached_property
    def parts(self) -> list[TemplateWeights]:
        """Each template's weights in full, which prediction does not need."""
        return [part.dense() for part in self._sparse]

    def __call__(self, batch: Batch) -> Floats:
        """Return scores of shape (tokens, tags)."""
        scores = np.empty((len(batch), len(self.bias)), np.float32)
        for start, _, block in self.blocks(batch):
            scores[start : start + len(block)] = block[:, : len(self.bias)]
        return scores

    def blocks(self, batch: Batch) -> Iterator[tuple[int, Ints, Floats]]:
        """Yield at least one run of sentences: its first token, its own bounds and its scores.

        The scores are lane rows padded with minus infinity, which the next run overwrites.
        """
        shares = [share for table in self._tables for share in table.windows(batch)]
        bounds = batch.sentence_bounds
        cuts = bounds.searchsorted(range(0, len(batch) or 1, _BLOCK_TOKENS)).tolist()
        most = min(len(batch), _BLOCK_TOKENS + MAX_SENTENCE_TOKENS)
        rows, scratch = lane_rows(most + 1, len(self.bias)), np.empty((2, most), np.int32)
        rows[most], rows[most, : len(self.bias)] = -np.inf, self.bias
        for first, last in pairwise([*cuts, len(bounds) - 1]):
            start = int(bounds[first])
            scores = rows[: bounds[last] - start]
            repeat_last_row(rows, len(scores))
            for share in shares:
                share.add_to(scores, start, batch, scratch)
            yield start, bounds[first : last + 1] - np.int32(start), scores

    def precompute(self, common_words: Sequence[str]) -> None:
        """Describe words ahead of time, commonest first; they are saved with the weights."""
        if table := self._key_tables.get("word"):
            keys, bounds, rows, values = table.describe(list(common_words))
            count = int(bounds.searchsorted(_STORED_FEATURES, side="right")) - 1
            end = bounds[count]
            known = DescribedKeys(keys[:count], bounds[: count + 1], rows[:end], values[:end])
            table.start_with(known)

    @property
    def precomputed_words(self) -> list[str]:
        """The words that were described ahead of time."""
        return list(self._key_tables["word"].known.keys) if "word" in self._key_tables else []

    def precompute_fixed_keys(
        self, batch: Batch, select: Callable[[Iterable[str]], list[str]] = list
    ) -> None:
        """Do the same for each column whose keys are a short, fixed tuple, or for some keys."""
        for table in self._key_tables.values():
            keys = column_of(batch, table.column).keys
            if isinstance(keys, tuple) and len(keys) <= _STORED_FIXED_KEYS:
                table.start_with(table.describe(select(dict.fromkeys(keys))))

    def to_bundle(self) -> Bundle:
        """Return the weights as plain data. Most are zero, and only the others are stored."""
        arrays: dict[str, NDArray[Any]] = {"bias": self.bias}
        for index, part in enumerate(self._sparse):
            used = np.zeros(np.prod(part.shape), np.bool_)
            used[part.places] = True
            arrays[f"used{index}"] = np.packbits(used)
            arrays[f"weights{index}"] = part.values
        settings: dict[str, Any] = {"names": [list(part.names) for part in self._sparse]}
        for name, table in self._key_tables.items():
            keys, bounds, rows, values = table.known
            settings[f"{name}s"] = list(keys)
            arrays |= {
                f"{name}_sizes": np.diff(bounds),
                f"{name}_rows": rows,
                f"{name}_values": values,
            }
        return Bundle("scorer", settings, arrays)

    @classmethod
    def from_bundle(cls, bundle: Bundle, templates: Sequence[Template]) -> "Scorer":
        """Rebuild a scorer over the templates that it was trained with."""
        arrays: Mapping[str, NDArray[Any]] = bundle.arrays
        parts = []
        for index, names in enumerate(bundle.settings["names"]):
            places = np.unpackbits(arrays[f"used{index}"]).view(np.bool_).nonzero()[0]
            weights = places.astype(np.int32), arrays[f"weights{index}"]
            parts.append(SparseWeights(templates[index], names, len(arrays["bias"]), *weights))
        scorer = cls(parts, arrays["bias"])
        for name, table in scorer._key_tables.items():
            if keys := bundle.settings.get(f"{name}s"):
                bounds = np.append(0, arrays[f"{name}_sizes"].cumsum()).astype(np.int32)
                rows, values = arrays[f"{name}_rows"], arrays[f"{name}_values"]
                table.start_with(DescribedKeys(keys, bounds, rows, values))
        return scorer
