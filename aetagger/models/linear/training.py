"""From labelled documents to a model of features: the one path that taggers and folds share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from aetagger.decoding.chain import Chain
from aetagger.document import Document
from aetagger.features.catalogue import Features, build_groups
from aetagger.features.records import record_groups
from aetagger.features.sources import Sources
from aetagger.kernels import Flags
from aetagger.learners.classifier import AnyLearner
from aetagger.learners.training_data import Learner, TrainingData
from aetagger.linear.groups import FeatureGroup
from aetagger.linear.matrix import FeatureMatrix
from aetagger.linear.scorer import Scorer
from aetagger.linear.weights import Weights
from aetagger.models.classifier import ClassifierModel
from aetagger.models.linear.model import LinearModel
from aetagger.models.linear.privacy import PrivateWords
from aetagger.text.batch import Batch
from aetagger.text.partial import allowed_tags, definite_labels, is_partial
from aetagger.text.spans import Spans, to_spans, to_tags


class TrainingCorpus:
    """Documents described by the features that `min_count` tokens have and a model may keep."""

    def __init__(
        self,
        documents: Sequence[Document],
        groups: Sequence[FeatureGroup],
        labels: tuple[str, ...],
        min_count: int = 1,
    ) -> None:
        self.groups, self.labels, self._min_count = groups, labels, min_count
        self.batch = Batch([document.text for document in documents])
        self.private = PrivateWords(self.batch, documents)
        common = FeatureMatrix.of(self.batch, groups, min_count=min_count)
        self.features = common.keeping(list(map(self.private.safe_names, common.described)))
        self.data = build_training_data(self.batch, documents, labels, self.features.matrix)

    def precompute(self, scorer: Scorer, expected_words: Sequence[str]) -> None:
        """Make a scorer quickest on the expected words, and on those that this corpus repeats."""
        counts = zip(np.bincount(self.batch.words.ids).tolist(), self.batch.words.keys, strict=True)
        repeated = sorted((-count, word) for count, word in counts if count > self._min_count)
        seen = self.private.without(word for _, word in repeated)
        scorer.precompute(list(dict.fromkeys([*expected_words, *seen])))
        scorer.precompute_fixed_keys(self.batch, self.private.without)

    def linear_model(
        self, weights: Weights, sources: Sources, expected_words: Sequence[str] = ()
    ) -> LinearModel:
        """Return the model of weights that were learned from `data`."""
        scorer = Scorer(list(self.features.split(weights.features)), weights.bias)
        self.precompute(scorer, expected_words)
        records = record_groups(self.groups, self.batch, self.private.without)
        return LinearModel(self.labels, self.groups, records, sources, scorer, weights.transitions)


def train_model(
    documents: Sequence[Document], features: Features, sources: Sources, learner: AnyLearner
) -> LinearModel | ClassifierModel:
    """Train with any learner. The model is linear if the learner gives weights."""
    corpus = TrainingCorpus(documents, build_groups(features, sources), definite_labels(documents))
    learned = learner(corpus.data)
    if isinstance(learned, Weights):
        return corpus.linear_model(learned, sources)
    return ClassifierModel(corpus.labels, corpus.groups, corpus.features.names, sources, learned)


def train_linear(
    documents: Sequence[Document],
    features: Features,
    sources: Sources,
    learner: Learner,
    *,
    min_count: int = 1,
    expected_words: Sequence[str] = (),
) -> LinearModel:
    """Train on the features that at least `min_count` tokens have.

    The model is quickest on the words that it trained on, and on `expected_words`.
    """
    groups = build_groups(features, sources)
    corpus = TrainingCorpus(documents, groups, definite_labels(documents), min_count)
    return corpus.linear_model(learner(corpus.data), sources, expected_words)


def build_training_data(
    batch: Batch,
    documents: Sequence[Document],
    labels: tuple[str, ...],
    matrix: sparse.csr_matrix | None = None,
) -> TrainingData:
    """Pair each token's features, if given, with its tag or with the tags that it may have."""
    allowed = allowed_tags(batch, documents, labels) if is_partial(documents, labels) else None
    if allowed is None:
        tags = to_tags(batch, to_spans(batch, documents, labels).flattened())
    else:
        tags = allowed.argmax(axis=1).astype(np.int32)
    matrix = sparse.csr_matrix((len(batch), 0)) if matrix is None else matrix
    return TrainingData(matrix, tags, batch.sentence_bounds, 2 * len(labels) + 1, allowed)


def predict_held_out(
    learner: AnyLearner,
    data: TrainingData,
    is_held_out: Flags,
    safe_columns: Flags,
    labels: tuple[str, ...],
) -> Spans:
    """Return what a model of the other sentences finds in the held-out ones, on their tokens.

    `safe_columns` comes from the PrivateWords of the other sentences.
    """
    data = replace(data, matrix=data.matrix[:, np.flatnonzero(safe_columns)])
    learned = learner(data.sentences(np.flatnonzero(~is_held_out)))
    held_out = data.sentences(np.flatnonzero(is_held_out))
    emissions = learned.emissions(held_out.matrix)
    return Chain.bio(learned.transitions).spans(emissions, held_out.bounds, labels)
