import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from aetagger import CRFTagger, DictionaryTagger, MetaMapTagger
from aetagger.analysis.backends.loading import load_backend
from aetagger.errors import MissingDependencyError, ModelError
from aetagger.text.batch import Batch

TEXT = "😷 Tardive dyskinesia began after zorvalimab."


def found(index, *texts):
    batch = Batch(texts)
    terms = load_backend(f"umls:{index}").terms(batch)
    return [(batch.text[batch.starts[t.first] : batch.ends[t.stop - 1]], t.id) for t in terms]


def test_the_longest_match_is_sliced_from_its_own_text(index):
    assert found(index, "", "İ had CHEST PAIN.", "\ud800\0 Then pain.") == [
        ("CHEST PAIN", "C9000004"),
        ("pain", "C9000005"),
    ]


def test_columns_hold_types_and_concepts(index):
    backend, batch = load_backend(f"umls:{index}"), Batch(["No chest pain"])
    assert backend.concept_types(batch).values() == ["", "B-T184", "I-T184"]
    assert backend.concept_ids(batch).values() == ["", "C9000004", "C9000004"]


def test_a_misspelling_matches_but_a_sibling_does_not(index):
    assert found(index, "She had interstitial pneumonitiss.")[0][1] == "C9000006"
    assert found(index, "She had chronic active viral hepatitis B")[0][1] == "C9000002"
    assert found(index, "She had chronic active viral hepatitis C") == []


@pytest.mark.parametrize("kind", [CRFTagger, DictionaryTagger, MetaMapTagger])
def test_a_model_records_its_index(kind, index, corpus, tmp_path):
    kind(backend=f"umls:{index}").fit(corpus).save(tmp_path / "m.model")
    tagger = pickle.loads(pickle.dumps(kind.load(tmp_path / "m.model", backend=f"umls:{index}")))
    assert tagger.backend == f"umls:{index}"
    with ThreadPoolExecutor(2) as pool:
        for document in pool.map(tagger.tag, [TEXT] * 4):
            labels = {entity.text: entity.label for entity in document.entities}
            assert labels["zorvalimab"] == "Medication"
            assert "AE" in labels.values()


@pytest.mark.parametrize("kind", [CRFTagger, DictionaryTagger])
def test_a_moved_index_is_accepted_and_another_refused(kind, index, other_index, corpus, tmp_path):
    tagger = kind(backend=f"umls:{index}").fit(corpus)
    tagger.save(tmp_path / "m.model")
    moved = shutil.copytree(index, tmp_path / "moved")
    assert kind.load(tmp_path / "m.model", backend=f"umls:{moved}").tag(TEXT) == tagger.tag(TEXT)
    with pytest.raises(ModelError, match="not the one that it was trained with"):
        kind.load(tmp_path / "m.model", backend=f"umls:{other_index}")


def test_workers_reopen_the_index(index, corpus, monkeypatch):
    import nltk

    monkeypatch.setenv("NLTK_DATA", nltk.data.path[0])  # the fixture's stop words
    monkeypatch.setattr("aetagger.pipeline._BATCH_REPORTS", 3)
    tagger = DictionaryTagger(backend=f"umls:{index}", steps=()).fit(corpus)
    serial = tagger.predict(corpus)
    for jobs in 2, 3:  # threads, then processes
        assert tagger.set_params(n_jobs=jobs).predict(corpus) == serial


@pytest.fixture(scope="module")
def other_index(build_index):
    return build_index({"C9000009": ("T047", ["quarbitis"])})


def test_a_missing_index_names_the_command(index, tmp_path):
    with pytest.raises(MissingDependencyError, match=r"python -m quickumls\.install"):
        load_backend(f"umls:{tmp_path}")


def test_missing_stop_words_are_not_downloaded(index, tmp_path, monkeypatch):
    import nltk

    class Absent:
        def words(self):
            raise LookupError

    monkeypatch.setattr(nltk.corpus, "stopwords", Absent())
    monkeypatch.setattr(nltk, "download", lambda *_: pytest.fail("it tried to download"))
    with pytest.raises(MissingDependencyError, match=r"nltk\.downloader stopwords"):
        load_backend(f"umls:{shutil.copytree(index, tmp_path / 'copy')}")
