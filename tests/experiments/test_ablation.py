import csv
import random
import re
from dataclasses import dataclass

import joblib
import pytest
from sklearn.base import clone

from aetagger import (
    CRFTagger,
    DictionaryTagger,
    Document,
    Experiment,
    FeatureGroup,
    InputError,
    NBTagger,
    SVMTagger,
    ablate,
)
from aetagger.experiments.experiment import TableLayout
from aetagger.learners.classifier import ClassifierLearner

NO_TABLES = Experiment(parts=())
QUICK = {"max_iterations": 8}
SMALL = Experiment(groups=("affix",))


@pytest.fixture(scope="module")
def ablation(corpus):
    return ablate({"$one": corpus, "_two": corpus[:6]}, SMALL, folds=2, settings=QUICK)


@pytest.fixture(scope="module")
def timed_corpus(marked):
    """Follows the GBS guideline, which labels a time only beside another entity."""
    draw = random.Random(0)
    documents = []
    for number in range(90):
        event = draw.choice(["numbness", "weak legs", "fever", f"sign{number}"])
        label = draw.choice(["nervous_AE", "nervous_AE", "other_AE"])
        day = draw.choice(["on Monday", "on Friday", "last night"])
        markup = f"Case {number} had [{event}:{label}] [{day}:temporal_expression]."
        documents.append(marked(markup if number % 9 else f"Case {number} had tea {day}."))
    return [*documents, Document(""), marked("Only here: [smoking:rare]")]


def found(folds):
    return [
        [(one.start, one.end, one.label) for one in doc.entities] for fold in folds for doc in fold
    ]


def fitted_on_each_fold(tagger, outcome, documents):
    for fold in outcome.gold:
        training = [one for one in documents if not any(one is held for held in fold)]
        yield clone(tagger).fit(training).predict(fold)


@pytest.mark.parametrize(
    "tagger",
    [
        CRFTagger(features=["lexical", "affix", "semantic"], max_iterations=15),
        SVMTagger(features="bag_of_words", min_score=0.3),
        NBTagger(features=["bag_of_words", "word_vectors"]),
        NBTagger(features="affix", drop_lone_times=False),
        DictionaryTagger(),
    ],
    ids=repr,
)
def test_folds_give_what_fit_and_predict_give(timed_corpus, tagger):
    outcome = ablate(timed_corpus, NO_TABLES, taggers={"one": tagger}, folds=3).outcome("one")
    assert any(found(outcome.predicted))
    assert found(outcome.predicted) == found(fitted_on_each_fold(tagger, outcome, timed_corpus))


def test_lone_times_are_dropped_where_the_training_folds_omit_them(timed_corpus):
    taggers = {
        str(drop): NBTagger(features="affix", drop_lone_times=drop) for drop in (None, True, False)
    }
    ablation = ablate(timed_corpus, NO_TABLES, taggers=taggers, folds=3)
    default, dropped, kept = (found(ablation.outcome(name).predicted) for name in taggers)
    assert default == dropped != kept


def test_a_label_in_one_fold_has_a_score_and_no_spread(timed_corpus):
    taggers = {name: NBTagger(features=name) for name in ("affix", "lexical")}
    ablation = ablate(timed_corpus, NO_TABLES, taggers=taggers, folds=3)
    first, second = map(ablation.outcome, taggers)
    assert first.spread(label="rare") == (0, None)
    assert first.p(second, label="rare") is None
    assert [match.gold.text for match in first.error_causes()["unseen mention"]].count(
        "smoking"
    ) == 1


def test_a_subclass_with_its_own_training_is_not_bypassed(corpus):
    @dataclass(kw_only=True, eq=False, repr=False)
    class Forgetful(NBTagger):
        def _train(self, documents, validation):
            return super()._train(documents[:1], validation)

    taggers = {"all": NBTagger(features="affix"), "first": Forgetful(features="affix")}
    ablation = ablate(corpus, NO_TABLES, taggers=taggers, folds=2)
    assert ablation.outcome("first").spread().mean < ablation.outcome("all").spread().mean


def test_rows_are_named_as_in_the_paper():
    complexity, added, labels, removed = (list(one.rows) for one in Experiment().layouts())
    assert " ".join(complexity) == (
        "BaseDict MetaMapTagger NBTagger SVMTagger SimpleTagger NBTagger+ SVMTagger+ CombinedTagger"
    )
    assert (
        " ".join(labels) == "Default Affix Connective Morphological NegHedge Semantic Syntactic All"
    )
    assert added == ["SimpleTagger", *(f"{name}Tagger" for name in labels[1:-1]), "CombinedTagger"]
    assert removed[::4] == ["All features", "No negation and hedge features"]


def test_the_papers_file_begins_with_the_default_experiment(examples):
    paper = Experiment.load(examples.parent / "features" / "faers_paper.toml")
    *tables, history = paper.layouts()
    assert tables == Experiment().layouts()
    combined = tables[0].rows["CombinedTagger"]["features"]
    assert [row["features"] for row in history.rows.values()] == [combined, [*combined, "history"]]


@pytest.mark.parametrize("name", ["extra_groups", "learners"])
def test_the_other_experiments_run(corpus, examples, name):
    file = examples.parent / "features" / f"{name}.toml"
    ablation = ablate(corpus[:4], file, folds=2, settings={"max_iterations": 3})
    assert max(row[5] for row in ablation.figures().rows) > 0.3


def test_equal_rows_are_trained_once(ablation):
    assert ablation.outcome("SimpleTagger") is ablation.outcome("No affix features")
    assert ablation.outcome("AffixTagger") is ablation.outcome("All features")
    assert ablation.outcome("SimpleTagger") is not ablation.outcome("SimpleTagger", "_two")
    assert 0 < ablation.learner_seconds < ablation.total_seconds


def test_a_custom_group_gets_rows_and_describes_each_word_once(corpus):
    seen = []
    group = FeatureGroup.of_words("last_letter", lambda word: seen.append(word) or [word[-1]])
    experiment = Experiment(groups=(), parts=("added", "removed"))
    ablation = ablate(corpus, experiment, groups=[group], folds=3, settings=QUICK)
    assert "LastLetterTagger" in str(ablation)
    assert "No last letter features" in str(ablation)
    assert len(seen) == len(set(seen)) > 100


def test_every_output_format(ablation, tmp_path):
    outcome = ablation.outcome("NBTagger", "_two")
    for suffix in ("txt", "md", "tex"):
        ablation.save(tmp_path / f"out.{suffix}")
        assert str(outcome.spread()) in (tmp_path / f"out.{suffix}").read_text()
    ablation.save(tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    row = next(row for row in rows if (row["corpus"], row["row"]) == ("_two", "NBTagger"))
    assert (float(row["mean"]), float(row["sd"])) == outcome.spread()
    assert float(row["p"]) == outcome.p(ablation.outcome("CombinedTagger", "_two"))
    difference, p = outcome.compare(ablation.outcome("CombinedTagger", "_two"))
    assert [float(row[key]) for key in ("difference", "low", "high")] == list(difference)
    assert float(row["corrected_p"]) == p > float(row["p"])
    assert f"{difference:+}" in (tmp_path / "out.md").read_text()
    ablation.save(tmp_path / "out.svg")
    assert all(text in (tmp_path / "out.svg").read_text() for text in ("BaseDict", "$one", "_two"))
    with pytest.raises(InputError, match="does not fit"):
        ablation.save(tmp_path / "out.docx")


def test_latex_gives_each_corpus_a_labelled_table_with_its_best_in_bold(ablation):
    latex = ablation.render("latex")
    assert len(set(re.findall(r"\\label\{.*\}", latex))) == latex.count(r"\toprule") == 8
    assert r"\caption{Task complexity: \_two. Mean (SD) over 2 folds of \_two." in latex
    spreads = [outcomes["$one"].spread() for outcomes in ablation.contrasts[0].rows.values()]
    assert rf"\textbf{{{max(spreads)}}}" in latex
    assert rf"\textbf{{{min(spreads)}}}" not in latex.partition(r"\bottomrule")[0]


def test_a_cache_resumes_and_notices_a_changed_corpus(corpus, tmp_path, monkeypatch):
    def run(documents):
        taggers = {"nb": NBTagger(features="affix")}
        return str(ablate(documents, NO_TABLES, taggers=taggers, folds=2, cache=tmp_path))

    first = run(corpus)
    monkeypatch.setattr(ClassifierLearner, "__call__", lambda *_: 1 / 0)
    assert run(corpus) == first
    with pytest.raises(ZeroDivisionError):
        run(corpus[1:])


def test_dask_gives_the_serial_results(corpus, ablation):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config("dask", n_jobs=2),
    ):
        remote = ablate({"$one": corpus, "_two": corpus[:6]}, SMALL, folds=2, settings=QUICK)
        assert any(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert remote.figures() == ablation.figures()
    assert remote.outcome("All").predicted == ablation.outcome("All").predicted


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("group = []", "unknown field `group`"),
        ("base = ", "is not an experiment"),
        ('groups = ["afix"]', "no feature group 'afix'"),
        ("parts = []", "nothing to run"),
        ("[settings.CRFTagger]\nc3 = 1", "CRFTagger has no parameter 'c3'"),
        ('[[tables]]\ntitle = "t"\nrows.a = { tagger = "Document" }', "no tagger 'Document'"),
        ('[[tables]]\ntitle = "t"\nrows.a = { features = 3 }', "list of the names"),
        ('[[tables]]\ntitle = "t"\nbaseline = "b"\nrows.a = {}', "baseline 'b' is not a row"),
    ],
)
def test_a_faulty_experiment_is_explained(corpus, tmp_path, toml, message):
    (tmp_path / "bad.toml").write_text(toml)
    with pytest.raises(InputError, match=message):
        ablate(corpus, tmp_path / "bad.toml", folds=2)


def test_a_faulty_corpus_or_setting_is_explained(corpus):
    one_row = Experiment(parts=(), tables=(TableLayout("t", {"a": {"features": "affix"}}),))
    with pytest.raises(InputError, match="tiny: cannot make 10 folds of 3 documents"):
        ablate({"tiny": corpus[:3]}, one_row)
    with pytest.raises(InputError, match="fewer than two folds hold an entity"):
        ablate([corpus[0], Document("nothing")], one_row, folds=2)
    with pytest.raises(InputError, match="has a parameter 'alpha'"):
        ablate(corpus, one_row, settings={"alpha": 1})
