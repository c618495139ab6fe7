"""The FAERS paper's BaseDict: every term of the right semantic type is an entity."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from aetagger.analysis.backends.loading import Backend
from aetagger.analysis.backends.matches import ConceptMatch
from aetagger.bundle import Bundle
from aetagger.document import Document
from aetagger.errors import ModelError
from aetagger.models.backend_record import record_backend, restore_backend
from aetagger.models.base import LoadOptions, Model
from aetagger.text.batch import Batch
from aetagger.text.spans import Spans, labels_of, to_spans


class DictionaryModel(Model):
    """`types` maps semantic types to labels. A concept takes the first of its types listed."""

    kind = "dictionary"

    def __init__(self, labels: Sequence[str], types: Mapping[str, str], backend: Backend) -> None:
        self.labels = tuple(sorted({*labels, *types.values()}))
        self.types, self.backend = dict(types), backend

    @classmethod
    def learned(cls, documents: Sequence[Document], backend: Backend) -> Self:
        """Map each type to its commonest label, for as long as that raises exact F1."""
        labels = labels_of(documents)
        batch = Batch([document.text for document in documents])
        spans = to_spans(batch, documents, labels)
        gold = set(
            zip(spans.first.tolist(), spans.stop.tolist(), spans.label_ids.tolist(), strict=True)
        )
        hits: dict[str, Counter[str]] = {}
        totals: Counter[str] = Counter()
        for first, stop, _, types, _ in cls(labels, {}, backend).concepts(batch):
            for main in types[:1]:
                totals[main] += 1
                right = (label for n, label in enumerate(labels) if (first, stop, n) in gold)
                hits.setdefault(main, Counter()).update(right)
        best = [(name, *counts.most_common(1)[0]) for name, counts in hits.items() if counts]
        chosen, correct, size = {}, 0, len(gold)
        for name, label, count in sorted(best, key=lambda row: (-row[2] / totals[row[0]], row)):
            if count / totals[name] > correct / size:
                chosen[name] = label
                correct, size = correct + count, size + totals[name]
        return cls(labels, chosen, backend)

    def concepts(self, batch: Batch) -> list[ConceptMatch]:
        """Return concepts in order and without overlaps. The similarity is the entity's score."""
        return batch.get(self.backend.terms)

    def identity(self) -> list[str]:
        """Return the hashes of what `concepts` depends on."""
        return [self.backend.concept_identity()]

    def find(self, batch: Batch) -> Spans:
        numbers = {name: self.labels.index(label) for name, label in self.types.items()}
        rows, scores = [], []
        for first, stop, _, types, score in self.concepts(batch):
            if mapped := [numbers[name] for name in types if name in numbers]:
                rows.append((first, stop, mapped[0]))
                scores.append(score)
        firsts, stops, label_ids = np.array(rows, np.int32).reshape(-1, 3).T.copy()
        return Spans(firsts, stops, label_ids, np.array(scores, np.float32), self.labels)

    def to_bundle(self) -> Bundle:
        settings = {
            "labels": self.labels,
            "types": self.types,
            "backend": record_backend(self.backend),
            "identity": self.identity(),
        }
        return Bundle(self.kind, settings)

    @classmethod
    def from_bundle(cls, bundle: Bundle, supplied: LoadOptions) -> Self:
        settings = bundle.settings
        backend = restore_backend(settings["backend"], supplied.backend)
        model = cls(settings["labels"], settings["types"], backend)
        if model.identity() != settings["identity"]:
            raise ModelError(
                f"the back end {backend.name} is not the one that it was trained with "
                f"({settings['backend']!r}, as it was then): supply the original, or train again"
            )
        return model
