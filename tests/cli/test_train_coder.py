"""Every report and term here is invented."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def table(examples):
    return examples / "coded_reports.csv", "--terms-column", "house_codes"


def tagged_terms(command):
    Path("new.txt").write_text("She had a fever, but no rash.")
    command("tag", "new.txt", "--coder", "my.coder", "-o", "out.jsonl")
    return json.loads(Path("out.jsonl").read_text())["terms"]


def test_a_table_trains_a_coder_that_tags_and_is_scored(command, table):
    assert "6 terms from 48 reports" in command("train-coder", *table, "-o", "my.coder")
    (term,) = tagged_terms(command)
    assert term.pop("score") > 0.5
    assert term == {"name": "General/Heat", "start": 10, "end": 15, "text": "fever"}
    assert "All terms (micro)" in command("evaluate", *table, "--coder", "my.coder")
    result = json.loads(command("evaluate", *table, "--coder", "my.coder", "--json"))
    assert (result["documents"], len(result["terms"]), result["unknown_terms"]) == (48, 6, 0)
    assert result["micro"]["f1"] > 0.9


def test_vaers_files_train_a_coder(command, table):
    with table[0].open(encoding="utf-8") as file:
        rows = list(enumerate(csv.DictReader(file), 100))
    data = "".join(f'{id},"{row["narrative"]}"\n' for id, row in rows)
    symptoms = "".join(
        f"{id},{one}\n" for id, row in rows for one in row["house_codes"].split("; ")
    )
    Path("2030VAERSDATA.csv").write_text(f"VAERS_ID,SYMPTOM_TEXT\n{data}")
    Path("2030VAERSSYMPTOMS.csv").write_text(f"VAERS_ID,SYMPTOM1\n{symptoms}")
    command("train-coder", "2030VAERSDATA.csv", "-o", "my.coder")
    assert [term["name"] for term in tagged_terms(command)] == ["General/Heat"]


def test_mistakes_name_their_remedy(command, table):
    assert "--terms-column" in command("train-coder", table[0], "-o", "my.coder", status=1)
    command("train-coder", *table, "-o", "my.csv", status=1)
    assert not list(Path().iterdir())
    command("train-coder", *table, "-o", "my.coder")
    assert "--coder" in command("evaluate", table[0], "-m", "my.coder", status=1)
    assert "--coder" in command("tag", table[0], "-m", "my.coder", status=1)


def test_tagging_with_a_coder_imports_no_scikit_learn(command, table):
    command("train-coder", *table, "-o", "my.coder")
    script = (
        "import sys; from aetagger.cli.main import main; "
        "main(standalone_mode=False); print(*sys.modules)"
    )
    line = [sys.executable, "-c", script, "tag", table[0], "--coder", "my.coder", "-o", "out.jsonl"]
    modules = set(subprocess.run(line, capture_output=True, text=True, check=True).stdout.split())
    assert "aetagger.cases.terms.term_model" in modules
    assert not {"sklearn", "scipy.sparse"} & modules
