"""Checks a training corpus, and counts what flat tags on whole tokens cannot hold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.labels import USUAL_SCHEME
from aetagger.models.saved import without_lone_times
from aetagger.text.batch import Batch
from aetagger.text.partial import definite_labels
from aetagger.text.spans import labels_of, to_spans

# The GBS guideline labels no time that stands alone; its annotators let a few through.
_GBS_TIME_LABEL = "temporal_expression"
_LONE_TIME_TOLERANCE = 0.05
_ENOUGH_TIMES = 50


@dataclass(frozen=True)
class CorpusCheck:
    """Counts of distinct gold spans: all, and those that training drops, widens or splits."""

    spans: int
    dropped: int
    widened: int
    split: int
    times: int
    lone_times: int

    @property
    def has_lone_times(self) -> bool:
        """Whether the corpus labels times that have no other entity in their sentence."""
        return self.lone_times > _LONE_TIME_TOLERANCE * self.times

    @property
    def omits_lone_times(self) -> bool:
        """Whether it clearly follows the GBS guideline, which labels none."""
        return self.times >= _ENOUGH_TIMES and not self.has_lone_times

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "CorpusCheck":
        """Count the spans, or raise InputError if nothing can be learned from them."""
        if not documents:
            raise InputError("cannot train: there are no documents")
        batch = Batch([document.text for document in documents])
        spans = to_spans(batch, documents, labels_of(documents))
        kept = spans.flattened()
        if "" in (learned := definite_labels(documents)):
            raise InputError("cannot train: an entity has an empty label")
        if not (len(kept) and learned):
            raise InputError(f"cannot train: none of the {len(documents)} documents has an entity")
        gold = {
            (shift + entity.start, shift + entity.end, entity.label)
            for shift, document in zip(batch.text_starts.tolist(), documents, strict=False)
            for entity in document.entities
        }
        labels = [kept.labels[label] for label in kept.label_ids]
        edges = batch.starts[kept.first].tolist(), batch.ends[kept.stop - 1].tolist()
        return cls(
            spans=len(gold),
            dropped=len(gold) - len(kept),
            widened=sum(span not in gold for span in zip(*edges, labels, strict=True)),
            split=int(
                np.count_nonzero(
                    batch.sentence_ids[kept.first] != batch.sentence_ids[kept.stop - 1]
                )
            ),
            times=labels.count(_GBS_TIME_LABEL),
            lone_times=len(kept) - len(without_lone_times(batch, kept, USUAL_SCHEME)),
        )

    def losses(self) -> str:
        """Say what training changes, or nothing if it changes nothing."""
        changes = [
            f"{change} ({count:,})"
            for count, change in (
                (self.dropped, "drops those that overlap a shorter one"),
                (self.widened, "moves those whose edges are not a token's"),
                (self.split, "splits those that cross a sentence"),
            )
            if count
        ]
        return f"Of {self.spans:,} spans, training {', '.join(changes)}." if changes else ""
