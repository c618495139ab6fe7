"""A small linear model that gives each token one tag. The learned analyses use it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aetagger.bundle import Bundle
from aetagger.decoding.chain import Chain
from aetagger.kernels import Floats
from aetagger.linear.groups import Template
from aetagger.linear.scorer import Scorer
from aetagger.text.batch import Batch
from aetagger.text.column import Column


@dataclass(frozen=True, eq=False)
class Labeller:
    """With `transitions`, the tags are BIO tags; without, each token takes its own best tag."""

    tags: Sequence[str]
    scorer: Scorer
    transitions: Floats | None = None

    def __call__(self, batch: Batch) -> Column:
        scores = self.scorer(batch)
        if self._chain is None:
            return Column(scores.argmax(axis=1).astype(np.int32), self.tags)
        return Column(self._chain.best_tags(scores, batch.sentence_bounds), self.tags)

    @cached_property
    def _chain(self) -> Chain | None:
        return None if self.transitions is None else Chain.bio(self.transitions)

    def to_bundle(self) -> Bundle:
        """Return the model as plain data."""
        arrays = {} if self.transitions is None else {"transitions": self.transitions}
        return Bundle("labeller", {"tags": self.tags}, arrays, parts=[self.scorer.to_bundle()])

    @classmethod
    def from_bundle(cls, bundle: Bundle, templates: Sequence[Template]) -> "Labeller":
        """Rebuild a model over the templates that it was trained with."""
        scorer = Scorer.from_bundle(bundle.parts[0], templates)
        return cls(bundle.settings["tags"], scorer, bundle.arrays.get("transitions"))
