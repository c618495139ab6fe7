import csv
import io
from pathlib import Path

import pytest
from click.testing import CliRunner

from aetagger import CRFTagger, Document, InputError, read_corpus, summarize, write_documents
from aetagger.cases.coding.coder import Coder
from aetagger.cli.main import main

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def report(analyse):
    def report(id, text, **meta):
        document = analyse(text, **meta)
        document.id = id
        Coder.load().code_documents([document])
        return document

    return report


@pytest.fixture(scope="module")
def reports(report):
    return [
        report("1", "Took [M aspirin]. Two days later [E headache], then more [E headaches]."),
        report("2", "Took [M Aspirin]. Five days later [E headache] but no [E fever]."),
        report("3", "Took [M aspirin] and had [E headache] and [E =glorp]."),
        report("1", "Took [M aspirin]. Two days later [E headache] and [E nausea].", follow_up=2),
        report("4", "Had [E nausea]."),
    ]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "small.model"
    tagger = CRFTagger(features=["lexical"], max_iterations=30)
    tagger.fit(read_corpus(EXAMPLES / "train.jsonl")).save(path)
    return str(path)


def counts(summary):
    return {(row[0], row[3]): tuple(row[5:]) for row in summary.events.rows}


def test_counts_are_by_report(reports):
    summary = summarize(iter(reports))
    assert counts(summary) == {
        ("Aspirin", "Headache"): (3, 3.5, 2),
        ("Aspirin", "Nausea"): (1, 2, 1),
        ("Aspirin", "=glorp"): (1, None, 0),
        ("(no drug named)", "Nausea"): (1, None, 0),
    }
    assert summary.events.rows[0][:4] == ["Aspirin", "D001241", 3, "Headache"]
    assert "Reports: 4. Follow-ups merged by ID: 1." in summary.events.note
    assert "6, of which uncoded: 1" in summary.events.note
    assert [table.title[:17] for table in summary.tables] == [
        "Aspirin (D001241)",
        "(no drug named). ",
    ]
    assert summary.events.note in str(summary)


def test_other_assertions_and_top(reports):
    assert [event for _, event in counts(summarize(reports, assertions=["negated"]))] == ["Fever"]
    assert len(summarize(reports, top=1).events.rows) == 2


def test_reports_with_no_id_stay_apart(report):
    twice = [report("", "[E Nausea] and [E x\ud800] after [M aspirin].")] * 2
    assert counts(summarize(twice))["Aspirin", "Nausea"][0] == 2


def test_gaps(report):
    text = "After the [V shot], [E pain], [E SOB] and [E nausea], no [E fever]. Took [M Tylenol]."
    fields = {
        "coded_drugs": ["HEP B (ENGERIX-B)"],
        "coded_events": ["Dyspnoea", "Injection site pain"],
    }
    summary = summarize([report("7", text, **fields), report("8", text)])
    assert [row[:3] for row in summary.gaps_by_report.rows] == [
        ("7", "event", "Nausea"),
        ("7", "drug", "Acetaminophen"),
    ]
    assert [(row[1], row[3]) for row in summary.gaps.rows] == [("Nausea", 1), ("Acetaminophen", 1)]
    assert ("Hepatitis B Vaccines", "Nausea") in counts(summary)


def test_vaers_vaccine_names_are_coded(report):
    names = [
        "POLIO VIRUS, ORAL (NO BRAND NAME)",
        "POLIO VIRUS, INACT. (IPOL)",
        "TD ADSORBED (OTHER)",
    ]
    assert {
        drug for drug, _ in counts(summarize([report("1", "[E Rash]", coded_drugs=names)]))
    } == {
        "Poliovirus Vaccine, Oral",
        "Poliovirus Vaccine, Inactivated",
        "Diphtheria-Tetanus Vaccine",
    }


def test_no_other_drug_takes_an_event_from_a_vaers_vaccine(report):
    text, fields = "Took [M Benadryl] and had [E nausea].", {"coded_drugs": ["HEP B (ENGERIX-B)"]}
    vaers, other = report("1", text, vaccine_types=["HEP"], **fields), report("1", text, **fields)
    assert list(counts(summarize([vaers]))) == [("Hepatitis B Vaccines", "Nausea")]
    assert list(counts(summarize([other]))) == [("Diphenhydramine", "Nausea")]


def test_a_follow_up_can_close_a_gap(report):
    first = report("7", "Had [E nausea].", coded_events=["Rash"])
    assert len(summarize([first]).gaps.rows) == 1
    assert not summarize([first, report("7", "", coded_events=["Nausea"])]).gaps.rows


def test_nothing_to_count():
    assert "Reports: 0." in str(summarize([]))
    assert "With no narrative: 1." in str(summarize([Document("", meta={"no_narrative": True})]))


@pytest.mark.parametrize(
    ("documents", "options"), [(["text"], {}), ([], {"assertions": "present"}), ([], {"top": 0})]
)
def test_bad_arguments(documents, options):
    with pytest.raises(InputError):
        summarize(documents, **options)


def test_the_command_reads_tagged_reports(reports, model, tmp_path):
    tagged, output = tmp_path / "tagged.jsonl", tmp_path / "counts.csv"
    write_documents(reports, tagged)
    arguments = ["summarize", str(tagged), "-m", model, "-o"]
    assert CliRunner().invoke(main, [*arguments, str(output)]).exit_code == 0
    rows = list(csv.DictReader(io.StringIO(output.read_text())))
    assert (rows[0]["Event"], rows[0]["Reports"], len(rows)) == ("Headache", "3", 4)
    assert not any(row["Event"].startswith("=") for row in rows)
    assert CliRunner().invoke(main, [*arguments, str(tagged)]).exit_code == 1


def test_raw_and_tagged_input_agree(model, tmp_path):
    raw, tagged = str(EXAMPLES / "reports.csv"), str(tmp_path / "tagged.jsonl")
    CliRunner().invoke(main, ["tag", raw, "-m", model, "-o", tagged])
    first, second = (
        CliRunner().invoke(main, ["summarize", path, "-m", model, "--to", "markdown"]).stdout
        for path in (raw, tagged)
    )
    assert first == second
    assert first.count("\n|") > 3


def test_vaers_files_named_one_by_one_are_joined(command, model):
    Path("VAERSDATA.csv").write_text("VAERS_ID,SYMPTOM_TEXT\n1,She had a rash.\n")
    Path("VAERSVAX.csv").write_text("VAERS_ID,VAX_TYPE,VAX_NAME\n1,VARCEL,VARICELLA (VARIVAX)\n")
    joined = command("summarize", "VAERSDATA.csv", "-m", model)
    assert "Reports: 1." in joined
    assert command("summarize", "VAERSDATA.csv", "VAERSVAX.csv", "-m", model) == joined


def test_a_terminology_may_be_a_path(report, tmp_path):
    terms = tmp_path / "terms.csv"
    terms.write_text("code,term\n17,Zorvalimab\n")
    summary = summarize([report("1", "[E Rash]", coded_drugs=["ZORVALIMAB"])], terminology=terms)
    assert summary.events.rows[0][:2] == ["Zorvalimab", "17"]
