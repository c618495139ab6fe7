import logging

import pytest
from click.testing import CliRunner

pytest.importorskip("torch")
pytest.importorskip("transformers")

from aetagger.cli.main import main
from aetagger.distilling.pretraining import pretrain
from aetagger.errors import InputError
from aetagger.formats.writing import write_documents
from aetagger.models.neural.encoders import open_encoder, splitter_of
from aetagger.models.neural.masking import pack_sequences
from aetagger.models.neural.pretraining import CHECKPOINT_FILE, Checkpoint
from aetagger.taggers.neural import TransformerTagger

SETTINGS = {"steps": 30, "batch_size": 4, "learning_rate": 0.01}


@pytest.fixture(scope="module")
def unbroken(encoder, training, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapted")
    return folder, pretrain(training, folder, encoder=encoder, **SETTINGS)


def test_held_out_loss_falls_and_a_tagger_starts_from_the_result(unbroken, training, held_out):
    folder, losses = unbroken
    assert losses.after < losses.before - 0.5
    assert not (folder / CHECKPOINT_FILE).exists()
    tagger = TransformerTagger(encoder=folder, learning_rate=0.01).fit(training)
    assert tagger.score(held_out) > 0.9


def test_the_head_is_kept_for_further_pretraining(unbroken, training, tmp_path):
    folder, losses = unbroken
    further = pretrain(training, tmp_path, encoder=folder, steps=1, batch_size=4)
    assert further.before == pytest.approx(losses.after, abs=0.05)


def test_a_stopped_run_resumes_to_the_same_weights(
    unbroken, encoder, training, tmp_path, monkeypatch, caplog
):
    save = Checkpoint.save

    def save_then_stop(checkpoint, optimiser):
        if optimiser.done == 12:
            save(checkpoint, optimiser)
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoint, "save", save_then_stop)
        pretrain(training, tmp_path, encoder=encoder, checkpoint_minutes=0, **SETTINGS)
    with pytest.raises(InputError, match="other reports or settings"):
        pretrain(training[:20], tmp_path, encoder=encoder, **SETTINGS)
    with caplog.at_level(logging.INFO):
        losses = pretrain(training, tmp_path, encoder=encoder, **SETTINGS)
    assert "Resuming after step 12" in caplog.text
    assert losses == pytest.approx(unbroken[1], abs=1e-5)


def test_an_existing_encoder_is_never_overwritten(encoder, training):
    with pytest.raises(InputError, match="not empty"):
        pretrain(training, encoder, encoder=encoder)


def test_repeated_empty_and_excluded_reports_do_not_count(encoder, tmp_path):
    secret = "She took aspirin at home and had chest pain"
    reports = ["Fever.", "Fever.", " ", f"A nurse reported: {secret.upper()}."]
    with pytest.raises(InputError, match="distinct narratives, not 1"):
        pretrain(reports, tmp_path, encoder=encoder, exclude=[secret])


def test_sequences_are_full_and_texts_are_parted(encoder):
    tokenizer = open_encoder(encoder)[1]
    rows = pack_sequences(["she took aspirin", "rash"], splitter_of(tokenizer), 6)
    assert [" ".join(tokenizer.convert_ids_to_tokens(row)) for row in rows.tolist()] == [
        "[CLS] she took aspirin [SEP] [SEP]",
        "[CLS] rash [SEP] she took [SEP]",
    ]


def test_the_commands_pretrain_and_then_train(encoder, training, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    write_documents(training, "reports.jsonl")
    write_documents(training[:1], "test.jsonl")
    arguments = "pretrain reports.jsonl -o adapted --steps 2 --exclude test.jsonl --encoder"
    result = CliRunner().invoke(main, [*arguments.split(), str(encoder)])
    assert result.exit_code == 0, result.output
    assert "Held-out loss went from" in result.output
    assert "Left out 1 reports" in caplog.text
    arguments = "train reports.jsonl -o model --learner transformer --set encoder=adapted"
    assert CliRunner().invoke(main, arguments.split()).exit_code == 0
    assert TransformerTagger.load("model").labels_ == ("AE", "Medication")
