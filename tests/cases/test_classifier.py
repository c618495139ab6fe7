"""The mention classifier, on invented sentences."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from aetagger import CaseBatch, Document, Entity
from aetagger.cases.classifier.examples import NEXT, Examples, Window, flag
from aetagger.cases.classifier.model import load_classifiers, save_classifiers
from aetagger.cases.classifier.training import Labelled, train_classifier
from aetagger.cases.context import Context
from aetagger.cases.counting import count
from aetagger.learners.classifier import ClassifierLearner
from aetagger.learners.stochastic import StochasticLearner

WINDOWS = [Window("frame", "before", -1, 0), Window("word", "before", -2, 0, NEXT), Window("long")]


def examples(*openings):
    documents = [
        Document(f"{one} X", [Entity(len(one) + 1, len(one) + 2, "Drug")]) for one in openings
    ]
    cases = CaseBatch.of_labelled(documents)
    context, spans = cases.get(Context), cases.spans
    traits = {"long": flag(np.array([len(one) > 50 for one in openings]))}
    return Examples(context.layers, context.ranges(spans.first, spans.stop), traits)


@pytest.mark.parametrize(
    "learner", [ClassifierLearner(LogisticRegression()), StochasticLearner(epochs=40)]
)
def test_any_learner_trains_a_file_that_explains_itself(learner, tmp_path):
    training = Labelled(examples(*["rash after", "treated with"] * 5), np.array([0, 1] * 5))
    trained = train_classifier([training], ["cause", "remedy"], WINDOWS, learner)
    save_classifiers({"own": trained}, tmp_path / "own.model")
    classifier = load_classifiers(tmp_path / "own.model")["own"]

    new = examples("he was treated with", "unseen cough after (")
    assert classifier.probabilities(new).argmax(axis=1).tolist() == [1, 0]
    np.testing.assert_allclose(classifier.probabilities(new), trained.probabilities(new), atol=1e-2)
    features = {one.feature for one in classifier.explain(new, np.array([0]), "remedy")}
    assert features == {"before[-1:].frame=with", "before[-2:].word+next=treated with"}


@given(
    st.lists(st.integers(0, 200), max_size=80),
    st.lists(st.tuples(st.integers(-5, 205), st.integers(-5, 205)), max_size=20),
)
def test_counts_in_ranges_match_a_binary_search(tokens, ranges):
    tokens = np.sort(np.array(tokens, np.int32))
    first, stop = np.array(ranges, np.int64).reshape(-1, 2).T
    expected = tokens.searchsorted(stop) - tokens.searchsorted(first)
    assert count(tokens, (first, stop)).tolist() == expected.tolist()
