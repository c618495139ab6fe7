"""A model and the steps that turn its mentions into cases. It imports no scikit-learn."""

import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from numbers import Real
from pathlib import PurePath
from typing import Any

import numpy as np

from aetagger.analysis.cues import Cues
from aetagger.cases.case_batch import CaseBatch, Step
from aetagger.cases.coding.coder import Coder
from aetagger.cases.steps import STEPS, resolve_steps
from aetagger.cases.terms.term_model import TermModel
from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.files import PathLike
from aetagger.kernels import collector_paused
from aetagger.linear.groups import FeatureGroup
from aetagger.models.base import LoadOptions
from aetagger.models.lexicon import UserLexicon
from aetagger.models.saved import SavedModel
from aetagger.parallel import map_batches
from aetagger.resources.loader import DEFAULT_MODEL
from aetagger.text.batch import Batch

Report = str | Document

# Large enough to spread the cost of each distinct word, small enough to bound peak memory.
_BATCH_CHARACTERS = 400_000
_BATCH_REPORTS = 4_000
# Once glibc has freed a block this large, it keeps a batch's memory for the next batch, where it
# would otherwise hand it back and ask for it again page by page. The block is never touched.
np.empty(24 << 20, np.uint8)


@dataclass(frozen=True)
class Pipeline:
    """Tags reports. `terminology` and `cues` default to the embedded ones.

    The built-in steps, given by name, run in the order of STEPS. The coder follows, and then the
    functions, as given.
    """

    saved: SavedModel
    min_score: float = 0.0
    steps: Collection[str | Step] = STEPS
    terminology: Coder | None = None
    cues: Cues | None = None
    lexicon: UserLexicon | None = None
    coder: TermModel | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.min_score, Real) or not 0 <= self.min_score <= 1:
            raise InputError(f"min_score must be between 0 and 1, not {self.min_score!r}")
        resolve_steps(self.steps)
        if self.lexicon:
            self.lexicon.point_out_unplaced(self.saved.model.labels, self.saved.scheme)

    @classmethod
    def load(
        cls,
        model: PathLike = DEFAULT_MODEL,
        *,
        groups: Sequence[FeatureGroup] = (),
        backend: str | None = None,
        **options: Any,
    ) -> "Pipeline":
        """Open a shipped model by name, or a file. `options` are the pipeline's other fields."""
        return cls(SavedModel.load(model, LoadOptions(groups, backend)), **options)

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels of the model and of the lexicon, sorted."""
        labels = self.saved.model.labels
        return self.lexicon.labels_with(labels) if self.lexicon else labels

    def run(self, reports: Iterable[Report], jobs: int = 1) -> list[Document]:
        """Return a new, tagged document for each report."""
        # The results outweigh a batch here, so a larger one, which is quicker, costs nothing.
        batches = in_batches(several(reports), 2 * _BATCH_CHARACTERS)
        with collector_paused():
            return list(chain.from_iterable(map_batches(self.tag_batch, batches, jobs)))

    def stream(self, reports: Iterable[Report], jobs: int = 1) -> Iterator[Document]:
        """Yield tagged documents in order, holding only a few batches in memory."""
        batches = in_batches(several(reports))
        return chain.from_iterable(map_batches(self.tag_batch, batches, jobs))

    def tag_batch(self, documents: Sequence[Document]) -> list[Document]:
        """Tag documents that fit in memory together."""
        batch = Batch(["" if one.meta.get("no_narrative") else one.text for one in documents])
        spans = self.saved.find(batch, self.min_score)
        if self.lexicon:
            spans = self.lexicon.apply(batch, spans)
        cases = CaseBatch(documents, batch, spans, self.saved.scheme, self.cues or Cues.load())
        steps = [self.coder, *self.steps] if self.coder else self.steps
        for step in resolve_steps(steps, self.terminology):
            step(cases)
        return cases.to_documents()


def several(reports: Iterable[Report]) -> Iterable[Report]:
    """Return the reports, or raise InputError for an iterable that is not a list of reports."""
    if isinstance(reports, str | bytes | Document | PurePath):
        raise InputError(
            "expected a list of reports, not a single one; to tag one, use tag(), "
            "and to open a file, read_reports() or read_corpus()"
        )
    # Iterating over either would give its keys.
    if isinstance(reports, Mapping) or hasattr(reports, "columns"):
        raise InputError("expected a list of reports, not a table or a dict; pass its narratives")
    return reports


def as_document(report: Any, position: int) -> Document:
    """Return a report as a checked Document. An empty table cell is an empty report."""
    if isinstance(report, Document):
        document = report
    elif isinstance(report, str):
        document = Document(report)
    elif _is_missing(report):
        document = Document("")
    else:
        raise InputError(
            f"report {position + 1} is a {type(report).__name__}, not a string or a Document"
        )
    document.check(position)
    return document


def _is_missing(cell: object) -> bool:
    """Recognise None, NaN and the NA of pandas, without importing pandas."""
    absent = getattr(sys.modules.get("pandas"), "NA", None)
    return cell is None or cell is absent or (isinstance(cell, Real) and cell != cell)


def in_batches(
    reports: Iterable[Any], characters: int = _BATCH_CHARACTERS
) -> Iterator[list[Document]]:
    """Group reports into lists of a size that tags quickly."""
    batch: list[Document] = []
    size = 0
    for position, report in enumerate(reports):
        is_plain = isinstance(report, Document) and not report.entities
        if not (is_plain and isinstance(report.text, str) and len(report.text) < characters):
            report = as_document(report, position)
        batch.append(report)
        size += len(report.text)
        if size >= characters or len(batch) >= _BATCH_REPORTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
