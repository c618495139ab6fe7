import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("torch")
pytest.importorskip("transformers")

from aetagger.errors import InputError
from aetagger.models.base import LoadOptions
from aetagger.models.neural.encoders import open_encoder, splitter_of
from aetagger.models.neural.transformer import TransformerModel
from aetagger.models.neural.windows import MIN_WINDOW, Windows
from aetagger.taggers.neural import TransformerTagger
from aetagger.text.batch import Batch

WORDS = ["rash", "Then", ".", "\n\n", "zzz", "q" * 40, "\u0301", "\ud800", "took " * 50]
texts = st.lists(
    st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join), min_size=1, max_size=3
)


@pytest.fixture(scope="module")
def splitter(encoder):
    return splitter_of(open_encoder(encoder)[1])


@given(texts, st.integers(MIN_WINDOW, 70), st.integers(1, 4))
def test_windows_tag_each_token_once_at_its_first_piece(splitter, texts, size, max_sentences):
    batch = Batch([*texts, "rash"])
    windows = Windows(batch, splitter, size, max_sentences)
    inputs = windows.inputs(np.arange(len(windows)), 0, size)
    pieces, bounds = splitter.split(batch.words)
    assert inputs.tokens.tolist() == list(range(len(batch)))
    assert (inputs.pieces.ravel()[inputs.places] == pieces[bounds[:-1]]).all()
    assert inputs.pieces.shape[1] <= size
    assert (batch.document_ids[windows.first] == batch.document_ids[windows.stop - 1]).all()
    assert (
        batch.sentence_ids[windows.stop - 1] < batch.sentence_ids[windows.first] + max_sentences
    ).all()
    for row, mask, first, stop in zip(*inputs[:2], windows.first, windows.stop, strict=True):
        shown = [*splitter.opening, *pieces[bounds[first] : bounds[stop]], *splitter.closing]
        assert row[mask == 1].tolist() == shown


def test_a_stretch_of_a_long_sentence_has_context_on_both_sides(splitter):
    windows = Windows(Batch(["took " * 200]), splitter, 42, 1)
    assert (windows.tagged_first - windows.first)[1:].min() == 10
    assert (windows.stop - windows.tagged_stop)[:-1].min() == 10


def test_a_corpus_spaced_as_tokens_gives_the_same_pieces(splitter):
    spaced, raw = (
        splitter.split(Batch([text]).words) for text in ("fever ( 3 / 4 ) .", "fever (3/4).")
    )
    assert spaced[0].tolist() == raw[0].tolist()


def test_prediction_sees_as_many_sentences_as_training_did(encoder, training):
    def sentences(documents, **settings):
        tagger = TransformerTagger(encoder=encoder, epochs=1, **settings)
        return tagger.fit(documents).model_.max_sentences

    assert sentences(training) == 2
    assert sentences([one for one in training if "Then" not in one.text]) == 1
    assert sentences(training, preset="paper") == 1


def test_a_model_needs_no_encoder_folder_and_names_no_path_or_code(encoder, training, tmp_path):
    folder = shutil.copytree(encoder, tmp_path / "private")
    model = TransformerTagger(encoder=folder, epochs=1).fit(training).model_
    shutil.rmtree(folder)
    bundle = model.to_bundle()
    assert b"private" not in bundle.files["config.json"]
    code = {"auto_map": {"AutoModel": "other.Model"}, "attn_implementation": "unknown"}
    bundle.files["config.json"] = json.dumps(
        json.loads(bundle.files["config.json"]) | code
    ).encode()
    batch = Batch([training[0].text])
    restored = TransformerModel.from_bundle(bundle, LoadOptions())
    assert np.array_equal(restored.tag_probabilities(batch), model.tag_probabilities(batch))


def test_a_folder_in_the_older_layout_opens(encoder, splitter, torch, tmp_path):
    network, tokenizer = open_encoder(encoder)
    shutil.copy(encoder / "config.json", tmp_path)
    torch.save(network.state_dict(), tmp_path / "pytorch_model.bin")
    pieces = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
    (tmp_path / "vocab.txt").write_text("\n".join(pieces))
    words = Batch(["She took zinc."]).words
    older = splitter_of(open_encoder(tmp_path)[1])
    assert older.split(words)[0].tolist() == splitter.split(words)[0].tolist()


@pytest.mark.parametrize("missing", ["*", "config.json", "model.safetensors", "tokenizer*"])
def test_an_incomplete_encoder_folder_is_refused(encoder, training, tmp_path, missing):
    folder = shutil.copytree(encoder, tmp_path / "part", ignore=shutil.ignore_patterns(missing))
    with pytest.raises(InputError, match=r"encoder '.*part'"):
        TransformerTagger(encoder=folder).fit(training)


def test_bad_choices_are_refused(encoder, training, tmp_path):
    for setting, message in [
        ({"encoder": tmp_path / "absent"}, "cannot open the encoder"),
        ({"preset": "best"}, "default, paper"),
        ({"window": 8}, f"at least {MIN_WINDOW}"),
        ({"learning_rate": 1e30}, "diverged"),
    ]:
        with pytest.raises(InputError, match=message):
            TransformerTagger(encoder=encoder).set_params(**setting).fit(training)
