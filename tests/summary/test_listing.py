import csv
import io
from pathlib import Path

import pandas as pd
import pytest

from aetagger import line_listing, write_documents


@pytest.fixture(scope="module")
def reports(report):
    first = report(
        "A man of 71 on [metformin:Drug] took [warfarin:Drug] [5 mg:Dose]. [Nausea:AE], perhaps "
        "[fever:AE], no [cough:AE]. It was stopped, and he was admitted.",
        "007",
        set={
            "metformin": {"role": "concomitant"},
            "Nausea": {"onset_days": 2},
            "fever": {"assertion": "possible"},
            "cough": {"assertion": "negated"},
        },
        links=[("dosage", "warfarin", "5 mg")],
        facts=[
            ("age", 71, "71"),
            ("sex", "male", "man"),
            ("action", "withdrawn", "stopped", "warfarin"),
            ("seriousness", "hospitalisation", "admitted"),
        ],
        age=17,
        seriousness=[],
        outcome="not_recovered",
        follow_up=1,
    )
    follow_up = report("[Headache:AE] too.", "007", follow_up=2, outcome="recovered")
    other = report("[=cmd\x1b[2J:AE]", "=1+1", columns={"Report": "@home"})
    return [follow_up, other, first]


def test_a_row_for_each_report(reports):
    listing = line_listing(reports)
    assert listing["Report"].tolist() == ["007", "=1+1"]
    assert listing.iloc[0, :11].to_dict() == {
        "Report": "007",
        "Age": 17,
        "Sex": "male",
        "Suspect drugs": "Warfarin [5 mg; withdrawn]",
        "Other drugs": "Metformin [concomitant]",
        "Events": "Nausea [D009325; day 2] | Fever [D005334; possible] | Headache [D006261]",
        "Onset (days)": 2,
        "Serious": True,
        "Seriousness": "hospitalisation",
        "Outcome": "recovered",
        "Disagreements": "age: field 17, narrative 71"
        " | seriousness: field none, narrative hospitalisation",
    }
    assert listing["source_Report"][1] == "@home"
    assert line_listing(reports, serious=True)["Report"].tolist() == ["007"]
    assert line_listing([]).columns.tolist() == listing.columns.tolist()[:-1]


@pytest.mark.parametrize(
    ("name", "read"), [("x.xlsx", pd.read_excel), ("x.parquet", pd.read_parquet)]
)
def test_typed_files(reports, command, name, read):
    write_documents(reports, "tagged.jsonl")
    command("listing", "tagged.jsonl", "-o", name)
    table = read(name)
    assert table["Report"].tolist() == ["007", "=1+1"]
    assert table["Serious"].tolist() == [True, False]


def test_text_stays_text_in_csv(reports, command):
    write_documents(reports, "tagged.jsonl")
    command("listing", "tagged.jsonl", "-o", "x.csv")
    text = Path("x.csv").read_text(encoding="utf-8-sig")
    first, row = csv.DictReader(io.StringIO(text))
    assert (first["Age"], first["Age (narrative)"]) == ("17", "71")
    assert [row[name][:2] for name in ("Report", "Events", "source_Report")] == ["'=", "'=", "'@"]
    assert "\x1b" not in text


def test_raw_reports_are_tagged(command, examples):
    command("listing", examples / "reports.csv", "-o", "x.tsv")
    table = pd.read_csv("x.tsv", sep="\t")
    assert table["Report"].tolist() == pd.read_csv(examples / "reports.csv")["id"].tolist()
    assert table["Suspect drugs"][0].startswith("Warfarin [5 mg")


def test_another_suffix_is_refused(command, examples):
    assert ".xlsx" in command("listing", examples / "reports.csv", "-o", "x.json", status=1)
    assert not Path("x.json").exists()
