"""What every tagger promises."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from copy import copy, deepcopy
from itertools import pairwise

import joblib
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, PredefinedSplit

import aetagger
from aetagger import CRFTagger, Document, Entity, InputError, SVMTagger, score_documents
from aetagger.document import MAX_NARRATIVE_LENGTH

PARAMETERS = {
    "CRFTagger": {},
    "SVMTagger": {},
    "NBTagger": {},
    "ClassifierTagger": {},
    "DictionaryTagger": {"types": "learned"},
    "MetaMapTagger": {"types": "learned"},
    "EnsembleTagger": {"members": [CRFTagger(), SVMTagger()], "method": "average"},
    "BiLSTMTagger": {"hidden_size": 16, "epochs": 15, "learning_rate": 0.02},
    "TransformerTagger": {"epochs": 15, "learning_rate": 0.01},
}
ODD = ["", " ", "\n", "\ud800", "\0", "N/A", "😷 İlaç 发烧", "7" * 5000, "(" * 1200, "rash " * 1200]


@pytest.fixture(scope="module", params=PARAMETERS)
def unfitted(request):
    tagger = getattr(aetagger, request.param)(**PARAMETERS[request.param])
    if request.param == "BiLSTMTagger":
        request.getfixturevalue("torch")
    if request.param == "TransformerTagger":
        tagger.encoder = request.getfixturevalue("encoder")
    return tagger


@pytest.fixture(scope="module")
def tagger(unfitted, training):
    return clone(unfitted).fit(training)


@pytest.fixture
def serial(tagger, held_out, monkeypatch):
    """The answers of one process, in batches small enough to share out."""
    monkeypatch.setattr("aetagger.pipeline._BATCH_REPORTS", 4)
    return tagger.predict(held_out)


@pytest.fixture(scope="module")
def dask():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_every_public_tagger_is_under_contract():
    assert set(PARAMETERS) == {name for name in aetagger.__all__ if name.endswith("Tagger")}


def test_it_learns_and_scores_by_entity_f1(tagger, held_out):
    assert tagger.labels_ == ("AE", "Medication")
    assert tagger.score(held_out) == score_documents(held_out, tagger.predict(held_out)).f1 > 0.7


def test_texts_with_entities_train_like_documents(tagger, training, held_out):
    texts, entities = [one.text for one in training], [one.entities for one in training]
    assert clone(tagger).fit(texts, entities).predict(held_out) == tagger.predict(held_out)


def test_predict_keeps_each_report_and_changes_none(tagger, held_out):
    report = Document(held_out[0].text, held_out[0].entities, "0001", {"follow_up": 2}, "group")
    before = deepcopy(report)
    (tagged,) = tagger.predict(iter([report]))
    assert report == before
    assert (tagged.id, tagged.meta, tagged.group) == ("0001", {"follow_up": 2}, "group")
    assert tagged == tagger.tag(report)
    assert tagged.entities == tagger.tag(report.text).entities != []


def test_odd_reports_keep_their_rows_and_disturb_no_other(tagger, held_out):
    *tagged, missing, last = tagger.predict([*ODD, None, held_out[0].text])
    assert [one.text for one in tagged] == ODD
    assert (missing.text, missing.entities) == ("", [])
    assert [one.text for one in last.entities] == [
        one.text for one in tagger.tag(held_out[0]).entities
    ]
    for one in [*tagged, last]:
        assert all(e.text == one.text[e.start : e.end] and 0 <= e.score <= 1 for e in one.entities)
        assert all(a.end <= b.start for a, b in pairwise(one.entities))
    assert tagger.predict([]) == []
    assert tagger.tag("").entities == []


def test_a_minimum_score_filters(tagger, held_out):
    scores = sorted(entity.score for one in tagger.predict(held_out) for entity in one.entities)
    least = max(scores[len(scores) // 2] - 0.00005, 0)  # scores are rounded to four places
    kept = copy(tagger).set_params(min_score=least).predict(held_out)
    assert sorted(e.score for one in kept for e in one.entities) == [s for s in scores if s > least]


@pytest.mark.parametrize(
    ("reports", "cause"),
    [
        ("Rash.", "not a single one"),
        ({"R-1": "Rash."}, "not a table or a dict"),
        (["Rash.", b"Rash."], "report 2 is a bytes"),
        ([Document(None, id=7)], "'7': the text is of type NoneType"),
        (["x" * (MAX_NARRATIVE_LENGTH + 1)], "the limit"),
    ],
)
def test_bad_reports_are_named(tagger, reports, cause):
    with pytest.raises(InputError, match=cause):
        tagger.predict(reports)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([[]], "no documents"),
        ([["Rash.", "Fever."]], "none of the 2 documents has an entity"),
        ([[Document("Rash", [Entity(0, 9, "AE")], "R-7")]], "'R-7': the span 0-9 ends past"),
        ([["Rash", "Fever"], [[], [Entity(2, 2, "AE")]]], "document 2: the span 2-2 is empty"),
        ([["Rash", "Fever"], [[]]], "2 texts but 1 lists"),
        ([["Rash"], [["B-AE"]]], "a list of Entity"),
        ([["Rash"], [[Entity(0, 4, "")]]], "an empty label"),
        ([["Rash"], [[Entity(0, 4, "O")]]], "none of the 1 documents has an entity"),
    ],
)
def test_bad_training_data_is_named(unfitted, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        clone(unfitted).fit(*arguments)


def test_a_clone_has_the_parameters_and_no_model(tagger, tmp_path):
    fresh = clone(tagger)
    assert repr(fresh) == repr(tagger)
    with pytest.raises(NotFittedError):
        fresh.predict(["Rash."])
    with pytest.raises(NotFittedError):
        fresh.save(tmp_path / "m.model")
    assert list(tmp_path.iterdir()) == []


def test_a_pickle_gives_the_same_answers(tagger, held_out, serial):
    assert pickle.loads(pickle.dumps(tagger)).predict(held_out) == serial


def test_a_saved_model_gives_the_same_answers(tagger, held_out, serial, tmp_path):
    tagger.save(tmp_path / "m.model")
    for loaded in type(tagger).load(tmp_path / "m.model"), CRFTagger.load(tmp_path / "m.model"):
        assert type(loaded) is type(tagger)
        assert loaded.predict(held_out) == serial


def test_grid_search_scores_it_as_a_caller_would(tagger, training, held_out):
    split = PredefinedSplit([-1] * len(training) + [0] * len(held_out))
    search = GridSearchCV(tagger, {"min_score": [0.5]}, cv=split, refit=False, error_score="raise")
    expected = copy(tagger).set_params(min_score=0.5).score(held_out)
    assert search.fit(training + held_out).best_score_ == expected


def test_threads_give_the_serial_answers(tagger, held_out):
    cold = pickle.loads(pickle.dumps(tagger))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cold.tag, held_out)) == list(map(tagger.tag, held_out))


def test_workers_give_the_serial_answers(tagger, held_out, serial):
    for jobs in 2, 3:  # threads, then processes
        assert copy(tagger).set_params(n_jobs=jobs).predict(held_out) == serial


def test_a_dask_cluster_gives_the_serial_answers(tagger, held_out, serial, dask):
    def executed():
        return sum(dask.run(lambda dask_worker: dask_worker.state.executed_count).values())

    before = executed()
    with joblib.parallel_config("dask", client=dask):
        assert copy(tagger).set_params(n_jobs=2).predict(held_out) == serial
    assert executed() > before
