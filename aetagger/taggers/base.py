"""The interface that every tagger shares."""

import json
import logging
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

import aetagger
from aetagger.analysis.cues import Cues
from aetagger.cases.case_batch import Step
from aetagger.cases.steps import STEPS
from aetagger.document import Document, Entity
from aetagger.errors import InputError, ModelError
from aetagger.evaluation.scores import score_documents
from aetagger.files import PathLike
from aetagger.formats.terminologies import read_terminology
from aetagger.labels import MEANINGS, LabelScheme
from aetagger.linear.groups import FeatureGroup
from aetagger.models.base import LoadOptions, Model
from aetagger.models.saved import SavedModel
from aetagger.pipeline import Pipeline, Report, as_document, several
from aetagger.resources.loader import DEFAULT_MODEL
from aetagger.taggers.corpus_check import CorpusCheck
from aetagger.text.partial import definite_labels


@dataclass(kw_only=True, eq=False, repr=False)
class Tagger(BaseEstimator, ABC):  # type: ignore[misc]
    """A scikit-learn estimator over reports. A subclass adds fields and `_train`.

    Args:
        min_score: entities that score lower are left out.
        steps: what follows tagging: any of assertion, links, coding and timeline.
        terminology: a file or folder to code against, in place of the embedded terminology.
        cues: a cue file, in place of the shipped cues.
        n_jobs: how many workers `predict` may use.
        drop_lone_times: whether a time with no other entity in its sentence is dropped, as the
            GBS corpus's guideline asks. By default, only if the training data follows it.
    """

    min_score: float = 0.0
    steps: Collection[str | Step] = STEPS
    terminology: PathLike | None = None
    cues: PathLike | None = None
    n_jobs: int = 1
    drop_lone_times: bool | None = None
    label_scheme: Mapping[str, str] | None = None

    @abstractmethod
    def _train(self, documents: list[Document], validation: list[Document] | None) -> Model:
        """Return a model of checked documents that hold at least one entity."""

    def fit(
        self,
        X: Iterable[Report],
        y: Iterable[Sequence[Entity]] | None = None,
        *,
        validation: Iterable[Document] | None = None,
    ) -> Self:
        """Train on labelled documents, or on texts `X` with a list of entities `y` for each.

        Taggers that choose an epoch or a member do so on `validation`; the others ignore it.
        """
        documents = labelled(X, y)
        scheme = LabelScheme(self.label_scheme)
        if unplaced := [one for one in definite_labels(documents) if not scheme.meaning(one)]:
            logging.getLogger(__name__).warning(
                "These labels have no known meaning, so they get no roles, links or onset: "
                f"{', '.join(map(repr, unplaced))}. Give each one of {', '.join(MEANINGS)}, "
                "with --label NAME=MEANING or label_scheme={NAME: MEANING}."
            )
        self.survey_ = CorpusCheck.of(documents)
        if losses := self.survey_.losses():
            logging.getLogger(__name__).warning(losses)
        model = self._train(documents, None if validation is None else labelled(validation))
        return self.adopt(model, omits_lone_times=self.survey_.omits_lone_times)

    def adopt(self, model: Model, *, omits_lone_times: bool = False) -> Self:
        """Become a fitted tagger of `model`."""
        parameters = {
            name: value
            for name, value in self.get_params(deep=False).items()
            if name not in RUN_TIME_OPTIONS and _is_json(value)
        }
        self.saved_ = SavedModel(model, omits_lone_times, type(self).__name__, parameters)
        return self

    @property
    def model_(self) -> Model:
        return self._saved().model

    @property
    def labels_(self) -> tuple[str, ...]:
        return self.model_.labels

    def predict(self, X: Iterable[Report]) -> list[Document]:
        """Return a new, tagged Document for each string or Document."""
        return self.pipeline().run(X, self.n_jobs)

    def tag(self, text: Report) -> Document:
        """Tag one narrative."""
        return self.pipeline().tag_batch([as_document(text, 0)])[0]

    def score(self, X: Iterable[Report], y: Iterable[Sequence[Entity]] | None = None) -> float:
        """Return the exact, micro-averaged entity F1."""
        gold = labelled(X, y)
        return score_documents(gold, Pipeline(self._saved(), self.min_score, ()).run(gold)).f1

    def pipeline(self) -> Pipeline:
        """Return the pipeline that this tagger runs, whose `stream` takes input of any size."""
        sources = self.terminology, self.cues
        if getattr(self, "_opened", (None,))[0] != sources:
            coder = None if self.terminology is None else read_terminology(self.terminology)
            self._opened = sources, (coder, Cues.load(self.cues))
        return Pipeline(self._saved(), self.min_score, self.steps, *self._opened[1])

    def save(self, path: PathLike) -> None:
        """Write the model as one file of plain data."""
        self._saved().save(path)

    @classmethod
    def load(
        cls,
        model: PathLike = DEFAULT_MODEL,
        *,
        groups: Sequence[FeatureGroup] = (),
        backend: str | None = None,
        **options: Any,
    ) -> Self:
        """Open a shipped model by name, or a file, as whichever kind of tagger saved it.

        `groups` are the custom feature groups that it was trained with, `backend` names its back
        end unless that is the embedded one, and `options` are parameters such as `min_score`.
        """
        saved = SavedModel.load(model, LoadOptions(groups, backend))
        is_own = saved.tagger in {ancestor.__name__ for ancestor in cls.__mro__}
        kind = cls if is_own else public_tagger(saved.tagger)
        if kind is None:
            raise ModelError(
                f"{model} was saved by {saved.tagger!r}: open it with that class's load"
            )
        return kind.from_saved(saved).set_params(**options)  # type: ignore[no-any-return]

    @classmethod
    def from_saved(cls, saved: SavedModel) -> Self:
        """Return a fitted tagger, with the parameters that the model was trained with."""
        tagger = cls(**saved.parameters)
        tagger.saved_ = saved
        return tagger

    def _saved(self) -> SavedModel:
        if not hasattr(self, "saved_"):
            name = type(self).__name__
            raise NotFittedError(f"this {name} has no model: call fit, or use {name}.load")
        saved = self.saved_
        if self.drop_lone_times is not None:
            saved = replace(saved, drop_lone_times=self.drop_lone_times)
        if self.label_scheme is not None:
            given = LabelScheme(self.label_scheme).given
            saved = replace(saved, scheme=LabelScheme(saved.scheme.given | given))
        return saved


RUN_TIME_OPTIONS = ("min_score", "steps", "terminology", "cues", "n_jobs", "label_scheme")


def public_tagger(name: str) -> type[Tagger] | None:
    """Return the tagger class that the package offers under this name, if there is one."""
    return getattr(aetagger, name, None) if name.endswith("Tagger") else None


def labelled(
    reports: Iterable[Report], entities: Iterable[Sequence[Entity]] | None = None
) -> list[Document]:
    """Return checked documents, with `entities` in place of their own if given."""
    documents = [as_document(report, place) for place, report in enumerate(several(reports))]
    if entities is None:
        return documents
    try:
        lists = [[Entity(one.start, one.end, one.label) for one in row] for row in entities]
    except (AttributeError, TypeError):
        raise InputError("expected a list of Entity(start, end, label) for each text") from None
    if len(lists) != len(documents):
        raise InputError(f"there are {len(documents)} texts but {len(lists)} lists of entities")
    return labelled(
        Document(old.text, row, old.id, old.meta, old.group, old.annotated_labels)
        for old, row in zip(documents, lists, strict=True)
    )


def _is_json(value: object) -> bool:
    try:
        json.dumps(value)
    except TypeError:
        return False
    return True
