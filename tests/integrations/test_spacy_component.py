import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aetagger import Concept, Document, Entity, Fact, InputError, ModelError, Term

spacy = pytest.importorskip("spacy")

from spacy.tokens import Doc, DocBin, Span  # noqa: E402

from aetagger.integrations.spacy_component import add_extensions  # noqa: E402
from aetagger.integrations.spacy_tokens import split_at  # noqa: E402

TEXT = "😷 Took aspirin81mg today.\r\nTwo days later he developed nausea, but no fever."


@pytest.fixture
def nlp(model_file):
    nlp = spacy.blank("en")
    nlp.add_pipe("aetagger", config={"model": str(model_file)})
    return nlp


def described(spans):
    return [
        (one.start_char, one.end_char, one.label_, one._.score, one._.assertion, one._.concept)
        for one in spans
    ]


def test_spans_are_exactly_the_taggers_entities(nlp, example_tagger):
    doc = nlp(TEXT)
    assert doc.text == TEXT
    assert [span.text for span in doc.ents] == ["aspirin", "81mg", "nausea", "fever"]
    assert described(doc.spans["aetagger"]) == described(doc.ents)
    assert [row[:5] for row in described(doc.ents)] == [
        (one.start, one.end, one.label, one.score, one.assertion)
        for one in example_tagger.tag(TEXT).entities
    ]


def test_pipe_keeps_order_and_context(nlp):
    texts = [TEXT, "", " ", "He developed rash."] * 2
    results = list(nlp.pipe(zip(texts, range(8), strict=True), as_tuples=True, batch_size=3))
    assert [number for _, number in results] == list(range(8))
    assert [described(doc.ents) for doc, _ in results] == [described(nlp(t).ents) for t in texts]


def test_other_components_entities_are_kept_or_set_aside(nlp):
    ruler = nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns([{"label": "X", "pattern": words} for words in ("today", "no fever")])
    doc = nlp(TEXT)
    assert [span.text for span in doc.ents] == ["aspirin", "81mg", "today", "nausea", "fever"]
    assert [span.text for span in doc.spans["aetagger_displaced"]] == ["no fever"]


def test_ents_can_be_left_alone(model_file):
    nlp = spacy.blank("en")
    nlp.add_pipe("aetagger", "safety", config={"model": str(model_file), "set_ents": False})
    doc = nlp(TEXT)
    assert (len(doc.spans["safety"]), doc.ents) == (4, ())


def test_a_lexicon_and_a_coder_are_opened_from_the_config(model_file, user_files):
    nlp = spacy.blank("en")
    nlp.add_pipe("aetagger", config={"model": str(model_file), **user_files})
    doc = nlp("The pump failed and she developed nausea.")
    assert ("pump", "Device") in [(span.text, span.label_) for span in doc.ents]
    assert [term["name"] for term in doc._.terms] == ["Stomach trouble"]


def test_a_saved_pipeline_holds_its_model(nlp, model_file, tmp_path):
    expected = described(nlp(TEXT).ents)
    nlp.to_disk(tmp_path / "saved")
    model_file.unlink()
    blank = type(nlp).from_config(nlp.config)
    with pytest.raises(ModelError, match="no model file"):
        blank(TEXT)
    for copy in (
        spacy.load(tmp_path / "saved"),
        blank.from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    ):
        assert described(copy(TEXT).ents) == expected


def test_docs_survive_serialisation(nlp):
    doc = nlp(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (unpacked,) = DocBin().from_bytes(stored).get_docs(spacy.Vocab())
    for copy in (unpacked, Doc(spacy.Vocab()).from_bytes(doc.to_bytes())):
        assert described(copy.ents) == described(copy.spans["aetagger"]) == described(doc.ents)


def test_a_concept_is_stored_as_plain_data(nlp):
    entity = Entity(0, 4, "AE", concept=Concept("X1", "Rash", "Invented", "1"), onset_days=2)
    coded = SimpleNamespace(stream=lambda texts: [Document(text, [entity]) for text in texts])
    nlp.get_pipe("aetagger").pipeline = coded
    (span,) = Doc(spacy.Vocab()).from_bytes(nlp("Rash.").to_bytes()).ents
    assert Concept(**span._.concept) == entity.concept
    assert span._.onset_days == 2


def test_roles_facts_and_terms_are_stored_as_plain_data(nlp):
    text = "Stopped aspirin81mg."
    report = Document(
        text,
        [Entity(8, 15, "Medication", role="suspect")],
        facts=[Fact("action", "withdrawn", 0, 7, "Stopped", 0.9, entity=0)],
        terms=[Term("Invented term", 0.8, 0, 7, "Stopped")],
    )
    nlp.get_pipe("aetagger").pipeline = SimpleNamespace(stream=lambda texts: [report])
    doc = Doc(spacy.Vocab()).from_bytes(nlp(text).to_bytes())
    assert [Fact(**fact) for fact in doc._.facts] == report.facts
    assert [Term(**term) for term in doc._.terms] == report.terms
    drug = doc.spans["aetagger"][doc._.facts[0]["entity"]]
    assert (drug.text, drug._.role) == ("aspirin", "suspect")


def test_a_computed_extension_of_the_same_name_is_refused():
    Span.set_extension("cue", getter=len, force=True)
    try:
        with pytest.raises(InputError, match="cue"):
            add_extensions()
    finally:
        Span.remove_extension("cue")


def test_splitting_keeps_what_earlier_components_found():
    doc = Doc(
        spacy.blank("en").vocab,
        ["Aspirin81mg", "helped", "Rash", "followed"],
        tags=["NN", "VBD", "NNP", "VBN"],
        lemmas=["aspirin81mg", "help", "rash", "follow"],
        heads=[1, 1, 3, 3],
        deps=["nsubj", "ROOT", "nsubj", "ROOT"],
        ents=["B-X", "O", "B-Y", "O"],
    )
    doc.spans["other"] = [Span(doc, 2, 4, "Z")]
    doc.cats, doc.user_data, doc.tensor = {"serious": 1.0}, {"id": 7}, np.eye(4, dtype="float32")
    finer = split_at(doc, [7])
    assert [(token.lemma_, token.tag_, token.head.i, token.dep_) for token in finer] == [
        ("aspirin", "NN", 2, "nsubj"),
        ("81mg", "NN", 0, "dep"),
        ("help", "VBD", 2, "ROOT"),
        ("rash", "NNP", 4, "nsubj"),
        ("follow", "VBN", 4, "ROOT"),
    ]
    assert [span.text for span in finer.sents] == ["Aspirin81mg helped", "Rash followed"]
    assert [span.text for span in finer.ents] == ["Aspirin81mg", "Rash"]
    assert [span.text for span in finer.spans["other"]] == ["Rash followed"]
    assert (finer.cats, finer.user_data, len(finer.tensor)) == ({"serious": 1.0}, {"id": 7}, 5)


@pytest.fixture(scope="module")
def sentencizer():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    return nlp


@given(text=st.text("aB1 .\n😷", min_size=1), data=st.data())
def test_splitting_keeps_the_text_and_its_sentences(sentencizer, text, data):
    doc = sentencizer(text)
    places = st.sets(st.integers(0, len(text) - 1))
    inside = [place for place in data.draw(places) if text[place] != " "]
    finer = split_at(doc, [edge for place in inside for edge in (place, place + 1)])
    assert finer.text == text
    assert [finer.char_span(place, place + 1).text for place in inside] == [text[p] for p in inside]
    assert [span.text for span in finer.sents] == [span.text for span in doc.sents]
