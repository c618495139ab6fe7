"""Adding table rows must equal multiplying the training matrix by the weights."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from aetagger import FeatureGroup, InputError, Pair, Template
from aetagger.bundle import Bundle
from aetagger.linear import tables
from aetagger.linear.groups import column_of, lower_words, words
from aetagger.linear.matrix import FeatureMatrix
from aetagger.linear.scorer import Scorer
from aetagger.text.batch import Batch
from aetagger.text.column import Column

TAGS = 3
offsets = st.lists(st.integers(-3, 3), min_size=1, max_size=3, unique=True).map(tuple)


def scorer_and_product(design):
    """Return a scorer of random weights, half of them zero, and the scores that it must give."""
    random = np.random.default_rng(0)
    shape = design.matrix.shape[1], TAGS
    weights = (random.normal(size=shape) * (random.random(shape) < 0.5)).astype(np.float32)
    bias = random.normal(size=TAGS).astype(np.float32)
    return Scorer(list(design.split(weights)), bias), design.matrix @ weights + bias


def test_every_built_in_group_scores_as_the_matrix_does(design, batch):
    scorer, product = scorer_and_product(design)
    assert_allclose(scorer(batch), product, atol=1e-4)


def test_stored_words_and_weights_score_the_same(design, batch):
    scorer, product = scorer_and_product(design)
    scorer.precompute(batch.words.keys[::2])
    stored = Bundle.from_bytes(scorer.to_bundle().to_bytes())
    assert_allclose(Scorer.from_bundle(stored, design.templates)(batch), product, atol=1e-4)


@given(st.lists(st.text("aAb1 .\n", max_size=20), max_size=3), offsets, offsets, st.integers(-2, 2))
def test_any_window_or_pair_scores_as_the_matrix_does(texts, near, far, distance):
    pair = Pair(words, lower_words, distance)
    templates = [
        Template("letters", lambda word: [*word, ("length", len(word) / 2)], offsets=near),
        Template("word", offsets=far),
        Template("pair", column=pair, offsets=near),
        Template("pair's length", lambda key: [str(len(key))], pair, far),
    ]
    batch = Batch([*texts, "a b"])
    scorer, product = scorer_and_product(FeatureMatrix.of(batch, [FeatureGroup("own", templates)]))
    assert_allclose(scorer(batch), product, atol=1e-4)


def test_the_cache_overflows_without_growing_or_changing_scores(monkeypatch):
    described = []

    def digits(word):
        described.append(word)
        return list(word)

    texts = [" ".join(map(str, range(start, start + 10))) for start in range(0, 1000, 10)]
    design = FeatureMatrix.of(
        Batch(texts), [FeatureGroup.of_words("digits", digits, offsets=(-1, 0))]
    )
    monkeypatch.setattr(tables, "CACHED_KEYS", 55)
    scorer, product = scorer_and_product(design)
    scorer.precompute(["0"])
    with ThreadPoolExecutor(4) as pool:
        scores = list(pool.map(lambda text: scorer(Batch([text])), texts))
    assert_allclose(np.vstack(scores), product, atol=1e-4)

    for text in texts[-10:]:
        scorer(Batch([text]))
    described.clear()
    scorer(Batch(["0 1 999"]))
    assert described == ["1"]  # a stored word and a recent one are still known


def test_a_fixed_column_may_list_a_key_twice():
    keys = ("rash", "rash", "fever")

    def numbered(batch):
        return Column(np.array(list(map(int, batch.words.values())), np.int32), keys)

    texts = ["0", "1", "2", "1"]
    design = FeatureMatrix.of(
        Batch(texts), [FeatureGroup("own", [Template("key", column=numbered)])]
    )
    scorer, product = scorer_and_product(design)
    assert_allclose(np.vstack([scorer(Batch([text])) for text in texts]), product, atol=1e-4)


def test_rare_features_are_left_out():
    groups = [FeatureGroup("own", [Template("word")])]
    assert FeatureMatrix.of(Batch(["rash rash fever"]), groups, min_count=2).names == [["rash"]]


@pytest.mark.parametrize("feature", [("size", float("nan")), ("size", float("inf")), (1, 1.0)])
def test_a_feature_must_be_a_name_with_a_finite_value(feature):
    with pytest.raises(InputError, match="'odd' must give names"):
        FeatureMatrix.of(Batch(["rash"]), [FeatureGroup.of_words("odd", lambda _: [feature])])


def test_many_tags_and_many_blocks_score_as_the_matrix_does(monkeypatch, design, batch):
    monkeypatch.setitem(globals(), "TAGS", 37)
    monkeypatch.setattr("aetagger.linear.scorer._BLOCK_TOKENS", 3)
    scorer, product = scorer_and_product(design)
    assert len(list(scorer.blocks(batch))) > 3
    assert_allclose(scorer(batch), product, atol=1e-4)


@pytest.mark.parametrize("ids", [[0], [0, 2], [0, 1, 1], [0.5, 1]])
def test_a_column_whose_ids_do_not_fit_is_refused(ids):
    def own(batch):
        return Column(np.array(ids), ["rash", "fever"])

    with pytest.raises(InputError, match="'own' must return"):
        column_of(Batch(["two words"]), own)
