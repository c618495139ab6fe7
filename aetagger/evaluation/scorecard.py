"""One system's exact and lenient scores, as a table or as plain data."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import Any

from aetagger.document import Document
from aetagger.evaluation.intervals import bootstrap_interval, group_numbers, paired_bootstrap
from aetagger.evaluation.scores import Counts, score_documents
from aetagger.formats.views.result_tables import Cell, Table, p_cell


class Scorecard:
    """Scores by label and micro-averaged, with a bootstrap interval for micro F1."""

    def __init__(
        self,
        gold: Sequence[Document],
        predicted: Sequence[Document],
        *,
        labels: Collection[str] | None = None,
        seed: int = 0,
    ) -> None:
        self._gold, self._seed = gold, seed
        self.scores = {
            match: score_documents(gold, predicted, lenient=match == "lenient", labels=labels)
            for match in ("exact", "lenient")
        }
        self.intervals = {
            match: bootstrap_interval(gold, scores, seed=seed)
            for match, scores in self.scores.items()
        }

    def table(self, title: str = "") -> Table:
        exact, lenient = self.scores.values()
        pairs = [(label, one, lenient.by_label[label]) for label, one in exact.by_label.items()]
        rows: list[list[Cell]] = [
            [
                label,
                strict.gold,
                strict.predicted,
                *_ratios(strict).values(),
                *_ratios(loose).values(),
            ]
            for label, strict, loose in [*pairs, ("Micro-average", exact, lenient)]
        ]
        measures = [
            f"{match} {name}" for match in ("Exact", "Lenient") for name in ("P", "R", "F1")
        ]
        groups = len(set(group_numbers(self._gold)))
        unit = "documents" if groups == len(self._gold) else "groups"
        note = ", ".join(f"{match} {interval}" for match, interval in self.intervals.items())
        note = (
            f"Micro F1, with a 95% interval over {groups:,} {unit}: {note}." if groups > 1 else ""
        )
        return Table(title, ["Label", "Gold", "Found", *measures], rows, note)

    def against(self, other: "Scorecard", title: str = "") -> Table:
        """Compare micro F1 with another system's on the same documents, by a paired bootstrap."""
        rows: list[list[Cell]] = []
        for match, ours in self.scores.items():
            theirs = other.scores[match]
            difference, p = paired_bootstrap(self._gold, ours, theirs, seed=self._seed)
            rows.append([match, ours.f1, theirs.f1, *difference, p_cell(p)])
        header = ["Match", "F1", "Other F1", "Difference", "Low", "High", "p"]
        return Table(title, header, rows, "Low and high bound the difference's 95% interval.")

    def as_dict(self) -> dict[str, Any]:
        return {
            match: {
                **_figures(scores),
                "f1_interval": self.intervals[match][1:],
                "labels": {label: _figures(counts) for label, counts in scores.by_label.items()},
            }
            for match, scores in self.scores.items()
        }


def _ratios(counts: Counts) -> dict[str, float]:
    return {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}


def _figures(counts: Counts) -> dict[str, float]:
    return _ratios(counts) | asdict(Counts() + counts)
