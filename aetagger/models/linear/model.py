"""A model of weighted features, whichever learner found the weights."""

from collections.abc import Sequence
from typing import Self

from aetagger.analysis.cues import Cues
from aetagger.bundle import Bundle
from aetagger.decoding.chain import Chain
from aetagger.features.catalogue import BUILT_IN
from aetagger.features.records import Record, restore_groups
from aetagger.features.sources import Sources
from aetagger.kernels import Floats
from aetagger.linear.groups import FeatureGroup, templates_of
from aetagger.linear.scorer import Scorer
from aetagger.models.backend_record import record_backend, restore_backend
from aetagger.models.base import LoadOptions, Model
from aetagger.text.batch import Batch
from aetagger.text.spans import Spans


class LinearModel(Model):
    kind = "linear"

    def __init__(
        self,
        labels: tuple[str, ...],
        groups: Sequence[FeatureGroup],
        records: Sequence[Record],
        sources: Sources,
        scorer: Scorer,
        transitions: Floats,
    ) -> None:
        self.labels, self.groups, self.sources = labels, groups, sources
        self.scorer, self.transitions = scorer, transitions
        self.records = records
        self._chain = Chain.bio(transitions)

    def find(self, batch: Batch) -> Spans:
        blocks = self.scorer.blocks(batch)
        return Spans.joined(
            [(start, self._chain.spans(own, bounds, self.labels)) for start, bounds, own in blocks]
        )

    def tag_probabilities(self, batch: Batch) -> Floats:
        return self._chain.marginals(self.scorer(batch), batch.sentence_bounds)

    def to_bundle(self) -> Bundle:
        settings = {
            "labels": self.labels,
            "groups": self.records,
            "backend": record_backend(self.sources.backend),
            "cues": self.sources.cues.rows,
        }
        arrays = {"transitions": self.transitions}
        return Bundle(self.kind, settings, arrays, parts=[self.scorer.to_bundle()])

    @classmethod
    def from_bundle(cls, bundle: Bundle, supplied: LoadOptions) -> Self:
        settings = bundle.settings
        backend = restore_backend(settings["backend"], supplied.backend)
        sources = Sources(backend, Cues(settings["cues"]))
        groups = restore_groups(settings["groups"], sources, supplied.groups)
        scorer = Scorer.from_bundle(bundle.parts[0], templates_of(groups))
        labels, transitions = tuple(settings["labels"]), bundle.arrays["transitions"]
        return cls(labels, groups, settings["groups"], sources, scorer, transitions)

    def supplied(self) -> LoadOptions:
        return LoadOptions([group for group in self.groups if group.name not in BUILT_IN])
