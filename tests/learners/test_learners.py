"""Our prediction against each library's own, with illegal tag moves allowed as they are there."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pycrfsuite
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from aetagger import CRFTagger, InputError
from aetagger.decoding.chain import Chain
from aetagger.learners.classifier import ClassifierLearner
from aetagger.learners.crfsuite import CRFsuiteLearner, crfsuite_items
from aetagger.learners.stochastic import StochasticLearner
from aetagger.linear.scorer import Scorer


@pytest.fixture(scope="module")
def seen(problem):
    """Few sentences, so that the rest hold unseen features and close decisions."""
    return problem.sentences(np.arange(40))


def scores_of(weights, design, batch):
    return Scorer(list(design.split(weights.features)), weights.bias)(batch)


def recall(weights, problem):
    scores = problem.matrix @ weights.features + weights.bias
    tags = Chain.bio(weights.transitions).best_tags(scores, problem.bounds)
    assert (tags == 0)[problem.tags == 0].mean() > 0.95
    return (tags == problem.tags)[problem.tags > 0].mean()


def test_tags_and_marginals_are_crfsuites(seen, problem, design, batch, tmp_path):
    learner, path = CRFsuiteLearner(0.05, 0.5, 30), str(tmp_path / "crfsuite.model")
    learner.train(seen, path)
    their_tags, their_marginals = [], np.zeros((len(batch), problem.tag_count))
    with pycrfsuite.Tagger().open(path) as tagger:
        for start, stop in pairwise(problem.bounds.tolist()):
            their_tags += map(int, tagger.tag(crfsuite_items(problem, start, stop)))
            for tag in tagger.labels():
                chances = [tagger.marginal(tag, place) for place in range(stop - start)]
                their_marginals[start:stop, int(tag)] = chances

    weights = learner(seen)
    chain, scores = Chain(weights.transitions), scores_of(weights, design, batch)
    assert_array_equal(chain.best_tags(scores, problem.bounds), their_tags)
    assert_allclose(chain.marginals(scores, problem.bounds), their_marginals, atol=1e-4)
    assert their_tags != problem.tags.tolist()  # we agree on its mistakes too


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("classifier", [MultinomialNB(alpha=0.1), LinearSVC(random_state=0)])
def test_tags_are_scikit_learns(classifier, binary, seen, problem, design, batch):
    if binary:
        seen = replace(seen, tags=seen.tags.clip(0, 1))
    weights = ClassifierLearner(classifier)(seen)
    ours = Chain(weights.transitions).best_tags(scores_of(weights, design, batch), problem.bounds)
    used = np.unique(seen.matrix.indices)
    classifier.fit(seen.matrix[:, used].astype(float), seen.tags)
    assert_array_equal(ours, classifier.predict(problem.matrix[:, used]))


def test_a_classifier_that_is_not_linear_is_refused(seen):
    with pytest.raises(InputError, match="DecisionTreeClassifier is not linear"):
        ClassifierLearner(DecisionTreeClassifier())(seen)


@pytest.mark.parametrize("bad", [{"c1": -1}, {"c2": "big"}, {"c2": np.nan}, {"max_iterations": 0}])
def test_a_bad_parameter_never_reaches_crfsuite(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        CRFTagger(solver="crfsuite", **bad).learner()


def halves(problem):
    return map(problem.sentences, np.array_split(np.arange(len(problem.bounds) - 1), 2))


@pytest.mark.parametrize("dropout", [0, 0.2])
def test_the_stochastic_learner_learns_and_repeats(problem, dropout):
    training, unseen = halves(problem)
    learner = StochasticLearner(epochs=10, batch_sentences=16, dropout=dropout)
    weights = learner(training)
    assert recall(weights, unseen) > 0.85
    assert_array_equal(learner(training).features, weights.features)


def test_the_stochastic_learner_learns_from_partial_tags(problem):
    training, unseen = halves(problem)
    # Each sentence was annotated for only every other label.
    sentences = np.repeat(np.arange(len(training.bounds) - 1), np.diff(training.bounds))
    every_tag = np.arange(problem.tag_count)
    unknown = (every_tag > 0) & ((every_tag - 1) // 2 % 2 == sentences[:, None] % 2)
    tags = np.where(unknown[np.arange(len(sentences)), training.tags], 0, training.tags)
    allowed = (every_tag == tags[:, None]) | (unknown & (tags == 0)[:, None])

    learner = StochasticLearner(epochs=20, batch_sentences=16)
    naive = recall(learner(replace(training, tags=tags)), unseen)
    aware = recall(learner(replace(training, tags=tags, allowed=allowed)), unseen)
    assert aware > max(0.8, naive + 0.2)
