"""The estimator that learns to code whole reports."""

import logging
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Self

from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from aetagger.cases.case_batch import Step
from aetagger.cases.steps import STEPS
from aetagger.cases.terms.term_model import DEFAULT_MIN_SCORE, TermModel, check_min_score
from aetagger.cases.terms.training import train_term_model
from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.evaluation.term_scores import score_terms
from aetagger.files import PathLike
from aetagger.pipeline import Pipeline, Report
from aetagger.resources.loader import DEFAULT_MODEL
from aetagger.taggers.coded_reports import coded_documents, weighted_reports


@dataclass(kw_only=True, eq=False, repr=False)
class ReportCoder(BaseEstimator):  # type: ignore[misc]
    """Learns from coded reports to give new reports terms in the same vocabulary.

    It needs no span labels: only narratives, and the terms that people gave them.

    Parameters
    ----------
    min_score : float, default=0.37
        Terms that score lower are left out. It can be changed after `fit`.
    half_life : float or None, default=3.0
        Coding conventions change, so a report's weight halves for every `half_life` years that its
        `meta["received_date"]` is older than the 1,000 newest. None weighs all reports alike.
    min_reports : int, default=2
        The coder keeps no word that fewer training reports hold. At least 2.
    model : str or path, default="faers"
        The tagger whose mentions the coder reads: a shipped model's name, or a file. It is no part
        of the coder's file, and a coder works beside any tagger.
    n_jobs : int, default=1
        How many workers `predict` and `score` may use.

    Attributes
    ----------
    classes_ : list of str
        The terms that the coder knows, sorted.
    n_reports_ : int
        How many reports `fit` learned from.

    Examples
    --------
    The terms here are invented.

    >>> texts = ["He had a fever.", "An itchy rash.", "A rash, but no fever."] * 10
    >>> terms = [["Heat"], ["Spots"], ["Spots"]] * 10
    >>> coder = ReportCoder().fit(texts, terms)
    >>> [(term.name, term.text) for term in coder.predict(["Fever today. No rash."])[0].terms]
    [('Heat', 'Fever')]
    """

    min_score: float = DEFAULT_MIN_SCORE
    half_life: float | None = 3.0
    min_reports: int = 2
    model: PathLike = DEFAULT_MODEL
    n_jobs: int = 1

    def fit(self, X: Iterable[Report], y: Iterable[Sequence[str]] | None = None) -> Self:
        """Learn from reports and their terms.

        Parameters
        ----------
        X : iterable of Document or str
            The reports. Those with no narrative, or with no `meta["coded_events"]` and no `y`, are
            left out with a warning. Rows with the same ID and narrative are one report.
        y : iterable of lists of str, optional
            Each report's terms, in place of its `meta["coded_events"]`. Case is ignored.

        Returns
        -------
        self

        Raises
        ------
        InputError
            If a parameter is out of range, or too few reports are coded.
        """
        self._check_parameters()
        tagger = Pipeline.load(self.model)
        reports = weighted_reports(_coded(X, y), self.half_life)

        def run_step(documents: list[Document], step: Step) -> None:
            deque(replace(tagger, steps=["assertion", step]).stream(documents), maxlen=0)

        learned = train_term_model(reports, run_step, self.min_reports)
        parameters = {"half_life": self.half_life and float(self.half_life)}
        parameters["min_reports"] = int(self.min_reports)
        self.model_, self.n_reports_ = replace(learned, parameters=parameters), len(reports)
        return self

    @property
    def classes_(self) -> list[str]:
        return list(self.term_model().names)

    def predict(self, X: Iterable[Report]) -> list[Document]:
        """Tag reports, and give each its `terms`.

        Parameters
        ----------
        X : iterable of Document or str
            The reports. Their own coded terms are not looked at.

        Returns
        -------
        list of Document
            A new document for each report, whose `terms` are ordered best first.

        Raises
        ------
        NotFittedError
            Before `fit` or `load`.
        """
        return self._pipeline(STEPS).run(X, self.n_jobs)

    def score(self, X: Iterable[Report], y: Iterable[Sequence[str]] | None = None) -> float:
        """Score the coder against the reports' own terms.

        Parameters
        ----------
        X : iterable of Document or str
            The reports, as for `fit`.
        y : iterable of lists of str, optional
            Each report's terms, in place of its `meta["coded_events"]`.

        Returns
        -------
        float
            Micro-averaged F1. A term that the coder does not know counts as missed.

        Raises
        ------
        InputError
            If no report is coded.
        """
        return score_terms(self._pipeline(["assertion"]).run(_coded(X, y), self.n_jobs)).f1

    def save(self, path: PathLike) -> None:
        """Write the coder as one file of plain data.

        Parameters
        ----------
        path : str or path
            The file to write.

        Raises
        ------
        NotFittedError
            Before `fit` or `load`.
        """
        self.term_model().save(path)

    @classmethod
    def load(cls, path: PathLike, **options: object) -> Self:
        """Open a coder's file.

        Parameters
        ----------
        path : str or path
            A file from `save` or `aetagger train-coder`.
        **options
            Parameters to change, such as `min_score`.

        Returns
        -------
        ReportCoder
            A fitted coder.

        Raises
        ------
        ModelError
            If the file is damaged, or holds no coder.
        """
        learned = TermModel.load(path)
        coder = cls(min_score=learned.min_score, **learned.parameters)
        coder.model_ = learned
        coder.set_params(**options)
        return coder

    def term_model(self) -> TermModel:
        """Return the coder as a step, for a tagger's `steps`.

        Returns
        -------
        callable
            A function of a CaseBatch that fills its `terms`.

        Raises
        ------
        NotFittedError
            Before `fit` or `load`.
        """
        if not hasattr(self, "model_"):
            raise NotFittedError("this ReportCoder has no model: call fit, or use ReportCoder.load")
        if self.model_.min_score != self.min_score:
            return replace(self.model_, min_score=self.min_score)
        return self.model_

    def _pipeline(self, steps: Sequence[str]) -> Pipeline:
        step = self.term_model()
        if getattr(self, "_opened", (None,))[0] != self.model:
            self._opened = self.model, Pipeline.load(self.model)
        return replace(self._opened[1], steps=[*steps, step])

    def _check_parameters(self) -> None:
        check_min_score(self.min_score)
        half_life, min_reports = self.half_life, self.min_reports
        if half_life is not None and not (isinstance(half_life, Real) and half_life > 0):
            raise InputError(f"half_life must be a positive number or None, not {half_life!r}")
        if not isinstance(min_reports, Integral) or min_reports < 2:
            raise InputError(f"min_reports must be a whole number from 2 up, not {min_reports!r}")


def _coded(reports: Iterable[Report], terms: Iterable[Sequence[str]] | None) -> list[Document]:
    left_out: Counter[str] = Counter()
    documents = coded_documents(reports, terms, left_out)
    for what, count in left_out.items():
        logging.getLogger(__name__).warning("Left out: %s: %s", what, f"{count:,}")
    return documents
