"""Runs taggers over the folds of one corpus, as tasks that joblib can send anywhere."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from time import process_time
from typing import Any, NamedTuple

import joblib
import numpy as np
from scipy import sparse
from sklearn.base import clone

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.evaluation.folds import assign_folds
from aetagger.features.catalogue import BUILT_IN, build_groups
from aetagger.kernels import Flags, Longs
from aetagger.labels import LabelScheme
from aetagger.learners.classifier import AnyLearner
from aetagger.learners.training_data import TrainingData
from aetagger.linear.matrix import FeatureMatrix
from aetagger.models.linear.privacy import PrivateWords
from aetagger.models.linear.training import build_training_data, predict_held_out
from aetagger.models.saved import filter_spans
from aetagger.taggers.base import Tagger
from aetagger.taggers.corpus_check import CorpusCheck
from aetagger.taggers.linear import LinearTagger, trains_from_matrix
from aetagger.text.batch import Batch
from aetagger.text.partial import definite_labels
from aetagger.text.spans import Spans, document_slices, tag_names, to_entities


class FoldResult(NamedTuple):
    """What a task found in its fold, and the processor time of its learner and of all of it."""

    found: Any
    learner_seconds: float
    seconds: float


class Task(NamedTuple):
    """A joblib call that gives a FoldResult, and a function from its `found` to documents."""

    call: Any
    finish: Callable[[Any], list[Document]]


class _GroupMatrix(NamedTuple):
    """One group's matrix, and for each fold the columns that its model may keep."""

    matrix: sparse.csr_matrix
    safe_columns: list[Flags]


class _FoldInputs(NamedTuple):
    """All that the folds of a feature-based tagger need. It holds no text."""

    learner: AnyLearner
    groups: list[_GroupMatrix]
    data: TrainingData
    labels: tuple[str, ...]
    fold_labels: list[tuple[str, ...]]
    sentence_folds: Longs


class FoldedCorpus:
    """A corpus in folds. Each feature group describes it once, whichever taggers use the group.

    That leaks nothing: a feature that only the held-out fold has is given no weight.
    """

    def __init__(self, documents: Sequence[Document], *, folds: int, seed: int) -> None:
        self._documents = documents
        self._folds = assign_folds(documents, folds, seed=seed)
        self.gold = [self._select(self._folds == fold) for fold in range(folds)]
        if sum(any(document.entities for document in fold) for fold in self.gold) < 2:
            raise InputError("fewer than two folds hold an entity, so some could learn nothing")
        if losses := CorpusCheck.of(documents).losses():
            logging.getLogger(__name__).warning(losses)
        self._training = [self._select(self._folds != fold) for fold in range(folds)]
        self._omits_lone_times = [CorpusCheck.of(one).omits_lone_times for one in self._training]
        self._fold_labels = list(map(definite_labels, self._training))
        self._batch = Batch([document.text for document in documents])
        self._labels = definite_labels(documents)
        self._private = [
            PrivateWords(self._batch, documents, self._folds != fold) for fold in range(folds)
        ]
        self._data = build_training_data(self._batch, documents, self._labels)
        self._sentence_folds = self._folds[self._batch.document_ids[self._data.bounds[:-1]]]
        self._matrices: dict[object, _GroupMatrix] = {}

    def tasks(self, tagger: Tagger, memory: joblib.Memory) -> Iterator[Task]:
        """Yield a task for each fold. `memory` keeps the results of feature-based taggers."""
        if not trains_from_matrix(tagger):
            for training, gold in zip(self._training, self.gold, strict=True):
                yield Task(joblib.delayed(_fit_and_predict)(tagger, training, gold), list)
            return
        shared = tagger.learner(), self._describe(tagger), self._data, self._labels
        inputs = _FoldInputs(*shared, self._fold_labels, self._sentence_folds)
        # Hashed here, since a worker's copy of the inputs would hash differently.
        digest = memory.location and joblib.hash(inputs)
        learn = joblib.delayed(memory.cache(_learn_and_decode, ignore=["inputs"]))
        for fold in range(len(self.gold)):
            yield Task(learn(inputs, fold, digest), partial(self._to_documents, tagger, fold))

    def _describe(self, tagger: LinearTagger) -> list[_GroupMatrix]:
        matrices = []
        for group in build_groups(tagger.features, tagger.sources()):
            # Two taggers may bring different custom groups of one name.
            key = group.name if group.name in BUILT_IN else id(group), tagger.backend, tagger.cues
            if key not in self._matrices:
                features = FeatureMatrix.of(self._batch, [group])
                safe = [private.safe_columns(features) for private in self._private]
                self._matrices[key] = _GroupMatrix(features.matrix, safe)
            matrices.append(self._matrices[key])
        return matrices

    def _to_documents(self, tagger: Tagger, fold: int, spans: Spans) -> list[Document]:
        """Move spans from the fold's tokens to the corpus's, and do what `predict` would."""
        batch = self._batch
        tokens = np.flatnonzero(self._folds[batch.document_ids] == fold).astype(np.int32)
        spans = replace(spans, first=tokens[spans.first], stop=tokens[spans.stop - 1] + 1)
        chosen = tagger.drop_lone_times
        drops = self._omits_lone_times[fold] if chosen is None else chosen
        scheme = LabelScheme(tagger.label_scheme)
        spans = filter_spans(batch, spans, scheme, drops, tagger.min_score)
        entities, slices = to_entities(batch, spans), document_slices(batch, spans.first)
        places = np.flatnonzero(self._folds == fold)
        return [
            Document(gold.text, entities[slices[place]], gold.id)
            for place, gold in zip(places, self.gold[fold], strict=True)
        ]

    def _select(self, wanted: Flags) -> list[Document]:
        return [self._documents[place] for place in np.flatnonzero(wanted).tolist()]


def _learn_and_decode(inputs: _FoldInputs, fold: int, digest: str | None) -> FoldResult:
    """`digest` stands for the inputs in a cache."""
    learner, groups, data, labels, fold_labels, sentence_folds = inputs
    started = process_time()
    data = _with_labels(data, labels, fold_labels[fold])
    whole = replace(data, matrix=sparse.hstack([one.matrix for one in groups], format="csr"))
    safe = np.concatenate([one.safe_columns[fold] for one in groups])
    prepared = process_time()
    spans = predict_held_out(learner, whole, sentence_folds == fold, safe, fold_labels[fold])
    return FoldResult(spans, process_time() - prepared, process_time() - started)


def _with_labels(data: TrainingData, labels: Sequence[str], kept: Sequence[str]) -> TrainingData:
    """Renumber the tags, since a fold's model cannot know a label that is only held out."""
    old_names = tag_names(labels)
    columns = [old_names.index(name) for name in tag_names(kept)]
    new_tags = np.zeros(data.tag_count, np.int32)
    new_tags[columns] = range(len(columns))
    allowed = None if data.allowed is None else data.allowed.take(columns, axis=1)
    return replace(data, tags=new_tags[data.tags], tag_count=len(columns), allowed=allowed)


def _fit_and_predict(
    tagger: Tagger, training: list[Document], held_out: list[Document]
) -> FoldResult:
    started = process_time()
    # What training cannot hold was reported once, for the whole corpus.
    logger = logging.getLogger(Tagger.__module__)
    logger.addFilter(silence := lambda _: False)
    try:
        fitted = clone(tagger).set_params(steps=(), n_jobs=1).fit(training)
    finally:
        logger.removeFilter(silence)
    learned = process_time()
    return FoldResult(fitted.predict(held_out), learned - started, process_time() - started)
