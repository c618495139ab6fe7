import logging
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.base import clone

from aetagger.bundle import Bundle
from aetagger.errors import InputError, MissingDependencyError
from aetagger.taggers.neural import BiLSTMTagger, TransformerTagger
from aetagger.text.batch import Batch


@pytest.fixture(scope="module", params=["bilstm", "transformer"])
def unfitted(request, torch):
    if request.param == "bilstm":
        return BiLSTMTagger(hidden_size=16, epochs=15, learning_rate=0.02, steps=())
    encoder = request.getfixturevalue("encoder")
    return TransformerTagger(encoder=encoder, epochs=15, learning_rate=0.01, steps=())


@pytest.fixture(scope="module")
def tagger(unfitted, training):
    return clone(unfitted).fit(training)


def probabilities(tagger, documents):
    return tagger.model_.tag_probabilities(Batch([one.text for one in documents]))


def test_it_learns(unfitted, tagger, training, held_out):
    untaught = clone(unfitted).set_params(epochs=1, learning_rate=1e-9).fit(training)
    assert untaught.score(held_out) < 0.5
    assert tagger.score(held_out) > 0.95
    assert all(0.5 < entity.score <= 1 for entity in tagger.tag(held_out[0]).entities)
    assert probabilities(tagger, held_out).sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_a_label_that_was_not_looked_for_is_not_taught_as_absent(unfitted, split_labels, held_out):
    tagger = clone(unfitted).fit(split_labels)
    assert tagger.score(held_out) > 0.95
    assert np.mean([e.score for one in tagger.predict(held_out) for e in one.entities]) > 0.8


def test_the_seed_decides_the_model_and_leaves_the_callers_alone(unfitted, training, torch):
    state = torch.get_rng_state()
    first, again, other = (
        probabilities(clone(unfitted).set_params(epochs=1, seed=seed).fit(training), training)
        for seed in (1, 1, 2)
    )
    assert np.allclose(first, again, atol=1e-5)
    assert not np.allclose(first, other, atol=1e-3)
    assert torch.equal(state, torch.get_rng_state())


def test_validation_data_chooses_the_epoch(unfitted, training, held_out, caplog):
    with caplog.at_level(logging.INFO):
        tagger = clone(unfitted).set_params(epochs=3).fit(training, validation=held_out)
    assert f"with validation F1 {tagger.score(held_out):.3f}" in caplog.text


def test_a_saved_or_pickled_model_gives_the_same_answers(tagger, held_out, tmp_path):
    tagger.save(tmp_path / "neural.model")
    loaded = type(tagger).load(tmp_path / "neural.model", steps=())
    assert loaded.epochs == tagger.epochs
    assert loaded.predict(held_out) == tagger.predict(held_out)
    assert pickle.loads(pickle.dumps(tagger)).predict(held_out) == tagger.predict(held_out)
    assert "model.safetensors" in Bundle.load(tmp_path / "neural.model").parts[0].files


def test_long_text_is_tagged_to_its_end(tagger):
    found = tagger.tag("She took aspirin and had fever. " * 200).entities
    assert [entity.text for entity in found] == ["aspirin", "fever"] * 200
    one_sentence = "she took aspirin and had fever " * 200
    assert tagger.tag(one_sentence).entities[-1].end > len(one_sentence) - 30


def test_odd_text_disturbs_no_neighbour(tagger):
    odd = ["", " ", "\ud800 \u200b \u0301 \0", "q" * 5000, "发烧 🙂"]
    assert tagger.predict([]) == []
    assert tagger.tag("").entities == []
    *_, last = tagger.predict([*odd, "She took codeine and had nausea."])
    assert [entity.text for entity in last.entities] == ["codeine", "nausea"]


def test_threads_share_one_model(tagger, held_out):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tagger.tag, held_out)) == list(map(tagger.tag, held_out))


@pytest.mark.parametrize(
    "setting", [{"epochs": 0}, {"batch_size": 2.5}, {"learning_rate": "fast"}, {"seed": -1}]
)
def test_a_bad_setting_is_named(unfitted, training, setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        clone(unfitted).set_params(**setting).fit(training)


def test_importing_the_taggers_does_not_import_torch():
    script = "import sys, aetagger.cli.pretrain; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("kind", [BiLSTMTagger, TransformerTagger])
def test_without_torch_fit_names_the_extra(kind, training, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("aetagger.models.neural")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MissingDependencyError, match=r"pip install 'aetagger\[neural\]'"):
        kind().fit(training)
