"""A model file must not choose what is opened. A stand-in plays the outside back end."""

import pickle
from dataclasses import replace

import pytest
from click.testing import CliRunner

from aetagger import CRFTagger, DictionaryTagger, EnsembleTagger, MetaMapTagger, ModelError
from aetagger.analysis.backends import loading as backends
from aetagger.cli.main import main

OUTSIDE = "umls:their-index"
TAGGERS = {
    "crf": CRFTagger(features=["lexical", "semantic"], backend=OUTSIDE),
    "dictionary": DictionaryTagger(backend=OUTSIDE),
    "metamap": MetaMapTagger(backend=OUTSIDE),
    "ensemble": EnsembleTagger(
        members=[CRFTagger(features="semantic", backend=name) for name in (OUTSIDE, "embedded")],
        method="average",
    ),
}


@pytest.fixture
def opened(monkeypatch):
    """The places of the outside back ends that were opened."""
    places = []

    def stand_in(parts):
        places.append(dict(parts)["umls"])
        embedded = backends.load_backend()
        return replace(embedded, name=f"umls:{places[-1]}", concept_identity=lambda: "outside")

    monkeypatch.setattr(backends, "_open", stand_in)
    return places


@pytest.fixture(params=TAGGERS)
def tagger(request, opened, corpus, tmp_path):
    tagger = TAGGERS[request.param].set_params(steps=()).fit(corpus)
    tagger.save(tmp_path / "m.model")
    opened.clear()
    return tagger


def test_the_recorded_path_is_named_and_not_opened(tagger, opened, tmp_path):
    with pytest.raises(ModelError, match=r"trained with the back end 'umls:their-index'.*backend="):
        type(tagger).load(tmp_path / "m.model")
    result = CliRunner().invoke(main, ["tag", "-", "-m", str(tmp_path / "m.model")], "Rash.")
    assert result.exit_code == 1
    assert "--backend" in result.output
    assert opened == []


def test_only_the_callers_back_end_is_opened(tagger, opened, corpus, tmp_path):
    loaded = type(tagger).load(tmp_path / "m.model", backend="umls:my-index", steps=())
    assert loaded.predict(corpus) == tagger.predict(corpus)
    assert pickle.loads(pickle.dumps(loaded)).predict(corpus) == tagger.predict(corpus)
    assert set(opened) == {"my-index"}


def test_a_pickle_needs_no_name(tagger, corpus):
    assert pickle.loads(pickle.dumps(tagger)).predict(corpus) == tagger.predict(corpus)


def test_an_embedded_model_says_that_it_ignores_a_back_end(opened, corpus, tmp_path, caplog):
    DictionaryTagger().fit(corpus).save(tmp_path / "m.model")
    assert DictionaryTagger.load(tmp_path / "m.model", backend=OUTSIDE).backend == "embedded"
    assert "ignores umls:their-index" in caplog.text
    assert opened == []
