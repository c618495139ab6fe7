"""Models made of other models."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from aetagger.bundle import Bundle
from aetagger.decoding.chain import Chain
from aetagger.decoding.forward_backward import TINY
from aetagger.errors import InputError
from aetagger.kernels import Floats
from aetagger.models.base import LoadOptions, Model
from aetagger.models.loading import restore_model
from aetagger.text.batch import Batch
from aetagger.text.spans import Spans


class Ensemble(Model):
    members: Sequence[Model]

    def supplied(self) -> LoadOptions:
        groups = {one.name: one for member in self.members for one in member.supplied().groups}
        return LoadOptions(list(groups.values()))


class AverageModel(Ensemble):
    """Decodes the mean of its members' tag probabilities."""

    kind = "average"

    def __init__(self, members: Sequence[Model]) -> None:
        self.members, self.labels = members, members[0].labels
        for member in members:
            if type(member).tag_probabilities is Model.tag_probabilities:
                raise InputError(f"a {member.kind} model gives no probabilities to average")
            if odd := set(member.labels) ^ set(self.labels):
                raise InputError(
                    f"averaged members need the same labels; some lack {', '.join(sorted(odd))}"
                )
        tag_count = 2 * len(self.labels) + 1
        self._chain = Chain.bio(np.zeros((tag_count, tag_count), np.float32))

    def find(self, batch: Batch) -> Spans:
        scores = np.log(self.tag_probabilities(batch) + TINY)
        return self._chain.spans(scores, batch.sentence_bounds, self.labels)

    def tag_probabilities(self, batch: Batch) -> Floats:
        total = np.zeros((len(batch), 2 * len(self.labels) + 1), np.float32)
        for member in self.members:
            total += member.tag_probabilities(batch)
        return total / np.float32(len(self.members))

    def __reduce__(self) -> tuple[Any, ...]:
        return AverageModel, (self.members,)  # a member may pickle and yet have no bundle

    def to_bundle(self) -> Bundle:
        return Bundle(self.kind, parts=[member.to_bundle() for member in self.members])

    @classmethod
    def from_bundle(cls, bundle: Bundle, supplied: LoadOptions) -> Self:
        return cls([restore_model(part, supplied) for part in bundle.parts])


class BestPerLabelModel(Ensemble):
    """Takes each label's spans from one member.

    Where spans overlap, the one with the higher score stays; then the longer; then the earlier.
    """

    kind = "best_per_label"

    def __init__(self, owners: Mapping[str, Model]) -> None:
        self.owners = dict(sorted(owners.items()))
        self.labels, self.members = tuple(self.owners), list(dict.fromkeys(self.owners.values()))

    def find(self, batch: Batch) -> Spans:
        found = {member: member.find(batch) for member in self.members}
        own = [
            found[member].select(found[member].label_ids == member.labels.index(label))
            for label, member in self.owners.items()
        ]
        spans = Spans(
            np.concatenate([part.first for part in own]),
            np.concatenate([part.stop for part in own]),
            np.arange(len(own), dtype=np.int32).repeat([len(part) for part in own]),
            np.concatenate([part.scores for part in own]),
            self.labels,
        )
        return spans.without_overlaps(
            np.lexsort((spans.first, spans.first - spans.stop, -spans.scores))
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return BestPerLabelModel, (self.owners,)

    def to_bundle(self) -> Bundle:
        owners = {label: self.members.index(member) for label, member in self.owners.items()}
        return Bundle(
            self.kind, {"owners": owners}, parts=[one.to_bundle() for one in self.members]
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle, supplied: LoadOptions) -> Self:
        members = [restore_model(part, supplied) for part in bundle.parts]
        return cls({label: members[index] for label, index in bundle.settings["owners"].items()})
