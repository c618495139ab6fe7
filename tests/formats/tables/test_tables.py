import csv
import gzip
import io
import json
from collections import Counter
from datetime import datetime

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from aetagger.errors import InputError
from aetagger.formats.reading import read_reports
from aetagger.formats.tables.xlsx_writing import write_sheets

HEADER = ["id", "narrative", "site"]
CELLS = [
    ["0000001", "Rash at 39°C, didn’t eat; slept.", "Leeds"],
    ["0000002", 'Took aspirin.\r\nSaid "it burns".', ""],
    ["0000003", "None", "Hull"],
    ["0000004", "N/A", "York"],
    ["0000005", "", "Bath"],
    ["0000006", " ", "Ely"],
]
ROWS = [(id, text) for id, text, _ in CELLS]


def table(rows=(HEADER, *CELLS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


SAVED = {
    "clean.csv": table(),
    "mark.csv": table().encode("utf-8-sig"),
    "wide.csv": table().encode("utf-16"),
    "big-endian.csv": ("\ufeff" + table()).encode("utf-16-be"),
    "windows.csv": table().encode("cp1252"),
    "semicolons.csv": table(delimiter=";"),
    "pipes.csv": table(delimiter="|"),
    "tabs.tsv": table(delimiter="\t"),
    "unicode-text.txt": table(delimiter="\t").encode("utf-16"),
    "declared.csv": "sep=;\r\n" + table(delimiter=";"),
    "declared-odd.csv": "sep=^\n" + table(delimiter="^"),
    "titled.csv": "Narratives\nDescription,monthly export\n\n" + table(),
    "empty-rows.csv": table([[], HEADER, ["", "", ""], *CELLS[:2], [], *CELLS[2:], [" "]]),
    "header-case.CSV": table([[" Case ID ", "CASE_NARRATIVE ", "Site"], *CELLS]),
    "quoted.csv": table(quoting=csv.QUOTE_ALL),
    "old-mac.csv": table(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "trailing.csv": table([HEADER, *([*row, ""] for row in CELLS)]),
    "joined.csv": table([HEADER, *CELLS[:2]]) + table([HEADER, *CELLS[2:]]),
    "guarded-ids.csv": table([HEADER, *([f'="{id}"', *rest] for id, *rest in CELLS)]),
    "packed.csv.gz": gzip.compress(table().encode()),
    "lines.jsonl": "\n\n".join(json.dumps(dict(zip(HEADER, r, strict=True))) for r in CELLS),
    "array.json": json.dumps([dict(zip(HEADER, row, strict=True)) for row in CELLS], indent=1),
    "wrapped.json": json.dumps({"data": [{"id": id, "text": text} for id, text in ROWS]}),
    "pandas.json": json.dumps(
        {name: {n: row[i] for n, row in enumerate(CELLS)} for i, name in enumerate(HEADER)}
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_reports(name, write, read):
    result = read(write(name, SAVED[name]))
    assert (result.rows, result.errors) == (ROWS, [])


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff")), min_size=1))
def test_any_narrative_survives_csv(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(table([["id", "text"], *enumerate(texts)]).encode())
    assert [document.text for document in read_reports(path)] == texts


def test_windows_bytes_far_into_a_file(write, read):
    filler = b"".join(b"%d,plain words\r\n" % number for number in range(20_000))
    path = write("late.csv", b"id,text\r\n" + filler + b'a,"39\xb0C, didn\x92t eat"\r\nb,\x9d\r\n')
    assert read(path).rows[-2:] == [("a", "39°C, didn’t eat"), ("b", "\x9d")]


def test_utf16_streams_past_one_block(write, read):
    rows = [(str(number), "😷 fever \u0a0a") for number in range(12_000)]
    assert read(write("wide.csv", table([("id", "text"), *rows]).encode("utf-16"))).rows == rows


def test_a_run_on_cell_is_read_whole(write, read):
    assert read(write("long.csv", f"id,text\n1,{'7' * 1_000_000}\n")).rows == [("1", "7" * 10**6)]


def test_one_column_keeps_commas_and_empty_reports(write, read):
    result = read(write("one.csv", 'text\nrash, then fever\n""\n"a, b"\n'))
    assert result.rows == [("one:1", "rash, then fever"), ("one:2", ""), ("one:3", "a, b")]


def test_unquoted_tabs_keep_their_quotes(write, read):
    path = write("bare.tsv", 'id\ttext\n1\t"it burns" she said\n2\t"open\n3\tok\n')
    assert read(path).rows == [("1", '"it burns" she said'), ("2", '"open'), ("3", "ok")]


@pytest.mark.parametrize("header", ["key,story", "narrative,text"])
def test_when_unsure_it_lists_the_columns(header, write, read):
    path = write("unsure.csv", f"{header}\n7,Rash\n")
    first, second = header.split(",")
    with pytest.raises(InputError, match=f"'{first}', '{second}'.*--text-column"):
        read(path)
    assert read(path, text_column=second.upper(), id_column=first).rows == [("7", "Rash")]


def test_a_cell_that_looks_like_a_header_does_not_swallow_rows(write, read):
    with pytest.raises(InputError, match="'key', 'story'"):
        read(write("data.csv", "key,story\n1,Rash\n2,notes\n3,Fever\n"))


def test_words_in_a_narrative_do_not_change_the_separator(write, read):
    text = "fever; rash; notes; cough"
    assert read(write("a.csv", f"site,text\nYork,{text}\n")).rows == [("a:1", text)]


def test_listing_columns_quotes_no_narrative(write, read):
    with pytest.raises(InputError) as error:
        read(write("bare.csv", "1,Jane Doe had a rash after her second dose of the vaccine\n"))
    assert "Jane" not in str(error.value)


def test_columns_are_carried(write, read):
    path = write("t.csv", table())
    assert read(path, keep_columns=["Site"]).documents[0].meta == {"columns": {"Site": "Leeds"}}
    with pytest.raises(InputError, match="no column is named 'age'"):
        read(path, keep_columns=["age"])


def test_an_ambiguous_date_is_counted_and_not_guessed(write, read):
    result = read(write("a.csv", "text,Start date\nRash,2021-04-03\nRash,03/04/2021\n"))
    assert [document.meta for document in result.documents] == [{"start_date": "2021-04-03"}, {}]
    assert result.losses == {
        "values of start_date that are unreadable or ambiguous (see --date-order)": 1
    }


MALFORMED = {
    "an unquoted comma": "2,rash, fever,",
    "a cut row": "2",
    "an unclosed quote": '2,"rash,x',
    "a stray quote": '2,"said "ouch" loudly",x',
}


@pytest.mark.parametrize("row", MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_row_is_reported_and_takes_no_other_with_it(row, write, read):
    path = write("bad.csv", f'id,text,site\n1,"a\nb",x\n{row}\n3,c,x\n4,"d",x\n')
    result = read(path)
    assert result.rows == [("1", "a\nb"), ("3", "c"), ("4", "d")]
    assert [error.partition(": ")[0] for error in result.errors] == [f"{path}, line 4"]
    with pytest.raises(InputError, match="line 4"):
        list(read_reports(path))


def test_quotes_that_never_close_do_not_take_quadratic_time(write, read):
    with pytest.raises(InputError, match="too many unclosed quotes"):
        read(write("open.csv", "id,text\n" + 'x","y\n' * 20_000))


def test_workbook(tmp_path, read):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Exported by the safety desk"])
    sheet = workbook.create_sheet("January")
    for row in (
        ["Cases"],
        [],
        ["ID", "Narrative", "Seen"],
        [1, "a_x000D_\nb", datetime(2024, 1, 5)],
    ):
        sheet.append(row)
    sheet["A4"].number_format = "0000000"
    sheet.append([])
    sheet.append([2.0, None])
    later = workbook.create_sheet("February")
    later.append(["ID", "Narrative", "Seen"])
    later.append(["03", "N/A"])
    workbook.save(tmp_path / "cases.xlsx")
    result = read(tmp_path / "cases.xlsx", keep_columns=["Seen"])
    assert result.rows == [("0000001", "a\r\nb"), ("2", ""), ("03", "N/A")]
    assert result.documents[0].meta["columns"] == {"Seen": "2024-01-05"}
    assert result.losses["sheets that hold no narratives ('Sheet')"] == 1


def test_a_narrative_that_was_stored_as_a_formula_is_kept(tmp_path, read):
    workbook = openpyxl.Workbook()
    for row in (["id", "text"], [1, "Rash"], [2, "=> fever"]):
        workbook.active.append(row)
    workbook.save(tmp_path / "cases.xlsx")
    assert read(tmp_path / "cases.xlsx").rows == [("1", "Rash"), ("2", "=> fever")]


def test_parquet(tmp_path, read):
    columns = {"case_id": [7, 8], "Narrative": ["Rash", None]}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet").rows == [("7", "Rash"), ("8", "")]


@pytest.mark.parametrize("name", ["t.pq", "t.bin", "t.parquet.gz", "t.xlsx.gz"])
def test_parquet_by_other_names_and_gzipped_tables(name, write, read):
    file = io.BytesIO()
    if "xlsx" in name:
        write_sheets([("a", ["id", "text"], [["7", "Rash"]])], file, Counter())
    else:
        pyarrow.parquet.write_table(pyarrow.table({"id": [7], "text": ["Rash"]}), file)
    content = gzip.compress(file.getvalue()) if name.endswith(".gz") else file.getvalue()
    assert read(write(name, content)).rows == [("7", "Rash")]
    with pytest.raises(InputError, match=r"cut or damaged|not a readable"):
        read(write(name, content[:-20]))


def test_a_parquet_list_holds_terms_but_no_narrative(tmp_path, read):
    columns = {"narrative": [["Rash.", "Itch."]], "story": ["Rash."], "pt": [["Rash", "Itch"]]}
    pyarrow.parquet.write_table(pyarrow.table(columns), path := tmp_path / "t.parquet")
    with pytest.raises(InputError, match="'narrative' holds lists or records"):
        read(path)
    [document] = read(path, text_column="story").documents
    assert document.meta["coded_events"] == ["Rash", "Itch"]


def test_text_that_looks_like_one_of_excels_codes_is_kept(tmp_path, read):
    text = "a_x000D_x0041_ _x005F_\rb_x"
    with (tmp_path / "t.xlsx").open("wb") as file:
        write_sheets([("a", ["id", "text"], [["7", text]])], file, Counter())
    stored = openpyxl.load_workbook(tmp_path / "t.xlsx").active["B2"].value
    assert unescape(stored) == text
    assert read(tmp_path / "t.xlsx").rows == [("7", text)]


@pytest.mark.parametrize(
    "line",
    [
        '{"id": "2", "text": "cut',
        "[1, 2]",
        '{"id": "2"}',
        '{"text": ["a"]}',
        '{"text": "a", "entities": [{"start": 0, "end": 9, "label": "AE"}]}',
        '{"text": "ab", "entities": [{"start": 0, "end": 1, "label": "AE", "text": "b"}]}',
        '{"text": "a", "meta": {"start_date": 5}}',
        "[" * 100_000,
    ],
    ids=lambda line: line[:30],
)
def test_a_malformed_json_line_is_reported(line, write, read):
    result = read(
        write("bad.jsonl", f'{{"id": 1, "text": "a"}}\n{line}\n{{"id": 3, "text": null}}')
    )
    assert result.rows == [("1", "a"), ("3", "")]
    assert len(result.errors) == 1
    assert "bad.jsonl, line 2: " in result.errors[0]


def test_a_json_array_streams_and_knows_its_lines(write, read):
    records = [{"id": str(number), "text": "rash " * 20} for number in range(2_000)]
    records[1_500]["text"] = 5
    text = json.dumps(records, indent=1)
    result = read(write("big.json", text))
    assert len(result.rows) == 1_999
    assert "line 6002: " in result.errors[0]
    with pytest.raises(InputError, match="not valid JSON"):
        read(write("cut.json", text[:-1]))
