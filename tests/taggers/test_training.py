import numpy as np
import pytest
from sklearn import config_context
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from aetagger import CRFTagger, Document, Entity, InputError, NBTagger, SVMTagger, read_corpus
from aetagger.features.catalogue import BUILT_IN


@pytest.mark.parametrize("kind", [CRFTagger, SVMTagger, NBTagger])
def test_a_label_that_was_not_looked_for_is_not_taught_as_absent(kind, split_labels, held_out):
    assert kind().fit(split_labels).score(held_out) > 0.9


def test_a_choice_of_labels_is_settled_by_the_other_documents(training):
    vague = Document(
        "She took codeine and had vertigo.",
        [Entity(25, 32, "AE|Medication")],
        annotated_labels=["AE"],
    )
    tagger = CRFTagger().fit([*training, *[vague] * 5])
    assert tagger.labels_ == ("AE", "Medication")
    assert [one.label for one in tagger.tag(vague).entities] == ["Medication", "AE"]


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_group_trains_alone_and_is_saved(name, training, held_out, tmp_path):
    tagger = CRFTagger(features=name, steps=()).fit(training)
    tagger.save(tmp_path / "m.model")
    loaded = CRFTagger.load(tmp_path / "m.model", steps=())
    assert loaded.features == [name]
    assert loaded.predict(held_out) == tagger.predict(held_out)


@pytest.mark.parametrize(("features", "cause"), [("lexicon", "no feature group"), ([], "at least")])
def test_bad_features_are_named(features, cause, training):
    with pytest.raises(InputError, match=cause):
        CRFTagger(features=features).fit(training)


def test_grid_search_runs_in_processes_and_refits(training, held_out):
    search = GridSearchCV(CRFTagger(features="lexical"), {"c1": [1000, 0.01]}, cv=2, n_jobs=2)
    assert search.fit(training).best_params_ == {"c1": 0.01}
    assert search.score(held_out) > 0.9


def test_training_reports_what_flat_tags_cannot_hold(caplog):
    nested = Document("statin myopathy", [Entity(0, 6, "Medication"), Entity(0, 15, "AE")])
    off_edge = Document("bad rashes", [Entity(4, 8, "AE")])
    survey = CRFTagger(features="lexical").fit([nested, off_edge]).survey_
    assert (survey.spans, survey.dropped, survey.widened) == (3, 1, 1)
    assert "drops those that overlap a shorter one (1)" in caplog.text
    assert len(nested.entities) == 2


@pytest.mark.parametrize("kind", [CRFTagger, SVMTagger, NBTagger])
def test_a_corpus_with_one_tag_trains_or_is_refused_clearly(kind):
    try:
        tagger = kind(features="lexical").fit([Document("rash", [Entity(0, 4, "AE")])])
    except InputError as error:
        assert "cannot train" in str(error)
    else:
        assert [one.label for one in tagger.tag("rash").entities] == ["AE"]


def test_a_span_labelled_o_is_taught_as_nothing(training):
    nothing = Document("She had lunch.", [Entity(8, 13, "O")])
    tagger = CRFTagger(features="lexical").fit([*training, *[nothing] * 5])
    assert tagger.labels_ == ("AE", "Medication")
    assert tagger.tag(nothing).entities == []


def test_every_kind_of_missing_cell_is_an_empty_report(crf):
    pandas = pytest.importorskip("pandas")
    column = pandas.Series(["Rash.", None], dtype="string")
    tagged = crf.predict([*column, None, np.float32("nan")])
    assert [one.text for one in tagged] == ["Rash.", "", "", ""]


def test_the_solvers_agree_and_every_parameter_counts(training, held_out):
    def weights(**parameters):
        tagger = CRFTagger(features="lexical", **parameters).fit(training)
        return np.concatenate([part.weights.ravel() for part in tagger.model_.scorer.parts])

    usual = weights()
    assert np.array_equal(weights(), usual)
    assert not np.array_equal(weights(seed=1), usual)
    assert np.count_nonzero(weights(c1=1)) < np.count_nonzero(usual) / 2
    assert np.abs(weights(c2=30)).max() < np.abs(usual).max() / 2
    assert not np.array_equal(weights(max_iterations=1), usual)
    reference = CRFTagger(solver="crfsuite").fit(training).score(held_out)
    assert CRFTagger().fit(training).score(held_out) >= reference - 0.02


def test_a_known_drug_is_found_outside_the_patterns_of_the_corpus(examples):
    tagger = CRFTagger().fit(read_corpus(examples / "train.jsonl"))  # a dose follows each drug
    assert tagger.tag("He was given lisinopril.").entities[0].text == "lisinopril"


def test_tuples_train_like_entities(crf, training, held_out):
    tuples = [[(np.int64(e.start), e.end, e.label) for e in one.entities] for one in training]
    tagger = CRFTagger(steps=()).fit([one.text for one in training], tuples)
    assert tagger.predict(held_out) == crf.predict(held_out)


def test_scoring_on_other_labels_is_refused(crf):
    with pytest.raises(InputError, match="share no label"):
        crf.score(["Rash."], [[(0, 4, "ADR")]])
    with pytest.raises(InputError, match="no labels to score"):
        crf.score(["Rash."])


def test_a_pipeline_scores_with_metadata_routing(crf, training, held_out):
    with config_context(enable_metadata_routing=True):
        assert make_pipeline(CRFTagger()).fit(training).score(held_out) == crf.score(held_out)


def test_documents_are_weighed(crf, held_out):
    missed = Document("and", [Entity(0, 3, "AE")])
    assert crf.score([*held_out, missed], None, [1] * len(held_out) + [0]) == crf.score(held_out)


def test_the_stem_group_joins_inflections(marked):
    corpus = [marked("then [vomiting:AE]"), marked("then walking")]
    tagger = CRFTagger(features="stem").fit(corpus * 5)
    assert [len(one.entities) for one in tagger.predict(["then vomited", "then walks"])] == [1, 0]
