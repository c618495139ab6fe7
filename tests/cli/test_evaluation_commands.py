import json

import pytest
from click.testing import CliRunner

from aetagger import NBTagger, read_corpus, write_documents
from aetagger.cli.main import main


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture(scope="module")
def models(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for name, documents in (("good", corpus), ("poor", corpus[:1])):
        NBTagger(features="lexical").fit(documents).save(folder / name)
    return folder / "good", folder / "poor"


def test_evaluate_reports_the_taggers_own_score(examples, models):
    test = examples / "test.jsonl"
    report = json.loads(run("evaluate", test, "-m", models[0], "--json").stdout)
    exact = report["exact"]
    assert exact["f1"] == NBTagger.load(models[0]).score(read_corpus(test))
    assert exact["f1_interval"][0] < exact["f1"] < exact["f1_interval"][1]
    assert exact["f1"] < report["lenient"]["f1"]
    assert f"exact {exact['f1']:.3f} (" in run("evaluate", test, "-m", models[0]).stdout
    only = json.loads(run("evaluate", test, "-m", models[0], "--json", "--labels", "AE").stdout)
    assert only["exact"]["f1"] == exact["labels"]["AE"]["f1"]


def test_evaluate_compares_models_and_analyses_errors(examples, models):
    annotators = [examples / f"annotator_{name}.jsonl" for name in "ab"]
    arguments = ["evaluate", examples / "test.jsonl", "-m", models[0], "--errors", "--json"]
    more = ["--against", models[1], "--training", examples / "train.jsonl", "--annotators"]
    tables = json.loads(run(*arguments, *more, *annotators).stdout)["tables"]
    against, _, causes, quoted, _, correlations = (table["rows"] for table in tables)
    assert against[0][4] > 0  # the low end of the difference
    assert "unseen mention" in [row[0] for row in causes]
    assert quoted
    assert [row[0] for row in correlations if row[2]][1:] == ["Training entities", "Kappa, strict"]
    assert "Context" not in run(*arguments, "--examples", 0).stdout


def test_evaluate_can_ignore_punctuation(marked, tmp_path):
    NBTagger(features="lexical").fit([marked("a [rash:AE].")] * 3).save(tmp_path / "model")
    write_documents([marked("a [rash.:AE]")], tmp_path / "gold.jsonl")
    arguments = "evaluate", tmp_path / "gold.jsonl", "-m", tmp_path / "model", "--json"
    reports = run(*arguments), run(*arguments, "--ignore-punctuation")
    assert [json.loads(report.stdout)["exact"]["f1"] for report in reports] == [0, 1]


def test_evaluate_explains_labels_that_cannot_be_scored(marked, examples, models, tmp_path):
    write_documents([marked("[rash:Symptom]")], tmp_path / "other.jsonl")
    result = run("evaluate", tmp_path / "other.jsonl", "-m", models[0], status=1)
    assert "share no label" in result.output
    assert "The corpus has Symptom" in result.output
    result = run("evaluate", examples / "test.jsonl", "-m", models[0], "--labels", "ae", status=1)
    assert "no label 'ae'" in result.output


def test_evaluate_applies_a_lexicon(marked, models, tmp_path):
    write_documents([marked("The [pump:Device] failed.")], tmp_path / "gold.jsonl")
    (tmp_path / "terms.csv").write_text("term,label\npump,Device\n")
    options = "-m", models[0], "--lexicon", tmp_path / "terms.csv", "--json"
    report = json.loads(run("evaluate", tmp_path / "gold.jsonl", *options).stdout)
    assert report["exact"]["labels"]["Device"]["f1"] == 1


def test_evaluate_refuses_options_that_it_would_ignore(examples):
    arguments = "evaluate", examples / "test.jsonl"
    assert "--id-column needs --coder" in run(*arguments, "--id-column", "a", status=2).output
    refusal = run(*arguments, "--coder", "my.coder", "--errors", status=2)
    assert "--errors cannot be used with --coder" in refusal.output


def test_commands_rename_a_corpus_s_labels(examples, models, tmp_path):
    test, renamed = examples / "test.jsonl", tmp_path / "test.jsonl"
    renamed.write_text(test.read_text().replace('"AE"', '"ADR"'))
    (tmp_path / "one.toml").write_text('groups = []\nparts = ["labels"]')
    for command, *options in (
        ("evaluate", "-m", models[0], "--style", "csv"),
        ("ablate", "--experiment", tmp_path / "one.toml", "--folds", 2, "-j", 1),
        ("stats",),
    ):
        mapped = run(command, renamed, *options, "--map", "ADR=AE").stdout
        assert mapped == run(command, test, *options).stdout
        assert "AE" in mapped


def test_ablate_gives_a_plugin_its_rows(examples, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from aetagger import FeatureGroup\ng = FeatureGroup.of_words('initial', lambda w: [w[0]])"
    )
    (tmp_path / "one.toml").write_text('groups = []\nparts = ["added"]')
    corpora = examples / "annotator_a.jsonl", examples / "annotator_b.jsonl"
    options = "--plugin", tmp_path / "mine.py", "--experiment", tmp_path / "one.toml", "-j", 1
    quick = "--folds", 2, "--set", "max_iterations=5"
    result = run("ablate", *corpora, *options, *quick, "-o", tmp_path / "out.md")
    assert "annotator_b F1" in result.stdout
    assert "inside the learners" in result.output
    assert "| InitialTagger " in (tmp_path / "out.md").read_text()
    assert "cannot make 10 folds of 8" in run("ablate", corpora[0], status=1).output


def test_agreement_writes_both_corpora_and_spares_its_inputs(marked, tmp_path):
    first, second, comb, tie = (tmp_path / f"{name}.jsonl" for name in ("a", "b", "comb", "tie"))
    write_documents([marked("[rash:AE] and [fever:AE]")], first)
    write_documents([marked("[rash:AE] and fever")], second)
    outputs = "--comb", comb, "--tie", tie
    result = run("agreement", first, second, "--tiebreaker", first, *outputs, "--examples")
    assert "missed by B" in result.stdout
    assert [len(read_corpus(path)[0].entities) for path in (comb, tie)] == [1, 2]
    assert "also an input" in run("agreement", first, second, "--comb", first, status=1).output
    assert "needs --tiebreaker" in run("agreement", first, second, *outputs, status=2).output


def test_cohort_reads_vaers_files(tmp_path):
    files = {
        "DATA": "VAERS_ID,SYMPTOM_TEXT\n1,Feet went numb\n2,Hands went numb\n3,A sore arm\n",
        "VAX": "VAERS_ID,VAX_TYPE,VAX_NAME\n1,FLU3,ONE\n2,MMR,TWO\n3,FLU4,THREE\n",
        "SYMPTOMS": "VAERS_ID,SYMPTOM1\n1,Numb\n2,Numb\n3,Sore\n",
    }
    for kind, content in files.items():
        (tmp_path / f"2000VAERS{kind}.csv").write_text(content)
    criteria = "--vaccine", "FLU*", "--symptom", "numb"
    run("cohort", tmp_path / "2000VAERSDATA.csv", *criteria, "-o", tmp_path / "cohort.jsonl")
    assert json.loads((tmp_path / "cohort.jsonl").read_text())["id"] == "1"


def test_a_split_is_a_corpus_with_splits(examples, models, tmp_path):
    arguments = "split", examples / "test.jsonl", "-o", tmp_path / "parts"
    assert run(*arguments).stdout == run("stats", tmp_path / "parts").stdout
    report = json.loads(run("evaluate", tmp_path / "parts", "-m", models[0], "--json").stdout)
    assert report["documents"] == 4
    assert "new or empty folder" in run(*arguments, status=1).output


@pytest.mark.usefixtures("data_folder")
def test_stats_gives_the_vaers_papers_counts():
    lines = run("stats", "vaers_gbs", "--style", "csv").stdout.splitlines()
    assert {"investigation,148,29,59,236,159", "Sentences,603,126,286,1015,"} <= set(lines)
    assert "Reports †,,,,," in lines
