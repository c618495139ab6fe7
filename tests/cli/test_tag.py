"""All narratives here are invented."""

import json
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import joblib
import pytest
from click.testing import CliRunner

from aetagger import CRFTagger, Document, Entity, read_corpus
from aetagger.cli.main import main

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs terminals, signals or limits")
TABLE = "id,narrative,site\n0000001,Rash after aspirin.,Leeds\n0000002,,York\n0000003,N/A,Hull\n"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "tiny.model"
    corpus = [
        Document("Rash after aspirin.", [Entity(0, 4, "AE"), Entity(11, 18, "Medication")]),
        Document(
            "Took aspirin.\nRash next day.", [Entity(5, 12, "Medication"), Entity(14, 18, "AE")]
        ),
    ]
    CRFTagger(features=["lexical"]).fit(corpus * 10).save(path)
    return str(path)


@pytest.fixture
def tag(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(TABLE)

    def tag(*arguments, input=None):
        return CliRunner().invoke(main, ["tag", "-m", model, *arguments], input=input)

    return tag


@pytest.fixture
def start(model, tag):
    def start(*arguments, **options):
        command = [sys.executable, "-m", "aetagger", "tag", "-m", model, *arguments]
        return subprocess.Popen(command, **{"stderr": subprocess.PIPE, **options})

    return start


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_line_per_report_in_order(tag):
    result = tag("in.csv", "--keep-column", "site")
    first, empty, missing = lines(result.stdout)
    assert (result.exit_code, result.stderr) == (0, "")
    assert [(e["text"], e["label"]) for e in first["entities"]] == [
        ("Rash", "AE"),
        ("aspirin", "Medication"),
    ]
    assert (first["id"], first["meta"]) == ("0000001", {"columns": {"site": "Leeds"}})
    assert (empty["entities"], empty["meta"]["no_narrative"], missing["text"]) == ([], True, "N/A")


def test_output_reads_back_as_what_python_predicts(tag, model):
    assert tag("in.csv", "-o", "out.jsonl").exit_code == 0
    assert read_corpus("out.jsonl") == CRFTagger.load(model).predict(read_corpus("in.csv"))


def test_offsets_count_carriage_returns(tag):
    Path("note.txt").write_bytes(b"Took aspirin.\r\nRash next day.")
    rash = lines(tag("note.txt").stdout)[0]["entities"][1]
    assert (rash["start"], rash["end"]) == (15, 19)


@pytest.mark.parametrize(
    ("given", "texts"),
    [
        ("Rash after\naspirin.", ["Rash after\naspirin."]),
        ("", [""]),
        ('{"text": "Rash \\ud83d"}\n{"text": ""}\n', ["Rash \ud83d", ""]),
        (TABLE, ["Rash after aspirin.", "", "N/A"]),
    ],
)
def test_standard_input(given, texts, tag):
    assert [line["text"] for line in lines(tag("-", input=given).stdout)] == texts


def test_jobs_give_the_same_lines_and_report_the_same_rows(tag):
    rows = [f"{number},Rash after aspirin.\n" for number in range(5_000)]
    rows[4_500] = "cut\n"
    Path("many.csv").write_text("".join(["id,text\n", *rows]))
    with joblib.parallel_config("threading"):
        serial, parallel = (tag("many.csv", "--jobs", jobs) for jobs in "12")
    assert (parallel.exit_code, parallel.stdout) == (3, serial.stdout)
    assert "line 4502" in parallel.stderr


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "out.html", "out.conll", "brat/"])
def test_the_suffix_chooses_the_format(output, tag):
    assert tag("in.csv", "-o", output).exit_code == 0
    start = Path(output, "0000001.ann") if output.endswith("/") else Path(output)
    starts = {"out.csv": b"id,", "out.xlsx": b"PK", "out.html": b"<!", "out.conll": b"-DOCSTART-"}
    assert start.read_bytes().startswith(starts.get(output, b"T1\tAE 0 4"))


def test_min_score(tag):
    assert not lines(tag("in.csv", "--min-score", "1").stdout)[0]["entities"]


def test_a_malformed_row_is_reported_and_the_rest_written(tag):
    Path("in.csv").write_text(TABLE.replace("0000002,", '0000002,"Jane Doe'))
    result = tag("in.csv", "-o", "out.jsonl")
    assert result.exit_code == 3
    assert "in.csv, line 3" in result.stderr
    assert "Jane" not in result.stderr
    assert [document.id for document in read_corpus("out.jsonl")] == ["0000001", "0000003"]


@pytest.mark.parametrize(
    "arguments",
    [["in.csv", "gone.csv"], ["in.csv", "--text-column", "story"], ["in.csv", "--format", "jsonl"]],
)
def test_bad_input_leaves_earlier_output(arguments, tag):
    Path("out.jsonl").write_text("earlier")
    result = tag(*arguments, "-o", "out.jsonl")
    assert result.exit_code == 1
    assert result.stderr.splitlines()[-1].startswith("Error: ")
    assert Path("out.jsonl").read_text() == "earlier"
    assert len(list(Path().iterdir())) == 2


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("in.csv", "./in.csv"),
        ("in.csv", "link.csv"),
        (".", "in.csv"),
        ("VAERSDATA.csv", "VAERSVAX.csv"),
    ],
)
def test_an_input_is_never_the_output(source, output, tag):
    for name in ("link.csv", "VAERSDATA.csv"):
        os.link("in.csv", name)
    Path("VAERSVAX.csv").write_text(TABLE)
    result = tag(source, "-o", output)
    assert result.exit_code == 1
    assert "also an input" in result.stderr
    assert Path(output).read_text() == TABLE


def test_a_terminology_is_never_the_output(tag):
    Path("terms.csv").write_text("code,term\n1,rash\n")
    assert "also an input" in tag("in.csv", "--terminology", "terms.csv", "-o", "terms.csv").stderr
    assert Path("terms.csv").read_text() == "code,term\n1,rash\n"


@posix_only
@pytest.mark.parametrize("jobs", "12")
def test_a_closed_pipe_ends_quietly(jobs, start):
    Path("many.csv").write_text("id,text\n" + "1,Rash after aspirin.\n" * 7_000)
    with start("many.csv", "--jobs", jobs, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        [choice] = process.stderr.read().decode().splitlines()
        assert process.wait() == 0
    assert choice == "many.csv: read as a table; narrative column 'text', ID column 'id'"


@posix_only
def test_an_interrupt_leaves_earlier_output(start):
    Path("out.jsonl").write_text("earlier")
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with start("-", "-o", "out.jsonl", stdin=subprocess.PIPE, preexec_fn=heed) as process:
        # More than a pipe holds, so the command is reading by the time that this returns.
        process.stdin.write(b'{"text": "Rash"}\n' * 20_000)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1].splitlines()[1:] == [b"Interrupted."]
    assert process.returncode == 130
    assert Path("out.jsonl").read_text() == "earlier"
    assert len(list(Path().iterdir())) == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_line(tag):
    result = tag("in.csv", "-o", "/dev/full")
    assert (result.exit_code, result.stderr) == (1, "Error: No space left on device\n")


@pytest.fixture
def on_terminal(start):
    def on_terminal(*arguments):
        screen, terminal = os.openpty()
        environment = {**os.environ, "NO_COLOR": "1"}
        with start(*arguments, stdout=terminal, stderr=terminal, env=environment) as process:
            assert process.wait() == 0
        shown = os.read(screen, 4096).decode()
        os.close(screen)
        os.close(terminal)
        return shown

    return on_terminal


@posix_only
def test_a_terminal_gets_inert_highlighted_text(on_terminal):
    Path("note.txt").write_bytes(b"Rash after aspirin. \x1b]0;title\x07\x1b[2J")
    shown = on_terminal("note.txt")
    assert "[Rash](AE) after [aspirin](Medication" in shown
    assert "\x1b" not in shown


@posix_only
def test_a_terminal_codes_the_reports_fields_with_the_given_terminology(on_terminal):
    Path("terms.csv").write_text("id,name\nH1,Death\n")
    record = {"id": "1", "text": "Seen.", "meta": {"outcome": "fatal"}}
    Path("in.jsonl").write_text(json.dumps(record))
    assert "Death [H1]" in on_terminal("in.jsonl", "--terminology", "terms.csv")


@posix_only
def test_a_terminal_shows_progress_while_a_file_is_written(on_terminal):
    assert "3 reports" in on_terminal("in.csv", "-o", "out.jsonl")
