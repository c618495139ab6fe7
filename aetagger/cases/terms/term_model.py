"""A learned coder as a step and as a file. It imports no scikit-learn."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from aetagger.bundle import Bundle
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.terms.passages import TermVocabulary
from aetagger.cases.terms.suggestions import find_suggestions
from aetagger.cases.terms.triggers import Triggers
from aetagger.document import Term
from aetagger.errors import InputError, ModelError
from aetagger.files import PathLike, as_path
from aetagger.kernels import Floats, Ints
from aetagger.text.pairs import find_pairs, pair_table

CODER_KIND = "report_coder"
# The score at which one more term is as likely to raise micro F1 as to lower it: about half of F1.
DEFAULT_MIN_SCORE = 0.37


@dataclass(frozen=True, eq=False)
class TermModel:
    """Triggers suggest terms, and a logistic regression scores each suggestion.

    `parameters` say how it was trained; prediction does not use them.
    """

    vocabulary: TermVocabulary
    triggers: Triggers
    bias: float
    feature_weights: dict[str, float]
    context_keys: Ints
    context_weights: Floats
    min_score: float = DEFAULT_MIN_SCORE
    parameters: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_min_score(self.min_score)

    @property
    def names(self) -> Sequence[str]:
        """Every term that the coder knows."""
        return self.vocabulary.names

    def __call__(self, cases: CaseBatch) -> None:
        """The step: give each report its terms, best first."""
        passages = self.vocabulary.read(cases)
        found = find_suggestions(passages, self.vocabulary, self.triggers)
        # A context that is not in the table is -1, and so takes the zero at the end.
        rows = find_pairs(self._context_table, found.context_keys)
        in_context = np.append(self.context_weights, 0).take(rows)
        log_odds = np.bincount(found.context_owners, in_context, len(found.terms)) + self.bias
        for name, weight in self.feature_weights.items():
            log_odds += weight * found.features[name]
        scores = np.exp(-np.logaddexp(0, -log_odds)).round(4)

        kept = np.flatnonzero(scores >= self.min_score)
        kept = kept[(-scores[kept]).argsort(kind="stable")]
        starts, ends = passages.starts[found.left], passages.ends[found.right]
        columns = (one[kept].tolist() for one in (found.reports, found.terms, scores, starts, ends))
        names, texts = self.names, cases.batch.texts
        cases.terms = [[] for _ in texts]
        for report, term, score, start, end in zip(*columns, strict=True):
            evidence = texts[report][start:end]
            cases.terms[report].append(Term(names[term], score, start, end, evidence))

    def save(self, path: PathLike) -> None:
        """Write the coder as one file of plain data."""
        settings = {
            "words": list(self.vocabulary.words),
            "names": list(self.names),
            "bias": self.bias,
            "feature_weights": self.feature_weights,
            "min_score": self.min_score,
            "parameters": self.parameters,
        }
        arrays = {"context_keys": self.context_keys, "context_weights": self.context_weights}
        triggers = {one.name: getattr(self.triggers, one.name) for one in fields(Triggers)}
        Bundle(CODER_KIND, settings, arrays, parts=[Bundle("triggers", {}, triggers)]).save(path)

    @classmethod
    def load(cls, path: PathLike) -> "TermModel":
        """Open a file that `save` wrote."""
        bundle = Bundle.load(as_path(path))
        if bundle.kind != CODER_KIND:
            raise ModelError(
                f"{path} is not a coder. Pass a tagger with -m, and make a coder with train-coder"
            )
        vocabulary = TermVocabulary(bundle.settings.pop("words"), bundle.settings.pop("names"))
        triggers = Triggers(**bundle.parts[0].arrays)
        others: dict[str, Any] = bundle.settings | bundle.arrays
        return cls(vocabulary, triggers, **others)

    @classmethod
    def of(cls, coder: Any) -> "TermModel | None":
        """Return the model of a path or of a fitted ReportCoder. None and models pass through."""
        if coder is None or isinstance(coder, TermModel):
            return coder
        if isinstance(coder, str | os.PathLike):
            return cls.load(coder)
        if not hasattr(coder, "term_model"):
            raise InputError("coder must be the path of a coder file, or a fitted ReportCoder")
        model: TermModel = coder.term_model()
        return model

    @cached_property
    def _context_table(self) -> Ints:
        return pair_table(self.context_keys)


def check_min_score(min_score: object) -> None:
    """Raise InputError unless the threshold is a probability."""
    if not isinstance(min_score, Real) or not 0 <= float(min_score) <= 1:
        raise InputError(f"min_score must be between 0 and 1, not {min_score!r}")
