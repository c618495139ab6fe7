import csv
import errno
import gzip
import json
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aetagger.document import Concept, Document, Entity, Fact, Relation, Term, Time
from aetagger.errors import InputError
from aetagger.formats.reading import read_corpus
from aetagger.formats.tables import xlsx_writing
from aetagger.formats.writing import WRITERS, write_documents

ASPIRIN = Concept("D001241", "Aspirin", "MeSH", "2024")
FULL = Document(
    "😷 No chest\r\npain on aspirin 81 mg today.",
    [
        Entity(5, 16, "AE", score=0.9, assertion="negated", cue="No", time=0, onset_days=-2),
        Entity(
            20, 27, "Medication", score=0.8, assertion="present", concept=ASPIRIN, role="suspect"
        ),
        Entity(28, 33, "Dosage", score=0.7),
    ],
    id="0000001",
    meta={"follow_up": 2, "columns": {"label": "mine"}},
    group="g",
    annotated_labels=[],
    times=[Time(34, 39, "today", "relative")],
    relations=[Relation("dosage", 1, 2)],
    facts=[Fact("age", 54.0, 0, 1), Fact("sex", "male", 0, 1), Fact("lot", "A1", 0, 1, entity=1)],
    terms=[Term("Chest discomfort", 0.9, 5, 16)],
)
EMPTY = Document("", id="2", meta={"no_narrative": True})
STANDOFF = ["brat", "knowtator", "clamp", "label-studio", "doccano"]


def spans(document):
    return sorted({(entity.start, entity.end, entity.label) for entity in document.entities})


def round_trip(documents, format):
    with tempfile.TemporaryDirectory() as folder:
        losses = write_documents(documents, Path(folder, "out"), format=format)
        return read_corpus(Path(folder, "out"), format=format), losses


@st.composite
def labelled(draw, alphabet):
    text = draw(st.text(alphabet, max_size=40))
    edges = [index for index, character in enumerate(text) if not character.isspace()]
    pairs = draw(st.lists(st.tuples(*[st.sampled_from(edges)] * 2), max_size=4)) if edges else []
    entities = [Entity(min(pair), max(pair) + 1, draw(st.sampled_from("AB"))) for pair in pairs]
    return Document(text, entities, id=draw(st.from_regex(r"[./a%~é]{1,4}", fullmatch=True)))


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.jsonl.gz"])
def test_our_json_reads_back_whole(name, tmp_path):
    documents = [FULL, EMPTY, Document("lone \ud83d", [Entity(5, 6, "AE")], id="3")]
    assert not write_documents(documents, tmp_path / name)
    assert read_corpus(tmp_path / name) == documents


def test_a_line_holds_no_empty_field_and_no_raw_line_break(tmp_path):
    write_documents([Document("a\u2028b\x85c\x1b", id="1")], tmp_path / "a.jsonl")
    [line] = (tmp_path / "a.jsonl").read_text("utf-8").splitlines()
    assert json.loads(line) == {"id": "1", "text": "a\u2028b\x85c\x1b", "entities": []}


@pytest.mark.parametrize("format", ["jsonl", *STANDOFF])
@settings(max_examples=30)
@given(labelled(st.sampled_from('ab \t\r\n"<&;|😷é\u2028')))
def test_any_spans_survive(format, document):
    [again], _ = round_trip([document], format)
    assert (again.id, again.text, spans(again)) == (document.id, document.text, spans(document))


@pytest.mark.parametrize("format", [*STANDOFF, "pubtator"])
@settings(max_examples=20)
@given(labelled(st.sampled_from("a \n\0\x1b\x0c\udc00\uffff")))
def test_a_character_that_cannot_be_held_is_counted_and_moves_no_span(format, document):
    [again], losses = round_trip([document], format)
    assert (len(again.text), spans(again)) == (len(document.text), spans(document))
    assert again.text == document.text or losses


@pytest.mark.parametrize("format", STANDOFF)
def test_relations_survive_and_the_rest_is_counted(format):
    (full, empty), losses = round_trip([FULL, EMPTY], format)
    assert (spans(full), full.relations, empty.text) == (spans(FULL), FULL.relations, "")
    assert (losses["scores"], losses["times"], losses["relations"]) == (3, 1, 0)
    assert (losses["roles"], losses["facts"], losses["terms"]) == (1, 3, 1)
    assert losses["assertions"] == 2 - sum(bool(entity.assertion) for entity in full.entities)


def test_brat_parts_a_span_at_a_line_break(tmp_path):
    write_documents([FULL], tmp_path)
    lines = (tmp_path / "0000001.ann").read_text("utf-8").splitlines()
    assert lines[0] == "T1\tAE 5 10;12 16\tchest pain"
    assert read_corpus(tmp_path)[0].entities[1].concept.id == "D001241"


def test_ids_make_safe_distinct_file_names(tmp_path):
    documents = [Document(id, id=id) for id in ("../up", "a", "A", "a", "x" * 300)]
    losses = write_documents(documents, tmp_path / "out", format="brat")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert sorted(d.text for d in read_corpus(tmp_path / "out")) == sorted(d.id for d in documents)
    assert losses["IDs changed to make distinct file names"] == 3


def test_conll_keeps_reports_and_counts_what_flat_tags_lose():
    entities = [Entity(0, 6, "Drug"), Entity(0, 15, "AE"), Entity(18, 27, "Lab test")]
    documents = [Document("statin myopathy. High. Then CK.", entities, id="a b"), EMPTY]
    (first, second), losses = round_trip(documents, "conll")
    assert (first.id, second.id) == ("a b", "2")
    assert [(e.text, e.label) for e in first.entities] == [
        ("statin", "Drug"),
        ("High . Then", "Lab_test"),
    ]
    assert losses["spans that overlap a shorter one or cover no token"] == 1
    assert losses["span edges moved to whole tokens"] == 1


def table_rows(path):
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path).to_pylist()
    if path.suffix == ".csv":
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(path)]
    return [dict(zip(rows[0], row, strict=True)) for rows in sheets for row in rows[1:]]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.parquet"])
def test_one_row_per_entity(name, tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_writing, "MAX_SHEET_ROWS", 3)
    write_documents([FULL, EMPTY], tmp_path / name)
    pain, aspirin, dose, empty = table_rows(tmp_path / name)
    assert (pain["id"], pain["assertion"], str(pain["onset_days"])) == ("0000001", "negated", "-2")
    assert (aspirin["concept_id"], dose["drug"], dose["source_label"]) == (
        "D001241",
        "aspirin",
        "mine",
    )
    assert (aspirin["role"], aspirin["facts"], pain["facts"] or "") == ("suspect", "lot=A1", "")
    assert (pain["report_facts"], pain["report_terms"]) == ("age=54 | sex=male", "Chest discomfort")
    assert (empty["id"], bool(empty["label"]), bool(empty["no_narrative"])) == ("2", False, True)


@pytest.mark.parametrize("text", ['=HYPERLINK("x")', "+1", "-2+3", "@SUM(1)", "\t=1"])
def test_text_never_becomes_a_formula(text, tmp_path):
    meta = {"columns": {"=A1": text}}
    documents = [Document(f"{text}\x1b[2J", [Entity(0, len(text) + 4, "AE")], text, meta)]
    write_documents(documents, tmp_path / "a.csv")
    [row] = table_rows(tmp_path / "a.csv")
    assert (row["id"], row["text"], row["'=A1"]) == (f"'{text}", f"'{text}\ufffd[2J", f"'{text}")
    write_documents(documents, tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert sheet["A2"].value == text
    assert all(cell.data_type != "f" for row in sheet for cell in row)


def test_html_is_the_review_page(tmp_path):
    write_documents([Document("<script>boom()</script> rash", id="1")], tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "<html" in page
    assert "<script>boom()" not in page


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "disk full")])
@pytest.mark.parametrize("format", WRITERS)
def test_a_failed_run_leaves_what_was_there(format, failure, tmp_path):
    def documents():
        yield FULL
        raise failure

    if not WRITERS[format].is_folder:
        (tmp_path / "out").write_text("earlier")
    with pytest.raises(type(failure)):
        write_documents(documents(), tmp_path / "out", format=format)
    left = [path.read_text() for path in tmp_path.iterdir()]
    assert left == ([] if WRITERS[format].is_folder else ["earlier"])


def test_a_folder_of_corrections_is_never_overwritten(tmp_path, write):
    write("0000001.ann", "corrected")
    with pytest.raises(InputError, match="new or empty folder"):
        write_documents([FULL], tmp_path)


@pytest.mark.parametrize("name", ["a.docx", "missing/a.jsonl"])
def test_a_bad_path_is_refused(name, tmp_path):
    with pytest.raises(InputError, match="cannot write"):
        write_documents([FULL], tmp_path / name)


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("a.xlsx", "csv"),
        ("a.csv", "tsv"),
        ("a.json.gz", "jsonl"),
        ("a.txt", "xlsx"),
        ("a.csv", "brat"),
    ],
)
def test_a_format_that_contradicts_the_suffix_is_refused(name, format, tmp_path):
    with pytest.raises(InputError, match="does not fit"):
        write_documents([FULL], tmp_path / name, format=format)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a.txt", "a.out", "a"])
def test_a_suffix_that_leaves_the_format_open_takes_the_one_asked_for(name, tmp_path):
    write_documents([FULL], tmp_path / name, format="conll")
    assert (tmp_path / name).read_text("utf-8").startswith("-DOCSTART-")


def test_numpy_numbers_are_written_as_numbers(tmp_path):
    entity = Entity(np.int64(0), np.int64(4), "AE", score=np.float32(0.5))
    document = Document("Rash", [entity], np.int64(7), {"follow_up": np.int64(2)})
    write_documents([document], tmp_path / "out.jsonl")
    assert '"id":"7","text":"Rash","entities":[{"start":0,' in (tmp_path / "out.jsonl").read_text()
    assert read_corpus(tmp_path / "out.jsonl") == [document]


def test_a_workbook_keeps_values_and_looks(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_writing, "MAX_SHEET_BYTES", 1)
    row = [" <a> & b\r\n", "#N/A", "x" * 40_000, 7, 1 / 3, 1 / 30_000, True, float("nan"), None]
    header = [f"column {number}" for number in range(28)]
    rows = [row + [0] * 19] + [[1] * 28] * 200
    losses = Counter()
    with (tmp_path / "a.xlsx").open("wb") as file:
        xlsx_writing.write_sheets([("R & D", header, rows), ("None", ["a"], [])], file, losses)
    full, rest, empty = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [sheet.title for sheet in (full, rest, empty)] == ["R & D", "R & D1", "None"]
    assert [cell.value for cell in full[2][:9]] == [*row[:2], "x" * 32_767, *row[3:7], None, None]
    assert [cell.number_format for cell in full[2][3:6]] == ["General", "0.0##", "0.0E+00"]
    assert (full["B2"].data_type, full["AB1"].font.b, full.freeze_panes) == ("s", True, "A2")
    assert (full.auto_filter.ref, rest.max_row, list(empty.values)) == ("A1:AB201", 2, [("a",)])
    assert losses == {"ends of texts too long for a cell": 1}


def test_a_workbook_can_be_gzipped(tmp_path):
    write_documents([Document("A rash.", [Entity(2, 6, "AE")], id="7")], tmp_path / "a.xlsx.gz")
    with gzip.open(tmp_path / "a.xlsx.gz") as file:
        rows = list(openpyxl.load_workbook(file).active.values)
    assert "rash" in rows[1]
