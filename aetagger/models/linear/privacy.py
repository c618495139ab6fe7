"""Keeps out of a model the words that could identify the patient of one training report."""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from aetagger.document import Document
from aetagger.kernels import Flags, Ints, Longs
from aetagger.linear.matrix import DescribedColumn, FeatureMatrix
from aetagger.resources.word_classes import word_classes
from aetagger.text.batch import Batch
from aetagger.text.column import Column
from aetagger.text.spans import labels_of, to_spans, to_tags


class PrivateWords:
    """The words and numbers that one report alone has, in no labelled span and no shipped list.

    Documents are one report if they share a group, an ID or their text. `training` marks the
    documents that count, where a batch also holds others.
    """

    def __init__(
        self, batch: Batch, documents: Sequence[Document], training: Flags | None = None
    ) -> None:
        counted = np.ones(len(documents), np.bool_) if training is None else training
        self._tokens = np.flatnonzero(counted.take(batch.document_ids))
        self._reports = _report_numbers(documents).take(batch.document_ids[self._tokens])
        distinct = Column.of(batch.lower.keys)
        word_ids = distinct.ids.take(batch.lower.ids[self._tokens])
        first, last = _ranges(word_ids, self._reports, self._reports, len(distinct.keys))
        is_private = first == last
        is_private[word_ids[_labelled_tokens(batch, documents)[self._tokens]]] = False
        is_private &= [word[0].isalnum() and not word_classes(word) for word in distinct.keys]
        self._words = dict.fromkeys(compress(distinct.keys, is_private.tolist()), 1)
        self._is_public = ~is_private[word_ids]

    def without(self, texts: Iterable[str]) -> list[str]:
        """Return the texts that hold no private word."""
        texts = list(texts)
        return list(compress(texts, (~self._occur_in(texts)).tolist()))

    def safe_names(self, column: DescribedColumn) -> Flags:
        """Mark the features that a model may keep.

        A feature of one report goes if it spells a private word, as a word pair does, or if only
        private words have it, as with an affix or a stem.
        """
        key_ids, key_count = column.key_ids[self._tokens], column.by_key.shape[0]
        first, last = _ranges(key_ids, self._reports, self._reports, key_count)
        entries = column.by_key.tocoo()
        first, last = _ranges(entries.col, first[entries.row], last[entries.row], len(column.names))
        is_public_key = np.bincount(key_ids[self._is_public], minlength=key_count) > 0
        has_public_word = np.zeros(len(column.names), np.bool_)
        has_public_word[entries.col[is_public_key[entries.row]]] = True
        safe: Flags = first < last
        doubtful = np.flatnonzero(~safe & has_public_word)
        safe[doubtful] = ~self._occur_in([column.names[index] for index in doubtful.tolist()])
        return safe

    def safe_columns(self, features: FeatureMatrix) -> Flags:
        """Mark the same features among the columns of a matrix."""
        return np.concatenate(
            [np.tile(self.safe_names(one), len(one.template.offsets)) for one in features.described]
        )

    def _occur_in(self, texts: Sequence[str]) -> Flags:
        batch = Batch(texts)
        holders = batch.document_ids[batch.lower.lookup(self._words) > 0]
        return np.bincount(holders, minlength=len(texts)) > 0


def _ranges(items: Ints, lows: Longs, highs: Longs, count: int) -> tuple[Longs, Longs]:
    """Return the lowest and the highest value of each item. An absent item's range is empty."""
    lowest, highest = np.full(count, np.iinfo(np.int64).max), np.full(count, -1, np.int64)
    np.minimum.at(lowest, items, lows)
    np.maximum.at(highest, items, highs)
    return lowest, highest


def _report_numbers(documents: Sequence[Document]) -> Longs:
    """Give each document the number of the first one with its group, its ID or its text."""
    numbers: dict[tuple[str, str | None], int] = {}
    reports = np.empty(len(documents), np.int64)
    for place, one in enumerate(documents):
        keys = [key for key in (("group", one.group), ("id", one.id), ("text", one.text)) if key[1]]
        reports[place] = number = next((numbers[key] for key in keys if key in numbers), place)
        numbers |= dict.fromkeys(keys, number)
    return reports


def _labelled_tokens(batch: Batch, documents: Sequence[Document]) -> Flags:
    """Mark the tokens of spans that are certain to be entities."""
    spans = to_spans(batch, documents, labels_of(documents))
    is_entity = np.array(["O" not in label.split("|") for label in spans.labels], np.bool_)
    return to_tags(batch, spans.select(is_entity[spans.label_ids] & (spans.first < spans.stop))) > 0
