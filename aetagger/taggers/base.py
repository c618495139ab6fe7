"""The interface that every tagger shares."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from aetagger.cases.case_batch import Step
from aetagger.cases.steps import STEPS
from aetagger.document import Document
from aetagger.errors import InputError, ModelError
from aetagger.evaluation.scores import check_shared_label, score_documents
from aetagger.files import PathLike
from aetagger.formats.pipeline_files import PIPELINE_FILES, open_pipeline_files
from aetagger.labels import MEANINGS, LabelScheme
from aetagger.linear.groups import FeatureGroup
from aetagger.models.base import LoadOptions, Model
from aetagger.models.saved import SavedModel
from aetagger.pipeline import Pipeline, Report, as_document, several
from aetagger.resources.loader import DEFAULT_MODEL
from aetagger.taggers.corpus_check import CorpusCheck
from aetagger.taggers.docstrings import with_shared_parts
from aetagger.taggers.labelled import EntityLists
from aetagger.taggers.labelled import labelled as labelled
from aetagger.taggers.names import TAGGERS, tagger_class
from aetagger.taggers.parameters import from_plain, plain_parameters

RUN_TIME_OPTIONS = ("min_score", "steps", "n_jobs", *PIPELINE_FILES)

_log = logging.getLogger(__name__)


@dataclass(kw_only=True, eq=False, repr=False)
class Tagger(BaseEstimator, ABC):  # type: ignore[misc]
    """A scikit-learn estimator over reports. A subclass adds fields and `_train`.

    Parameters
    ----------
    %(common)s
    """

    min_score: float = 0.0
    steps: Collection[str | Step] = STEPS
    terminology: PathLike | None = None
    cues: PathLike | None = None
    n_jobs: int = 1
    drop_lone_times: bool | None = None
    label_scheme: Mapping[str, str] | None = None
    lexicon: PathLike | Mapping[str, str] | None = None
    coder: PathLike | BaseEstimator | None = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.__doc__ = cls.__doc__ and with_shared_parts(cls.__doc__)

    def __sklearn_clone__(self) -> Self:
        cloned: Self = super().__sklearn_clone__()
        for name in {"base", "coder"} & vars(self).keys():  # a clone of these would have no model
            setattr(cloned, name, getattr(self, name))
        return cloned

    @abstractmethod
    def _train(self, documents: list[Document], validation: list[Document] | None) -> Model:
        """Return a model of checked documents that hold at least one entity."""

    def fit(
        self,
        X: Iterable[Report],
        y: EntityLists | None = None,
        *,
        validation: Iterable[Document] | None = None,
    ) -> Self:
        """Train a new model.

        Parameters
        ----------
        X : iterable of Document or str
            Labelled documents, or texts.
        y : iterable of lists, optional
            For each text, its entities: Entity objects, or (start, end, label) tuples.
        validation : iterable of Document, optional
            Taggers that choose an epoch or a member do so on these; the others ignore them.

        Returns
        -------
        self

        Raises
        ------
        InputError
            If there is no entity, a span does not fit its text, or a parameter is invalid.

        Examples
        --------
        >>> from aetagger import CRFTagger
        >>> CRFTagger().fit(["Rash after Taxol."], [[(0, 4, "AE"), (11, 16, "Drug")]]).labels_
        ('AE', 'Drug')
        """
        documents = labelled(X, y)
        LabelScheme(self.label_scheme)  # a bad one is refused before the work
        if self.drop_lone_times not in (None, True, False):
            raise InputError(f"drop_lone_times must be true or false, not {self.drop_lone_times!r}")
        if hasattr(self, "saved_") and not hasattr(self, "survey_"):
            base = getattr(self, "base", None)
            _log.warning(
                "fit does not continue from the loaded model: it starts from "
                f"{'nothing' if base is None else 'its base'}. To adapt a model, use "
                "CRFTagger(base=MODEL).fit(documents), or aetagger train --from MODEL."
            )
        self.survey_ = CorpusCheck.of(documents)
        if changes := self.survey_.losses():
            _log.warning(changes)
        self._keep(self._learn(documents, None if validation is None else labelled(validation)))
        scheme = self._saved().scheme
        if unplaced := [label for label in self.labels_ if not scheme.meaning(label)]:
            _log.warning(
                "These labels have no known meaning, so they get no roles, links or onset: "
                f"{', '.join(map(repr, unplaced))}. Give each one of {', '.join(MEANINGS)}, "
                "with --label NAME=MEANING or label_scheme={NAME: MEANING}."
            )
        return self

    def _learn(self, documents: list[Document], validation: list[Document] | None) -> SavedModel:
        return SavedModel(self._train(documents, validation), self.survey_.omits_lone_times)

    def adopt(self, model: Model, *, omits_lone_times: bool = False) -> Self:
        """Become a fitted tagger of a model that was trained in another way.

        Parameters
        ----------
        model : Model
            The model, such as another tagger's `model_`.
        omits_lone_times : bool, default False
            Whether its training data labels no time that stands alone.

        Returns
        -------
        self
        """
        return self._keep(SavedModel(model, omits_lone_times))

    def _keep(self, saved: SavedModel) -> Self:
        parameters = self.get_params(deep=False)
        for name in (*RUN_TIME_OPTIONS, "label_scheme", "features"):  # the model holds the last two
            parameters.pop(name, None)
        plain = plain_parameters(parameters)
        self._unsaved = [name for name in parameters if name not in plain]
        self.saved_ = replace(saved, tagger=type(self).__name__, parameters=plain)
        return self

    @property
    def model_(self) -> Model:
        """The fitted model."""
        return self._saved().model

    @property
    def labels_(self) -> tuple[str, ...]:
        """The model's labels, sorted."""
        return self.model_.labels

    def predict(self, X: Iterable[Report]) -> list[Document]:
        """Tag reports.

        Parameters
        ----------
        X : iterable of str or Document
            The reports, which are not changed. None and NaN count as empty reports.

        Returns
        -------
        list of Document
            A new document for each report, in order.

        Raises
        ------
        InputError
            If `X` is a single report or a table, or holds something that is no report.

        Examples
        --------
        >>> from aetagger import CRFTagger
        >>> [len(one.entities) for one in CRFTagger.load().predict(["Rash after Taxol.", ""])]
        [2, 0]
        """
        return self.pipeline().run(X, self.n_jobs)

    def tag(self, text: Report) -> Document:
        """Tag one report.

        Parameters
        ----------
        text : str or Document
            The narrative, or a document whose `meta` the later steps may read.

        Returns
        -------
        Document

        Raises
        ------
        InputError
            If `text` is no report, or is longer than the limit.

        Examples
        --------
        >>> from aetagger import CRFTagger
        >>> [entity.label for entity in CRFTagger.load().tag("Rash after Taxol.").entities]
        ['AE', 'Medication']
        """
        return self.pipeline().tag_batch([as_document(text, 0)])[0]

    def score(
        self,
        X: Iterable[Report],
        y: EntityLists | None = None,
        sample_weight: Sequence[float] | None = None,
    ) -> float:
        """Return the exact, micro-averaged entity F1.

        Parameters
        ----------
        X, y
            As for `fit`. Every label counts, unless a document lists its `annotated_labels`.
        sample_weight : sequence of float, optional
            How much each document counts.

        Returns
        -------
        float

        Raises
        ------
        InputError
            If the model and the documents share no label.

        Examples
        --------
        >>> from aetagger import CRFTagger
        >>> CRFTagger.load().score(["She developed a rash."], [[(16, 20, "AE")]])
        1.0
        """
        reports = list(several(X))
        if y is None and not any(isinstance(report, Document) for report in reports):
            raise InputError("there are no labels to score against: pass documents, or texts and y")
        gold, pipeline = labelled(reports, y), replace(self.pipeline(), steps=())
        check_shared_label(pipeline.labels, gold)
        weights = np.ones(len(gold)) if sample_weight is None else np.asarray(sample_weight, float)
        if weights.shape != (len(gold),):
            raise InputError(f"sample_weight must have a number for each of {len(gold)} documents")
        counts = score_documents(gold, pipeline.run(gold)).by_document
        hits, total = weights @ [(one.hits, one.gold + one.predicted) for one in counts]
        return float(2 * hits / total) if total else 0.0

    def pipeline(self) -> Pipeline:
        """Return the pipeline that this tagger runs, whose `stream` takes input of any size.

        Returns
        -------
        Pipeline

        Examples
        --------
        >>> from aetagger import CRFTagger
        >>> next(CRFTagger.load().pipeline().stream(iter(["She had a rash."]))).entities[0].text
        'rash'
        """
        files = {name: getattr(self, name) for name in PIPELINE_FILES}
        if isinstance(self.lexicon, Mapping):
            files["lexicon"] = dict(self.lexicon)  # a copy, so that a later change is noticed
        if getattr(self, "_opened", (None,))[0] != files:
            self._opened = files, open_pipeline_files(**files)
        return Pipeline(self._saved(), self.min_score, self.steps, **self._opened[1])

    def save(self, path: PathLike) -> None:
        """Write the model as one file of plain data, whole or not at all.

        Parameters
        ----------
        path : path
            The file, such as "my.model".

        Raises
        ------
        InputError
            If the file cannot be written.
        ModelError
            If the model is not plain data, as with a classifier that is not linear.

        Examples
        --------
        >>> import tempfile
        >>> from aetagger import CRFTagger
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     CRFTagger().fit(["Rash"], [[(0, 4, "AE")]]).save(f"{folder}/my.model")
        """
        self._saved().save(path)
        if unsaved := getattr(self, "_unsaved", ()):
            _log.warning(
                f"The model was saved whole, but not the parameter {' or '.join(unsaved)}, which "
                "is not plain data. Set it again before you refit the loaded tagger."
            )

    @classmethod
    def load(
        cls,
        model: PathLike = DEFAULT_MODEL,
        *,
        groups: Sequence[FeatureGroup] = (),
        backend: str | None = None,
        **options: Any,
    ) -> Self:
        """Open a model, as whichever kind of tagger saved it.

        Parameters
        ----------
        model : str or path, default "faers"
            "faers", "vaers", "vaers-gbs" or a model file.
        groups : sequence of FeatureGroup, optional
            The custom feature groups that it was trained with.
        backend : str, optional
            Its back end, unless that is the embedded one.
        **options
            Parameters of the tagger, such as `min_score`.

        Returns
        -------
        Tagger
            A fitted tagger.

        Raises
        ------
        ModelError
            If the file is missing, damaged or too new, or needs a group or a back end.

        Examples
        --------
        >>> from aetagger import CRFTagger
        >>> "AE" in CRFTagger.load("vaers", min_score=0.5).labels_
        True
        """
        saved = SavedModel.load(model, LoadOptions(groups, backend))
        is_own = saved.tagger in {ancestor.__name__ for ancestor in cls.__mro__}
        if not (is_own or saved.tagger in TAGGERS):
            raise ModelError(
                f"{model} was saved by {saved.tagger!r}: open it with that class's load"
            )
        kind = cls if is_own else tagger_class(saved.tagger)
        return kind._from_saved(saved).set_params(**options)  # type: ignore[no-any-return]

    @classmethod
    def _from_saved(cls, saved: SavedModel) -> Self:
        """Return a fitted tagger, with the parameters that the model was trained with."""
        parameters = from_plain(saved.parameters, saved.model.supplied().groups)
        tagger = cls(**parameters, label_scheme=saved.scheme.unusual() or None)
        tagger.saved_ = saved
        return tagger

    def _saved(self) -> SavedModel:
        """Return the model, with the settings that this tagger's parameters override."""
        if not hasattr(self, "saved_"):
            name = type(self).__name__
            raise NotFittedError(f"this {name} has no model: call fit, or use {name}.load")
        saved = self.saved_
        if self.drop_lone_times is not None:
            saved = replace(saved, drop_lone_times=bool(self.drop_lone_times))
        if self.label_scheme is not None:
            given = LabelScheme(self.label_scheme).given
            saved = replace(saved, scheme=LabelScheme(saved.scheme.given | given))
        return saved
