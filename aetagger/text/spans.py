"""Labelled runs of tokens, and their passage to and from entities and BIO tags.

Tags are numbered from a sorted tuple of labels: 0 is O, 2i + 1 opens label i, 2i + 2 continues it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from aetagger.document import Document, Entity
from aetagger.kernels import Flags, Floats, Ints, Longs, kernel
from aetagger.labels import LabelScheme, Meaning
from aetagger.text.batch import Batch


@dataclass(frozen=True)
class Spans:
    """Span i covers tokens `first[i]` up to `stop[i]` and has the label `labels[label_ids[i]]`."""

    first: Ints
    stop: Ints
    label_ids: Ints
    scores: Floats
    labels: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.first)

    @staticmethod
    def joined(parts: Sequence[tuple[int, "Spans"]]) -> "Spans":
        """Join spans with the same labels. Each part counts from its token; the first from 0."""
        if len(parts) == 1:
            return parts[0][1]
        rows = [(at + one.first, at + one.stop, one.label_ids, one.scores) for at, one in parts]
        first, stop, label_ids, scores = map(np.concatenate, zip(*rows, strict=True))
        return Spans(first, stop, label_ids, scores, parts[0][1].labels)

    def select(self, which: Flags | Ints | Longs) -> "Spans":
        """Return the spans picked by a mask or by indexes."""
        arrays = self.first[which], self.stop[which], self.label_ids[which]
        return Spans(*arrays, self.scores[which], self.labels)

    def meaning(self, scheme: LabelScheme, *meanings: Meaning) -> Flags:
        """Mark the spans whose label has one of the meanings."""
        wanted = [scheme.meaning(label) in meanings for label in self.labels]
        return np.array(wanted, np.bool_).take(self.label_ids)

    def without_overlaps(self, preference: Ints | Longs) -> "Spans":
        """Keep each span, in the order of `preference`, that overlaps none kept; sort by place."""
        return self.select(non_overlapping(self.first, self.stop, preference))

    def flattened(self) -> "Spans":
        """Remove overlaps as training needs: the shorter span wins."""
        return self.without_overlaps(np.argsort(self.stop - self.first, kind="stable"))


def non_overlapping(first: Ints, stop: Ints, preference: Ints | Longs) -> Ints:
    """Return, in order of place, the indexes of the runs that overlap no run preferred to them."""
    taken, is_kept = np.zeros(stop.max(initial=0), np.bool_), np.zeros(len(first), np.bool_)
    _claim_tokens(first, stop, preference.astype(np.int32), taken, is_kept)
    kept = is_kept.nonzero()[0].astype(np.int32)
    return kept[first[kept].argsort()]


@kernel
def _claim_tokens(first: Ints, stop: Ints, preference: Ints, taken: Flags, kept: Flags) -> None:
    for index in preference:
        tokens = taken[first[index] : stop[index]]
        if len(tokens) and not tokens.any():
            tokens[:] = kept[index] = True


def labels_of(documents: Iterable[Document]) -> tuple[str, ...]:
    """Return the labels in use, sorted."""
    return tuple(sorted({entity.label for document in documents for entity in document.entities}))


def tag_names(labels: Sequence[str]) -> list[str]:
    """Return the BIO tags in their numbered order."""
    return ["O", *(f"{prefix}-{label}" for label in labels for prefix in "BI")]


def to_spans(batch: Batch, documents: Sequence[Document], labels: tuple[str, ...]) -> Spans:
    """Return every entity, in order, widened to whole tokens. One over no token comes out empty."""
    numbers = {label: number for number, label in enumerate(labels)}
    rows = [
        (shift + entity.start, shift + entity.end, numbers[entity.label])
        for shift, document in zip(batch.text_starts.tolist(), documents, strict=False)
        for entity in document.entities
    ]
    starts, ends, label_ids = np.array(rows, np.int32).reshape(-1, 3).T
    first = batch.ends.searchsorted(starts, side="right").astype(np.int32)
    stop = batch.starts.searchsorted(ends).astype(np.int32)
    return Spans(first, stop, label_ids.copy(), np.ones(len(rows), np.float32), labels)


def to_tags(batch: Batch, spans: Spans) -> Ints:
    """Return each token's tag. Spans must not overlap; one that crosses a sentence opens again."""
    tags = np.zeros(len(batch), np.int32)
    for first, stop, label in zip(spans.first, spans.stop, spans.label_ids, strict=True):
        tags[first:stop] = 2 * label + 2
        tags[first] -= 1
    openers = batch.sentence_bounds[:-1]
    tags[openers] -= (tags[openers] > 0) & (tags[openers] % 2 == 0)
    return tags


def to_entities(batch: Batch, spans: Spans) -> list[Entity]:
    """Return an entity for each span, with offsets into its own text."""
    starts, ends = batch.offsets(spans.first, spans.stop)
    labels = map(spans.labels.__getitem__, spans.label_ids.tolist())
    texts = batch.slices(spans.first, spans.stop)
    scores = spans.scores.astype(np.float64).round(4).tolist()
    return list(map(Entity, starts.tolist(), ends.tolist(), labels, texts, scores))


def document_slices(batch: Batch, first: Ints) -> list[slice]:
    """For items that begin at the sorted tokens `first`, return the slice that each text owns."""
    bounds = first.searchsorted(batch.document_bounds).tolist()
    return [slice(start, stop) for start, stop in pairwise(bounds)]
