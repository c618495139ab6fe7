"""From labelled documents to a linear model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aetagger.decoding.chain import Chain
from aetagger.document import Document
from aetagger.features.catalogue import Features, build_groups
from aetagger.features.records import record_groups
from aetagger.features.sources import Sources
from aetagger.learners.stochastic import StochasticLearner
from aetagger.learners.training_data import Learner, TrainingData
from aetagger.linear.matrix import FeatureMatrix
from aetagger.linear.scorer import Scorer
from aetagger.linear.weights import NEVER
from aetagger.models.linear.model import LinearModel
from aetagger.text.batch import Batch
from aetagger.text.partial import allowed_tags, definite_labels, is_partial
from aetagger.text.spans import to_spans, to_tags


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
    batch = Batch([document.text for document in documents])
    labels = definite_labels(documents)
    design = FeatureMatrix.of(batch, groups, min_count=min_count)
    weights = learner(build_training_data(design, batch, documents, labels))
    scorer = Scorer(list(design.split(weights.features)), weights.bias)
    counts = np.bincount(batch.words.ids)
    repeated = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > min_count)]
    seen = [batch.words.keys[index] for index in repeated.tolist()]
    scorer.precompute(list(dict.fromkeys([*expected_words, *seen])))
    scorer.precompute_fixed_keys(batch)
    records = record_groups(groups, batch)
    return LinearModel(labels, groups, records, sources, scorer, weights.transitions)


def build_training_data(
    design: FeatureMatrix, batch: Batch, documents: Sequence[Document], labels: tuple[str, ...]
) -> TrainingData:
    """Pair each token's features with its tag, or with the tags that it may have."""
    allowed = allowed_tags(batch, documents, labels) if is_partial(documents) else None
    if allowed is None:
        tags = to_tags(batch, to_spans(batch, documents, labels).flattened())
    else:
        tags = allowed.argmax(axis=1).astype(np.int32)
    return TrainingData(design.matrix, tags, batch.sentence_bounds, 2 * len(labels) + 1, allowed)


def fill_partial_labels(problem: TrainingData) -> TrainingData:
    """Fill open tags with a CRF that sums over them, since most learners need every tag."""
    if problem.allowed is None:
        return problem
    features, bias, transitions = StochasticLearner(epochs=20, rate=0.3, batch_sentences=16)(
        problem
    )
    scores = np.where(problem.allowed, problem.matrix @ features + bias, np.float32(NEVER))
    tags = Chain.bio(transitions).best_tags(scores, problem.bounds)
    return replace(problem, tags=tags, allowed=None)
