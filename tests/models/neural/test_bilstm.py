from itertools import pairwise, product

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from aetagger.decoding.chain import legal_transitions
from aetagger.errors import InputError
from aetagger.models.neural import word2vec
from aetagger.models.neural.bilstm import BiLSTMModel
from aetagger.models.neural.bilstm_training import crf_loss
from aetagger.taggers.neural import BiLSTMTagger
from aetagger.text.batch import Batch

VECTORS = {"Rash": [1.0, 2.0], "rash": [9.0, 9.0], "café": [0.5, 32.0], "fever": [-1.0, 0.0]}


def vector_file(path):
    def numbers(row):
        if path.suffix == ".bin":
            return np.array(row, "<f4").tobytes()
        return " ".join(map(str, row)).encode()

    rows = [word.encode() + b" " + numbers(row) + b"\n" for word, row in VECTORS.items()]
    path.write_bytes(b"4 2\n" + b"".join(rows))
    return path


@pytest.mark.parametrize("name", ["words.bin", "words.vec"])
def test_word2vec_files_give_the_common_and_the_wanted_words(name, tmp_path, monkeypatch):
    path = vector_file(tmp_path / name)
    assert word2vec.read_word2vec(path, ())[0] == ["rash", "café", "fever"]
    monkeypatch.setattr(word2vec, "COMMON_WORDS", 2)
    words, vectors = word2vec.read_word2vec(path, {"fever"})
    assert (words, vectors.tolist()) == (["rash", "fever"], [[1, 2], [-1, 0]])


@pytest.mark.parametrize("name", ["words.bin", "words.vec"])
@pytest.mark.parametrize("kept", [slice(0), slice(4, None), slice(-5), slice(-14)])
def test_a_cut_word2vec_file_is_refused(name, kept, tmp_path):
    path = vector_file(tmp_path / name)
    path.write_bytes(path.read_bytes()[kept])
    with pytest.raises(InputError, match="word2vec"):
        word2vec.read_word2vec(path, ())


def test_a_users_vectors_travel_with_the_model(training, held_out, tmp_path):
    path = vector_file(tmp_path / "words.bin")
    tagger = BiLSTMTagger(vectors=path, hidden_size=8, epochs=2, steps=()).fit(training)
    tagger.save(tmp_path / "model")
    path.unlink()
    loaded = BiLSTMTagger.load(tmp_path / "model", steps=())
    assert loaded.model_.network.vectors.shape == (4, 2)
    assert loaded.predict(held_out) == tagger.predict(held_out)


def test_padding_does_not_change_a_sentences_scores():
    model = BiLSTMModel(("AE",), ["rash"], 4, 8)
    alone = model.tag_probabilities(Batch(["Rash came"]))
    padded = model.tag_probabilities(Batch(["Rash came", "A much longer sentence than that"]))
    assert np.allclose(alone, padded[:2], atol=1e-5)


def test_the_crf_gradient_is_that_of_the_likelihood_summed_over_every_path():
    torch.manual_seed(0)
    model = BiLSTMModel(("AE",), [], 2, 2)
    transitions = torch.nn.init.normal_(model.network.transitions)
    scores = torch.randn(5, 3, requires_grad=True, device=model.device)
    allowed = np.array([[0, 1, 0], [1, 1, 1], [1, 0, 0], [1, 1, 0], [1, 0, 1]], bool)
    bounds = np.array([0, 3, 5], np.int32)
    opens, follows = legal_transitions(3)

    def log_total(tokens, permitted):
        totals = [
            scores[tokens, list(path)].sum() + sum(transitions[move] for move in pairwise(path))
            for path in product(range(3), repeat=len(tokens))
            if opens[path[0]]
            and all(follows[move] for move in pairwise(path))
            and permitted[tokens, path].all()
        ]
        return torch.stack(totals).logsumexp(0)

    sentences = [[0, 1, 2], [3, 4]]
    exact = sum(log_total(one, allowed | True) - log_total(one, allowed) for one in sentences)
    found = torch.autograd.grad(crf_loss(model, scores, allowed, bounds), [scores, transitions])
    for ours, theirs in zip(found, torch.autograd.grad(exact, [scores, transitions]), strict=True):
        assert torch.allclose(ours, theirs, atol=1e-4)
