import csv
from pathlib import Path

import openpyxl
import pytest
from defusedxml import ElementTree

from aetagger import InputError, ReportCoder, summarize, write_documents

RASH = "Took aspirin and developed a rash."


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def reports(report):
    return [
        *[report("[$=zorva\x1b$:Drug], [fever:AE] and [=glorp:AE].")] * 9,
        *[report("[Aspirin:Drug], [nausea:AE].", coded_events=["Nausea"])] * 30,
        report("[Aspirin:Drug], [nausea:AE], [cough:AE].", "=A1", coded_events=["Cough"]),
    ]


@pytest.fixture
def tagged(reports, command):
    write_documents(reports, "tagged.jsonl")
    return "tagged.jsonl"


def test_csv(command, tagged):
    assert "not its risk" in command("summarize", tagged, "-o", "x.csv")
    first = rows("x.csv")[0]
    assert (first["Drug"], first["Event"], first["Reports"]) == ("Aspirin", "Nausea", "31")
    command("summarize", tagged, "--table", "uncoded", "-o", "x.csv")
    assert rows("x.csv")[0]["Wording"] == "'=glorp"
    command("summarize", tagged, "-o", tagged, status=1)


def test_a_workbook_has_a_sheet_for_each_table(command, tagged):
    command("summarize", tagged, "-o", "x.xlsx")
    workbook = openpyxl.load_workbook("x.xlsx")
    assert {sheet.title: sheet.max_row - 1 for sheet in workbook.worksheets[:-1]} == {
        "Events": 3,
        "Products": 2,
        "Signals": 1,
        "Uncoded": 1,
        "Gaps": 1,
        "Gaps by report": 1,
        "Reports": 50,
    }
    assert "not its risk" in workbook["Notes"]["B2"].value
    assert not any(cell.data_type == "f" for sheet in workbook for row in sheet for cell in row)


def test_plots(command, tagged):
    command("summarize", tagged, "-o", "x.svg")
    texts = list(ElementTree.parse("x.svg").getroot().itertext())
    assert "Fever" in texts
    assert "Nausea" not in texts
    summarize([]).save("empty.png")
    assert Path("empty.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "options",
    [["x.json"], ["x.parquet"], ["x.xlsx", "--to", "csv"], ["x.png", "--table", "gaps"]],
)
def test_an_output_is_what_its_suffix_says_or_is_refused(command, tagged, options):
    command("summarize", tagged, "-o", *options, status=1)
    assert not Path(options[0]).exists()


def test_save_refuses_an_unknown_table(tmp_path):
    with pytest.raises(InputError, match="no table"):
        summarize([]).save(tmp_path / "x.csv", table="deaths")


def test_raw_and_tagged_input_agree(command, examples):
    command("tag", examples / "reports.csv", "-o", "tagged.jsonl")
    command("summarize", examples / "reports.csv", "--by", "sex", "-o", "raw.md")
    command("summarize", "tagged.jsonl", "--by", "sex", "-o", "tagged.md")
    assert Path("raw.md").read_text("utf-8") == Path("tagged.md").read_text("utf-8")
    assert "| Epistaxis" in Path("raw.md").read_text("utf-8")


@pytest.mark.parametrize("header", ["narrative\n", "id,narrative\nN/A,", "id,narrative\n,"])
def test_a_folder_may_mix_raw_and_tagged_files_with_no_ids(command, report, header):
    for folder in "in/q1", "in/q2":
        Path(folder).mkdir(parents=True)
        Path(folder, "cases.csv").write_text(f"{header}{RASH}\n")
    write_documents([report("[Aspirin:Drug], [rash:AE].")], "in/z.jsonl")
    for inputs in ["in"], ["in/q1/cases.csv", "in/q2/cases.csv", "in/z.jsonl"]:
        command("summarize", *inputs, "-o", "x.csv")
        assert [(row["Drug"], row["Reports"]) for row in rows("x.csv")] == [("Aspirin", "3")]


def test_tagged_reports_keep_their_mentions_however_late_they_come(command, report):
    own = report("[Aspirin:Drug] and [the thing:AE].")
    write_documents([*[report("Nothing.")] * 1_001, own], "tagged.jsonl")
    command("summarize", "tagged.jsonl", "--table", "uncoded", "-o", "x.csv")
    assert [row["Wording"] for row in rows("x.csv")] == ["the thing"]


def test_vaers_files_are_joined_and_their_deaths_counted(command):
    Path("VAERSDATA.csv").write_text("VAERS_ID,SYMPTOM_TEXT,DIED\n1,She had a fever.,Y\n")
    Path("VAERSVAX.csv").write_text("VAERS_ID,VAX_TYPE,VAX_NAME\n01,VARCEL,VARICELLA (VARIVAX)\n")
    command("summarize", "VAERSDATA.csv", "VAERSVAX.csv", "-m", "vaers", "-o", "x.csv")
    assert [(row["Drug"], row["Event"], row["Fatal"]) for row in rows("x.csv")] == [
        ("VARICELLA (VARIVAX)", "Death", "1"),
        ("VARICELLA (VARIVAX)", "Fever", "1"),
    ]


def test_a_learned_coder_also_reads_tagged_reports(command, report):
    hot = report("She had a [fever:AE].", coded_events=["Running hot"])
    sick = report("She had [nausea:AE].", coded_events=["Queasy"])
    ReportCoder().fit([hot, sick] * 20).save("my.coder")
    write_documents([report("She had a [fever:AE].", "7", coded_events=["Queasy"])], "in.jsonl")
    command("summarize", "in.jsonl", "--coder", "my.coder", "--table", "gaps", "-o", "x.csv")
    assert [row["Name"] for row in rows("x.csv")] == ["Running hot"]
