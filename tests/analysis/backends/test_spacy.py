import pytest

from aetagger import CRFTagger, MetaMapTagger
from aetagger.analysis.backends import external
from aetagger.analysis.backends.loading import load_backend
from aetagger.errors import InputError, MissingDependencyError, ModelError
from aetagger.text.batch import Batch

DEFINED = "She developed tardive dyskinesia (TDK). The TDK persisted."


@pytest.fixture(scope="module")
def scispacy(pipeline):
    pytest.importorskip("scispacy")
    return f"scispacy:{pipeline}"


def test_tags_and_phrases_are_laid_over_our_tokens(pipeline):
    backend = load_backend(f"spacy:{pipeline}")
    batch = Batch(["", "  She developed a severe rash after aspirin81mg.", "\ud800"])
    assert backend.pos_tags(batch).values()[:6] == ["PRP", "VBD", "DT", "JJ", "NN", "IN"]
    phrases = backend.phrase_classes(batch).values()
    assert phrases[:8] == ["B-NP", "B-VP", "B-NP", "I-NP", "I-NP", "B-PP", "B-NP", "I-NP"]
    assert len(phrases) == len(batch)
    assert backend.pos_tags(Batch([""])).values() == []


def test_a_long_text_is_parsed_in_pieces(pipeline, monkeypatch):
    monkeypatch.setattr(external, "_PIECE_TOKENS", 12)
    tags = load_backend(f"spacy:{pipeline}").pos_tags(Batch(["She developed a rash. " * 7]))
    assert tags.values() == ["PRP", "VBD", "DT", "NN", "."] * 7


def test_an_abbreviation_takes_the_concept_of_its_long_form(scispacy):
    batch = Batch([DEFINED, "The TDK persisted."])
    ids = load_backend(scispacy).concept_ids(batch).values()
    of_short = [code for word, code in zip(batch.words.values(), ids, strict=True) if word == "TDK"]
    assert ids[2]
    assert of_short == [ids[2], ids[2], ""]


def test_the_linker_gives_concepts_and_types(scispacy, linker):
    backend, batch = load_backend(f"{scispacy},linker:{linker}"), Batch([DEFINED, "", "It is."])
    ids, types = backend.concept_ids(batch).values(), backend.concept_types(batch).values()
    assert ids[2:4] == ["C9000001"] * 2
    assert types[2:4] == ["B-T047", "I-T047"]
    assert ids[batch.words.values().index("persisted") - 1] == "C9000001"


def test_quickumls_combines_with_a_pipeline(scispacy, index):
    ids = load_backend(f"umls:{index},{scispacy}").concept_ids(Batch([DEFINED])).values()
    assert ids.count("C9000001") == 4


@pytest.mark.parametrize("kind", [CRFTagger, MetaMapTagger])
def test_a_model_records_its_pipeline(kind, scispacy, linker, corpus, tmp_path):
    tagger = kind(backend=f"{scispacy},linker:{linker}").fit(corpus)
    tagger.save(tmp_path / "m.model")
    tagged = kind.load(tmp_path / "m.model", backend=tagger.backend).predict(corpus)
    assert tagged == tagger.predict(corpus)
    assert "Medication" in {entity.label for entity in tagged[0].entities}
    with pytest.raises(ModelError, match="not the one that it was trained with"):
        kind.load(tmp_path / "m.model", backend="embedded")


def test_what_is_missing_is_named(pipeline, tmp_path):
    with pytest.raises(MissingDependencyError, match="python -m spacy download en_core_web_none"):
        load_backend("spacy:en_core_web_none")
    with pytest.raises(MissingDependencyError, match="neither installed nor a folder"):
        load_backend("spacy:pytest")  # a package, but no pipeline: it must not be imported as one
    pytest.importorskip("spacy").blank("en").to_disk(tmp_path / "blank")
    with pytest.raises(InputError, match="needs a tagger and a parser"):
        load_backend(f"spacy:{tmp_path / 'blank'}")


def test_a_missing_linker_is_named(scispacy, tmp_path):
    with pytest.raises(MissingDependencyError, match="knowledge base and its index"):
        load_backend(f"{scispacy},linker:{tmp_path}")
