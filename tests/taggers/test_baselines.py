import re
import sys
from dataclasses import replace

import pytest

from aetagger import DictionaryTagger, MetaMapTagger
from aetagger.analysis.backends.loading import load_backend
from aetagger.document import Document, Entity
from aetagger.errors import InputError, MissingDependencyError, ModelError
from aetagger.models.base import LoadOptions

BOTH = pytest.mark.parametrize("kind", [DictionaryTagger, MetaMapTagger])


def marked(line):
    """Read an invented sentence with its entities as [text|label]."""
    text, entities = "", []
    for before, mention, label in re.findall(r"([^\[]*)(?:\[(.*?)\|(.*?)\])?", line):
        text += before + mention
        entities += [Entity(len(text) - len(mention), len(text), label)] if mention else []
    return Document(text, entities)


def found(tagger, text):
    return [(entity.text, entity.label) for entity in tagger.tag(text).entities]


FAERS = [marked("[Hepatitis|AE] and [nausea|AE] after [isoniazid|Medication].")]


@BOTH
def test_the_papers_types_are_the_default_and_leave_out_symptoms(kind):
    tagger = kind().fit(FAERS)
    assert tagger.types_ == {"T200": "Medication", "T047": "AE"}
    assert found(tagger, "Nausea and pancreatitis after Lasix.") == [
        ("pancreatitis", "AE"),
        ("Lasix", "Medication"),
    ]


@BOTH
def test_the_types_are_an_option(kind):
    tagger = kind(types={"T184": "Symptom"}).fit(FAERS)
    assert found(tagger, "Headache and pancreatitis.") == [("Headache", "Symptom")]


@BOTH
def test_other_labels_are_learned(kind):
    corpus = [
        marked("An [EMG|test] of the arm for [numbness|nerve], then [vomiting|other]."),
        marked("The leg had [tingling|nerve]."),
    ]
    tagger = kind().fit(corpus)
    assert "T029" not in tagger.types_
    assert found(tagger, "An EEG for dizziness, with nausea. The hand is well.") == [
        ("EEG", "test"),
        ("dizziness", "nerve"),
        ("nausea", "other"),
    ]


def test_only_metamap_finds_variants():
    text = "She developed inflammations of the pancreas."
    whole = ("inflammations of the pancreas", "AE")
    assert found(MetaMapTagger().fit(FAERS), text) == [whole]
    assert whole not in found(DictionaryTagger().fit(FAERS), text)


def test_metamap_scores_a_whole_phrase_above_a_part_and_a_head_above_a_modifier():
    tagger = MetaMapTagger().fit(FAERS)
    whole, head, modifier = (
        tagger.tag(f"She had {phrase}.").entities[0].score
        for phrase in ("asthma", "terrible asthma", "asthma worries")
    )
    assert whole == 1
    assert head == pytest.approx((1 + 1 + 2 * 2.5 / 3 + 2 * 2.25 / 3) / 6, abs=1e-4)
    assert modifier == pytest.approx(head - 1 / 6, abs=1e-3)


@BOTH
def test_saving_keeps_the_result_and_checks_the_terminology(kind, tmp_path):
    tagger = kind(types="learned").fit(FAERS)
    tagger.save(tmp_path / "m.model")
    texts = ["", "of", "Cough after aspirin."]
    assert kind.load(tmp_path / "m.model").predict(texts) == tagger.predict(texts)
    bundle = tagger.model_.to_bundle()
    changed = replace(bundle, settings=bundle.settings | {"identity": ["another"]})
    with pytest.raises(ModelError, match="not the one"):
        tagger.model_.from_bundle(changed, LoadOptions())


@pytest.mark.parametrize("types", ["paper", {"Disease": "AE"}, {"T047": 1}, ["T047"]])
def test_bad_types_are_refused(types):
    with pytest.raises(InputError, match="types must be"):
        DictionaryTagger(types=types).fit(FAERS)


@pytest.mark.parametrize("name", ["", "umls", "umls:", "metamap:x", "linker:x", "umls:a,umls:b"])
def test_an_unknown_back_end_is_refused(name):
    with pytest.raises(InputError, match="no back end"):
        load_backend(name)


@pytest.mark.parametrize(
    ("tool", "module"), [("umls", "quickumls"), ("scispacy", "scispacy.abbreviation")]
)
def test_a_missing_extra_names_its_command(tool, module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(MissingDependencyError, match=rf"pip install 'aetagger\[{tool}\]'"):
        load_backend(f"{tool}:anywhere")
