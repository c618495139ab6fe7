"""The scores that a pair of keys gives to the tokens around it."""

import numpy as np

from aetagger.kernels import as_ints
from aetagger.linear.groups import PAIR_SEPARATOR, Pair, column_of
from aetagger.linear.weights import SparseWeights
from aetagger.linear.windows import FEW_WEIGHTS, Windows, bounds_of, sum_features, zero_windows
from aetagger.text.batch import Batch
from aetagger.text.pairs import MISSING, look_up, pair_table
from aetagger.text.words import WordIndex


class PairTable:
    """Scores for a Pair column, found without spelling the pairs out.

    Pairs with few weights are most of a model's, and few of a text's. They get no window.
    """

    def __init__(self, part: SparseWeights, pair: Pair) -> None:
        self._pair, self._reach = pair, max(part.template.offsets)
        self._size = self._reach - min(part.template.offsets) + 1
        sizes, places = part.in_window(self._reach)
        has_many = sizes > FEW_WEIGHTS
        numbers = np.where(has_many, has_many.cumsum() - 1, MISSING - (~has_many).cumsum())

        self._scores = zero_windows(int(has_many.sum()), self._size, part.tag_count)
        rows = as_ints(has_many.nonzero()[0])
        each = np.arange(len(rows) + 1, dtype=np.int32), rows, np.ones(len(rows), np.float32)
        windows = self._scores.reshape(-1, self._size * part.tag_count)
        sum_features(*each, bounds_of(sizes), places, part.values, 0, windows, rows.copy())
        few = ~has_many.repeat(sizes)
        is_used = np.arange(FEW_WEIGHTS) < sizes[~has_many, None]
        self._few = np.zeros((len(is_used), 3 * FEW_WEIGHTS), np.float32)
        entries = *np.divmod(places[few], part.tag_count), part.values[few]
        for columns, values in zip(np.hsplit(self._few, 3), entries, strict=True):
            columns[is_used] = values

        halves: dict[str, int] = {}
        sides = (side for name in part.names for side in name.split(PAIR_SEPARATOR))
        pairs = np.fromiter((halves.setdefault(side, len(halves)) for side in sides), np.int32)
        self._numbers = WordIndex(halves, MISSING)
        self._table = pair_table(pairs.reshape(-1, 2), as_ints(numbers))

    def windows(self, batch: Batch) -> list[Windows]:
        """Look up the batch's pairs."""
        pair = self._pair
        first = second = column_of(batch, pair.first).lookup(self._numbers)
        if pair.second != pair.first:
            second = column_of(batch, pair.second).lookup(self._numbers)
        numbers = np.full(len(batch), MISSING, np.int32)
        count = max(len(batch) - abs(pair.distance), 0)
        own, other = (
            slice(start, start + count) for start in (max(-pair.distance, 0), max(pair.distance, 0))
        )
        look_up(self._table, first[own], second[other], MISSING, numbers[own])
        numbers[own][batch.sentence_ids[own] != batch.sentence_ids[other]] = MISSING
        each = np.arange(len(batch), dtype=np.int32)
        return [Windows(each, numbers, self._scores, self._size, self._reach, self._few)]
