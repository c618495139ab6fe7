"""What each shipped model is scored on: people's labels, in the model's own names."""

from typing import NamedTuple

from aetagger import Document, Entity, load_dataset, score_documents
from aetagger.evaluation.scores import Scores
from aetagger.labels import FAERS_LABELS

_RENAMED = {"Administration": "Route", "ADR": "AE", "WD": "AE"}


class Task(NamedTuple):
    model: str
    corpus: str
    title: str
    labels: tuple[str, ...] | None = None

    def gold(self, split: str) -> list[Document]:
        documents = load_dataset(self.corpus, split)
        for document in documents:
            document.annotated_labels = list(self.labels) if self.labels else None
            document.entities = [
                Entity(one.start, one.end, label, one.text)
                for one in document.entities
                if (label := _RENAMED.get(one.label, one.label)) in (self.labels or [label])
            ]
            document.relations = []
        return documents


def both_scores(gold: list[Document], found: list[Document]) -> tuple[Scores, Scores]:
    """Return the exact and the lenient scores."""
    return score_documents(gold, found), score_documents(gold, found, lenient=True)


TASKS = [
    Task("vaers-gbs", "vaers_gbs", "GBS"),
    Task(
        "vaers",
        "vaers_fda",
        "FDA, six labels",
        ("AE", "Vaccine", "Treatment", "Lab", "Status", "History"),
    ),
    Task("faers", "phee", "PHEE, eight labels", tuple(set(FAERS_LABELS) - {"Treatment"})),
    Task("faers", "maccrobat", "MACCROBAT, drug labels", ("Medication", "Dosage", "Route")),
    Task("faers", "vaers_fda", "FDA, AE", ("AE",)),
    Task("faers", "psytar", "PsyTAR, AE", ("AE",)),
]
