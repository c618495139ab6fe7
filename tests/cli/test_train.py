import shutil
from pathlib import Path

import pytest

from aetagger import CRFTagger, read_corpus, write_documents
from aetagger.cli.main import COMMANDS
from aetagger.cli.train import LEARNERS

TRAIN = "train", "train.jsonl", "-o", "m.model"


@pytest.fixture(autouse=True)
def corpus(checkout, tmp_path):
    return shutil.copy(checkout / "examples/annotator_a.jsonl", tmp_path / "train.jsonl")


@pytest.mark.parametrize("learner", ["crf", "svm", "nb", "dictionary", "metamap"])
def test_each_learner_writes_its_model(learner, command, corpus):
    assert "Trained on 8 documents (AE, " in command(*TRAIN, "--learner", learner)
    tagger = CRFTagger.load("m.model")
    assert type(tagger).__name__ == LEARNERS[learner]
    assert tagger.score(read_corpus(corpus)) > 0.2


def test_parameters_and_features_reach_the_model(command):
    command(
        *TRAIN, "--features", "lexical, affix", "--set", "c2=2", "--set", "drop_lone_times=True"
    )
    tagger = CRFTagger.load("m.model")
    assert (tagger.features, tagger.c2, tagger.drop_lone_times) == (["lexical", "affix"], 2, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--set", "c3=1"], "no parameter 'c3'"),
        (["--set", "c2"], "NAME=VALUE"),
        (["--set", "min_score=0.5"], "not saved in a model"),
        (["--set", "features=null"], "no feature group None"),
        (["--set", "features=[[1]]"], "no feature group [1]"),
        (["--set", "cues=5"], "cues must be the path"),
        (["--set", "solver=sgd"], "solver must be adagrad or crfsuite"),
        (["--set", "drop_lone_times=no"], "true or false"),
        (["--label", "AE=bad"], "cannot mean 'bad'"),
        (["--from", "fears"], "no model file fears"),
        (["--from", "faers", "--cues", "cues.toml"], "leave out --cues"),
        (["-o", "m.csv"], "does not fit"),
        (["--set", "c2=big"], "c2 must be a number"),
        (["--learner", "svm", "--set", "C=-1"], "LinearSVC cannot train"),
        (["--learner", "dictionary", "--features", "lexical"], "no parameter 'features'"),
        (["--features", "lexicon"], "no feature group 'lexicon'"),
        (["--backend", "metamap"], "no back end"),
        (["absent.jsonl"], "absent.jsonl"),
        (["-o", "absent/m.model"], "does not exist"),
        (["-o", "train.jsonl"], "also an input"),
    ],
)
def test_a_bad_option_is_one_line_and_writes_nothing(arguments, cause, command, corpus):
    before = corpus.read_bytes()
    (line,) = command(*TRAIN, *arguments, status=1).splitlines()
    assert cause in line
    assert [file.read_bytes() for file in Path().iterdir()] == [before]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no labelled documents"),
        ('{"text": "Rash"}', "has an entity"),
        ('{"text": "Rash", "entities": [{"start": 0, "end": 9, "label": "AE"}]}', "ends past"),
    ],
)
def test_a_bad_corpus_leaves_the_old_model(content, cause, command, corpus):
    corpus.write_text(content)
    Path("m.model").write_text("the old model")
    assert cause in command(*TRAIN, status=1)
    assert Path("m.model").read_text() == "the old model"


def test_a_read_only_folder_is_refused_before_training(command, monkeypatch):
    monkeypatch.setattr("os.access", lambda path, mode: Path(path) != Path.cwd())
    monkeypatch.delattr(CRFTagger, "learner")
    assert "is not writable" in command(*TRAIN, status=1)


def test_a_table_in_the_corpus_folder_is_counted_and_not_learned(command):
    Path("raw.csv").write_text("id,text\n1,Rash after aspirin.\n")
    output = command("train", ".", "-o", "m.model", "--features", "lexical")
    assert "Trained on 8 documents" in output
    assert "Not kept: tables, which hold no labels: 1" in output


def test_the_cue_file_is_not_overwritten(command, checkout):
    shutil.copy(checkout / "aetagger/resources/cues.toml", "cues.toml")
    assert "also an input" in command(*TRAIN, "--cues", "cues.toml", "-o", "cues.toml", status=1)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_listed_and_has_help(name, command):
    assert f"  {name} " in command("--help")
    assert f" {name} [OPTIONS]" in command(name, "--help")


def test_a_folder_of_splits_validates_on_its_validation_split(command, corpus, monkeypatch):
    documents = read_corpus(corpus)
    Path("splits").mkdir()
    write_documents(documents[:5], "splits/train.jsonl")
    write_documents(documents[5:], "splits/validation.jsonl")
    fit, seen = CRFTagger.fit, []

    def watched(tagger, training, validation):
        seen.extend([training, validation])
        return fit(tagger, training)

    monkeypatch.setattr(CRFTagger, "fit", watched)
    command("train", "splits", "--validation", "splits", "-o", "m.model")
    assert seen == [documents[:5], documents[5:]]


@pytest.mark.parametrize(
    ("drug", "event", "meanings"),
    [("Drug", "ADE", []), ("Arznei", "UAW", ["--label", "Arznei=drug", "--label", "UAW=Event"])],
)
def test_labels_of_other_names_get_links(drug, event, meanings, command, examples, caplog):
    renamed = "--map", f"Medication={drug}", "--map", f"AE={event}"
    command("train", examples / "train.jsonl", "-o", "m.model", *renamed, *meanings)
    assert "no known meaning" not in caplog.text
    document = CRFTagger.load("m.model").tag("He was given lisinopril. He developed a rash.")
    assert [entity.label for entity in document.entities] == [drug, event]
    assert [(one.type, one.head, one.tail) for one in document.relations] == [("event", 0, 1)]


def test_a_label_of_unknown_meaning_is_named(command, caplog):
    command(*TRAIN, "--map", "AE=UAW")
    assert "'UAW'. Give each one of" in caplog.text
