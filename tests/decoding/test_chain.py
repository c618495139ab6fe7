from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aetagger.decoding.chain import Chain, legal_transitions

LABELS = ("A", "B")
TAGS = 5


@st.composite
def chains(draw):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    lengths = draw(st.lists(st.integers(1, 4), min_size=1, max_size=3))
    emissions = random.normal(0, draw(st.sampled_from([0.5, 3])), (sum(lengths), TAGS))
    transitions = random.normal(0, 2, (TAGS, TAGS))
    bounds = np.cumsum([0, *lengths]).astype(np.int32)
    return emissions.astype(np.float32), transitions.astype(np.float32), bounds


def every_path(emissions, transitions):
    """Return the probability of each legal path through one sentence."""
    opens, follows = legal_transitions(TAGS)
    odds = {
        path: np.exp(
            sum(float(emissions[token, tag]) for token, tag in enumerate(path))
            + sum(float(transitions[move]) for move in pairwise(path))
        )
        for path in product(range(TAGS), repeat=len(emissions))
        if opens[path[0]] and all(follows[move] for move in pairwise(path))
    }
    total = sum(odds.values())
    return {path: value / total for path, value in odds.items()}


@given(chains())
def test_tags_and_expectations_match_brute_force(case):
    emissions, transitions, bounds = case
    chain = Chain.bio(transitions)
    tags = chain.best_tags(emissions, bounds)
    marginals, counts = chain.expectations(emissions.copy(), bounds)
    true_marginals, true_counts = np.zeros(emissions.shape), np.zeros((TAGS, TAGS))
    for start, stop in pairwise(bounds):
        paths = every_path(emissions[start:stop], transitions)
        assert tuple(tags[start:stop]) == max(paths, key=paths.get)
        for path, chance in paths.items():
            true_marginals[np.arange(start, stop), path] += chance
            for move in pairwise(path):
                true_counts[move] += chance
    assert marginals == pytest.approx(true_marginals, abs=1e-4)
    assert counts == pytest.approx(true_counts, abs=1e-4)


@given(chains())
def test_a_span_scores_the_probability_of_exactly_that_span(case):
    emissions, transitions, bounds = case
    chain = Chain.bio(transitions)
    spans = chain.spans(emissions.copy(), bounds, LABELS)
    assert len(spans) == (chain.best_tags(emissions, bounds) % 2).sum()
    for first, stop, label, score in zip(
        spans.first, spans.stop, spans.label_ids, spans.scores, strict=True
    ):
        sentence = bounds.searchsorted(first, side="right") - 1
        start = bounds[sentence]
        inside = 2 * label + 2
        wanted = (inside - 1, *[inside] * (stop - first - 1))
        paths = every_path(emissions[start : bounds[sentence + 1]], transitions)
        chance = sum(
            value
            for path, value in paths.items()
            if path[first - start : stop - start] == wanted
            and path[stop - start : stop - start + 1] != (inside,)
        )
        assert score == pytest.approx(chance, abs=1e-4)


def test_extreme_scores_still_give_probabilities():
    emissions = np.random.default_rng(0).normal(0, 500, (1000, TAGS)).astype(np.float32)
    spans = Chain.bio(np.zeros((TAGS, TAGS))).spans(
        emissions, np.array([0, 1000], np.int32), LABELS
    )
    assert len(spans) > 100
    assert ((spans.scores >= 0) & (spans.scores <= 1)).all()


@pytest.mark.parametrize("tag_count", [32, 33, 71])
def test_more_tags_than_lanes_decode_as_numpy_does(tag_count):
    random = np.random.default_rng(tag_count)
    emissions, transitions = random.normal(0, 2, (2, tag_count, tag_count)).astype(np.float32)
    paths = emissions[0][:, None] + transitions + emissions[1]
    chain, bounds = Chain(transitions), np.array([0, 2], np.int32)
    assert tuple(chain.best_tags(emissions[:2], bounds)) == divmod(paths.argmax(), tag_count)
    odds = np.exp(paths - paths.max())
    expected = np.array([odds.sum(axis=1), odds.sum(axis=0)]) / odds.sum()
    assert chain.marginals(emissions[:2], bounds) == pytest.approx(expected, abs=1e-4)
