"""Continuing from a model. All the texts here are invented."""

import numpy as np
import pytest
from sklearn.base import clone

from aetagger import (
    CRFTagger,
    DictionaryTagger,
    Document,
    FeatureGroup,
    InputError,
    NBTagger,
    SVMTagger,
    write_documents,
)
from aetagger.text.batch import Batch

DRUG_REPORT = "She took lisinopril 20 mg orally."


@pytest.fixture(scope="module")
def own(marked):
    """A corpus that keeps severity inside an event, labels devices, and labels no drug."""
    return [
        marked(f"After {drug}, the [{device}:Device] failed and he had [{severity} {event}:AE].")
        for drug, device, severity, event in zip(
            ["aspirin", "warfarin", "insulin", "codeine"] * 3,
            ["pump", "pen", "inhaler"] * 4,
            ["severe", "mild"] * 6,
            ["nausea", "rash", "headache", "fever", "cough", "vertigo"] * 2,
            strict=True,
        )
    ]


@pytest.fixture(scope="module")
def adapted(own):
    return CRFTagger(base="faers").fit(own)


def found(tagger, text):
    return [f"{one.text}:{one.label}" for one in tagger.tag(text).entities]


def test_it_learns_the_new_spans_and_labels_and_keeps_the_others(adapted):
    assert adapted.labels_ == tuple(sorted({*CRFTagger.load("faers").labels_, "Device"}))
    assert found(adapted, "After ibuprofen, the syringe failed and he had severe itching.") == [
        "ibuprofen:Medication",
        "syringe:Device",
        "severe itching:AE",
    ]
    assert found(adapted, DRUG_REPORT) == ["lisinopril:Medication", "20 mg:Dosage", "orally:Route"]


def test_the_choice_between_a_kept_label_and_none_is_unchanged(adapted):
    def margins(tagger):
        emissions = tagger.model_.scorer(Batch([DRUG_REPORT]))
        return emissions[:, 2 * tagger.labels_.index("Route") + 1] - emissions[:, 0]

    np.testing.assert_allclose(margins(adapted), margins(CRFTagger.load("faers")), atol=1e-4)


def test_the_result_is_one_file_with_the_groups_and_stored_words_of_its_base(adapted, tmp_path):
    adapted.save(tmp_path / "m.model")
    loaded, base = CRFTagger.load(tmp_path / "m.model"), CRFTagger.load("faers")
    assert loaded.tag(DRUG_REPORT) == adapted.tag(DRUG_REPORT)
    assert (loaded.features, loaded.base) == (base.features, "faers")
    stored = [len(one.model_.scorer.precomputed_words) for one in (loaded, base)]
    assert stored[0] > 0.98 * stored[1]


def test_a_new_label_does_not_take_the_mentions_of_a_kept_one(marked):
    names = "Fluzone", "Gardasil", "Pneumovax", "Shingrix", "MMR", "Varivax"
    tagger = CRFTagger(base="faers").fit([marked(f"She had [{name}:Vaccine].") for name in names])
    assert found(tagger, "She had Fluzone.") == ["Fluzone:Vaccine"]
    assert found(tagger, DRUG_REPORT)[0] == "lisinopril:Medication"


def test_one_corrected_report_removes_its_error(marked):
    base = CRFTagger.load("faers")
    checked = marked("She took [lisinopril:Medication] 20 mg [orally:Route].")
    checked.annotated_labels = list(base.labels_)
    assert found(CRFTagger(base=base).fit([checked]), DRUG_REPORT) == [
        "lisinopril:Medication",
        "orally:Route",
    ]


@pytest.mark.parametrize("kind", [CRFTagger, SVMTagger, NBTagger])
def test_any_linear_model_is_a_base_even_in_a_clone(kind, training, held_out, own):
    tagger = clone(CRFTagger(base=kind().fit(training))).fit(own)
    assert found(tagger, own[0])[-2:] == ["pump:Device", "severe nausea:AE"]
    drugs = [Document(one.text, one.entities, annotated_labels=["Medication"]) for one in held_out]
    assert tagger.score(drugs) > 0.8


def test_custom_groups_open_the_base_or_are_added(training, own, tmp_path):
    capitals = FeatureGroup.of_words("capitals", str.upper)
    devices = FeatureGroup.of_phrases("devices", ["pump", "pen", "inhaler", "blue gizmo"])
    CRFTagger(features=["lexical", capitals]).fit(training).save(tmp_path / "base.model")
    tagger = CRFTagger(base=tmp_path / "base.model", features=["all", capitals, devices, "affix"])
    tagger.fit(own).save(tmp_path / "m.model")
    loaded = CRFTagger.load(tmp_path / "m.model", groups=[capitals, devices])
    assert loaded.features == ["lexical", capitals, devices, "affix"]
    assert loaded.predict(own) == tagger.predict(own)


def test_refitting_a_loaded_model_says_how_to_adapt(own, caplog):
    CRFTagger().fit(own).fit(own)
    assert "starts from" not in caplog.text
    assert "Medication" not in CRFTagger.load("faers").fit(own).labels_
    assert "starts from nothing" in caplog.text
    assert "CRFTagger(base=" in caplog.text


def test_a_second_name_for_a_kept_label_is_pointed_out(marked, caplog):
    CRFTagger(base="faers").fit([marked("He had a [rash:ADR].")])
    assert "--map ADR=AE" in caplog.text


def test_what_cannot_be_adapted_is_named(training, own):
    for parameters, cause in [
        ({"base": DictionaryTagger().fit(training)}, "only a linear model"),
        ({"base": "faers", "solver": "crfsuite"}, "CRFsuite cannot continue"),
        ({"base": 5}, "base must be"),
    ]:
        with pytest.raises(InputError, match=cause):
            CRFTagger(**parameters).fit(own)


def test_the_command_adapts_with_mapped_labels_and_spares_its_base(own, command):
    write_documents(own, "own.jsonl")
    options = "--map", "Device=Gerät", "--label", "Gerät=drug"
    assert "Adapted faers to 12" in command(
        "train", "own.jsonl", "--from", "faers", "-o", "a.model", *options
    )
    again = "train", "own.jsonl", "--map", "Device=Gerät", "--from", "a.model", "-o"
    assert "no known meaning" not in command(*again, "b.model")
    assert CRFTagger.load("b.model").label_scheme == {"Gerät": "drug"}
    assert "also an input" in command(*again, "a.model", status=1)
    assert "leave out --learner" in command(*again, "c.model", "--learner", "svm", status=1)
