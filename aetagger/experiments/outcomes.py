"""What cross-validation found for one system on one corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from statistics import fmean, stdev
from typing import NamedTuple

from aetagger.document import Document
from aetagger.evaluation.error_causes import CAUSES, error_causes, without_edge_punctuation
from aetagger.evaluation.intervals import Comparison, corrected_t_test, paired_t_test
from aetagger.evaluation.mismatches import Match, align
from aetagger.evaluation.scores import Scores, score_documents
from aetagger.text.spans import labels_of


class Spread(NamedTuple):
    """A mean over folds, and its standard deviation if there are several."""

    mean: float
    sd: float | None

    def __str__(self) -> str:
        return f"{self.mean:.3f}" + ("" if self.sd is None else f" ({self.sd:.3f})")


@dataclass(frozen=True, eq=False, repr=False)
class Outcome:
    """The gold documents of each fold, and the predictions of a tagger trained on the others.

    A fold counts towards a label's figures only if it has a gold entity of that label.
    """

    gold: Sequence[Sequence[Document]]
    predicted: Sequence[Sequence[Document]]

    @cached_property
    def scores(self) -> list[Scores]:
        """The exact scores of each fold."""
        # Named, so that a small fold whose predictions all have other labels scores 0.
        labels = labels_of(document for fold in (*self.gold, *self.predicted) for document in fold)
        return list(map(partial(score_documents, labels=labels), self.gold, self.predicted))

    @property
    def labels(self) -> list[str]:
        """The labels that have gold entities."""
        return sorted(
            {label for fold in self.scores for label, own in fold.by_label.items() if own.gold}
        )

    def values(self, measure: str = "f1", label: str | None = None) -> list[float]:
        """Return "precision", "recall" or "f1" by fold, for one label or micro-averaged."""
        counts = [fold.by_label.get(label) if label else fold for fold in self.scores]
        return [getattr(own, measure) for own in counts if own and own.gold]

    def spread(self, measure: str = "f1", label: str | None = None) -> Spread:
        """Summarise `values`."""
        values = self.values(measure, label)
        return Spread(fmean(values), stdev(values) if len(values) > 1 else None)

    def p(self, other: "Outcome", measure: str = "f1", label: str | None = None) -> float | None:
        """Test against another system on the same folds, by the paper's paired t-test."""
        return paired_t_test(self.values(measure, label), other.values(measure, label))

    def compare(
        self, other: "Outcome", measure: str = "f1", label: str | None = None
    ) -> Comparison:
        """Return the mean paired difference with its interval and p, corrected for overlap."""
        ours, theirs = self.values(measure, label), other.values(measure, label)
        return corrected_t_test(ours, theirs, folds=len(self.gold))

    def ignoring_punctuation(self) -> "Outcome":
        """Return the outcome with punctuation trimmed from the edges of all entities."""
        sides = self.gold, self.predicted
        return Outcome(*(list(map(without_edge_punctuation, side)) for side in sides))

    def error_causes(self) -> dict[str, list[Match]]:
        """Sort all errors by cause. A mention is unseen if no other fold has it."""
        causes: dict[str, list[Match]] = {name: [] for name in CAUSES}
        for gold, predicted in zip(self.gold, self.predicted, strict=True):
            training = [document for fold in self.gold if fold is not gold for document in fold]
            for name, errors in error_causes(align(gold, predicted), training).items():
                causes[name] += errors
        return causes
