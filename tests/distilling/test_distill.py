"""Distilling, with a CRF as the teacher so that it is quick. All reports are invented."""

from pathlib import Path

import pytest

from aetagger import (
    BiLSTMTagger,
    CRFTagger,
    Document,
    Entity,
    InputError,
    distill,
    read_corpus,
    write_documents,
)
from aetagger.distilling import pseudo_labels
from aetagger.distilling.distill import trained
from aetagger.models.linear.model import LinearModel

EVENTS = ["vertigo", "hives", "chills", "headache", "dizziness", "tinnitus"]
REPORTS = [
    f"She took {drug} and had {event}."
    for drug in ("ibuprofen", "heparin", "digoxin", "morphine")
    for event in EVENTS
]
EVALUATION = "The zebra keeper was seen at the clinic by two of the nurses on that day."


@pytest.fixture
def options(crf):
    return {"teacher": crf, "student": CRFTagger(features="lexical", steps=())}


def labelled_in(folder):
    return [one.text for file in Path(folder).glob("*.jsonl.gz") for one in read_corpus(file)]


def weight_count(tagger):
    return sum((part.weights != 0).sum() for part in tagger.model_.scorer.parts)


def test_the_student_learns_words_that_only_the_teacher_labelled(options, training, held_out):
    student = distill(REPORTS, training, **options)
    assert student.score(held_out) > 0.95
    weights = {one.feature: one.weight for one in student.top_features("AE", top=1000)}
    assert weights["word=tinnitus"] > 0
    assert not hasattr(options["student"], "saved_")


def test_a_trained_teacher_needs_no_corpus(options):
    student = distill(REPORTS, **options)
    assert [one.label for one in student.tag(REPORTS[0]).entities] == ["Medication", "AE"]


def test_pruning_bounds_the_weights(options):
    assert weight_count(distill(REPORTS, **options)) > 50
    assert 0 < weight_count(distill(REPORTS, max_weights=50, **options)) <= 50


def test_a_report_that_overlaps_evaluation_data_is_dropped_whole(options, tmp_path):
    reports = [*REPORTS, f"{EVALUATION.upper()} He took opium and had gout."]
    distill(reports, work_folder=tmp_path / "all", **options)
    assert "He took opium and had gout." in labelled_in(tmp_path / "all")
    distill(reports, exclude=[EVALUATION, REPORTS[0]], work_folder=tmp_path / "rest", **options)
    assert sorted(labelled_in(tmp_path / "rest")) == sorted(REPORTS[1:])


def test_a_run_resumes_where_it_stopped(options, training, held_out, tmp_path, monkeypatch):
    options["teacher"] = CRFTagger(features="lexical")
    expected = distill(REPORTS, training, **options).predict(held_out)
    monkeypatch.setattr(pseudo_labels, "_DOCUMENTS_PER_PART", 24)
    label, parts = LinearModel.tag_probabilities, []

    def interrupted_once(model, batch):
        parts.append(batch.texts)
        if len(parts) == 3:
            raise KeyboardInterrupt
        return label(model, batch)

    monkeypatch.setattr(LinearModel, "tag_probabilities", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        distill(REPORTS, training, work_folder=tmp_path, **options)
    assert distill(REPORTS, training, work_folder=tmp_path, **options).predict(held_out) == expected
    assert parts[3:] == [parts[2]]


@pytest.mark.usefixtures("torch")
def test_a_neural_teacher_is_trained_once(training, held_out, tmp_path, monkeypatch):
    teacher = BiLSTMTagger(hidden_size=8, epochs=1)
    expected = trained(teacher, training, tmp_path).predict(held_out)
    monkeypatch.setattr(BiLSTMTagger, "fit", lambda *_: pytest.fail("it was trained again"))
    assert trained(teacher, training, tmp_path).predict(held_out) == expected


@pytest.mark.parametrize(
    ("reports", "change", "cause"),
    [
        ([], {}, "no usable sentence"),
        (REPORTS, {"exclude": REPORTS}, "no usable sentence"),
        (REPORTS, {"sentences": 0}, "1 or more"),
        (REPORTS, {"teacher": CRFTagger()}, "give a labelled corpus"),
    ],
)
def test_what_is_missing_is_named(options, reports, change, cause):
    with pytest.raises(InputError, match=cause):
        distill(reports, **options | change)


@pytest.mark.parametrize("teacher", ["crf", "teacher.model"])
def test_the_command_writes_a_crf(teacher, crf, training, held_out, command):
    crf.save("teacher.model")
    write_documents(map(Document, REPORTS), "reports.jsonl")
    write_documents(training, "train.jsonl")
    write_documents([Document(REPORTS[0])], "test.jsonl")
    data = "reports.jsonl", "--corpus", "train.jsonl", "--exclude", "test.jsonl"
    command("distill", *data, "--teacher", teacher, "--work", "work", "-o", "student.model")
    assert CRFTagger.load("student.model").score(held_out) > 0.95
    assert set(REPORTS) - set(labelled_in("work")) == {REPORTS[0]}


def test_the_command_gives_a_learner_its_back_end_and_renames_labels(training, command):
    write_documents(map(Document, REPORTS), "reports.jsonl")
    write_documents(training, "train.jsonl")
    arguments = "distill", "reports.jsonl", "--corpus", "train.jsonl", "-o", "student.model"
    assert "nonesuch" in command(*arguments, "--teacher", "crf", "--backend", "nonesuch", status=1)
    assert "--set" in command(*arguments, "--teacher", "faers", "--set", "c2=1", status=1)
    command(*arguments, "--teacher", "crf", "--map", "AE=ADR")
    assert "ADR" in CRFTagger.load("student.model").labels_


def test_the_student_keeps_the_meaning_of_the_teachers_labels():
    corpus = [Document(text, [Entity(9, text.index(" and"), "Arznei")]) for text in REPORTS]
    teacher = CRFTagger(features="lexical", label_scheme={"Arznei": "drug"})
    student = distill(REPORTS, corpus, teacher=teacher, student=CRFTagger(features="lexical"))
    assert student.pipeline().saved.scheme.meaning("Arznei") == "drug"


def test_a_name_in_one_report_stays_out_of_the_student(options, training):
    private = "Mrs Quillfeather took heparin. Then Mrs Quillfeather had hives."
    corpus = [*training, Document(private, [Entity(22, 29, "Medication")])]
    scorer = distill([*REPORTS, private], corpus, **options).model_.scorer
    assert "quillfeather" not in str(scorer.to_bundle().settings).lower()
