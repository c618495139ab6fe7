import gzip
import zipfile

import pytest

from aetagger.document import MAX_NARRATIVE_LENGTH, Document
from aetagger.errors import InputError
from aetagger.formats.io import source
from aetagger.formats.reading import read_corpus, read_reports
from aetagger.formats.writing import write_documents


def test_line_ends_are_kept(write, read):
    [(id, text)] = read(write("note.txt", "Took aspirin.\r\nRash next day.")).rows
    assert (id, text[15:19]) == ("note", "Rash")


@pytest.mark.parametrize("text", ["", " ", "\n", "CASE EVENT DATE: 20140312"])
def test_nothing_is_a_report_without_a_narrative(text, write, read):
    [document] = read(write("note.txt", text)).documents
    assert (document.text, document.meta["no_narrative"]) == (text, True)


@pytest.mark.parametrize(
    "text",
    [
        "Rash, text, fever",
        "Summary\nRash",
        "Age\t4\nNarrative\tRash",
        "[redacted] had a rash",
        "<b>Rash</b>",
        "Took B-12",
    ],
)
def test_a_narrative_is_not_mistaken_for_another_format(text, write, read):
    assert read(write("note.txt", text)).rows == [("note", text)]


def test_one_report_per_line(write, read):
    rows = read(write("n.txt", "Rash\r\n\nFever\u2028too"), format="lines").rows
    assert rows == [("n:1", "Rash"), ("n:2", ""), ("n:3", "Fever\u2028too")]


def test_a_folder_is_read_in_order_and_accounts_for_every_file(tmp_path, write, read):
    for name in ("b.txt", "a.txt", "sub/a.txt", ".hidden.txt", "scan.pdf", "broken.xlsx"):
        write(name, "Rash")
    result = read(tmp_path)
    assert [id for id, _ in result.rows] == ["a", "b", "sub/a"]
    assert result.losses == {"files of an unknown type (.pdf)": 1}
    assert len(result.errors) == 1
    assert "broken.xlsx" in result.errors[0]


def test_linked_folders_are_read_once(tmp_path, write, read):
    write("set/a.txt", "Rash")
    (tmp_path / "set/more").symlink_to(write("other/b.txt", "Fever").parent)
    (tmp_path / "set/loop").symlink_to(tmp_path / "set")
    assert read(tmp_path / "set").rows == [("a", "Rash"), ("more/b", "Fever")]


def test_a_zip_is_read_like_a_folder(tmp_path, read):
    with zipfile.ZipFile(tmp_path / "brat.zip", "w") as archive:
        archive.writestr("set/a.txt", "Rash")
        archive.writestr("set/a.ann", "T1\tAE 0 4\tRash\n")
        archive.writestr("__MACOSX/set/._a.txt", "\0")
    result = read(tmp_path / "brat.zip")
    assert (result.rows, result.spans) == ([("set/a", "Rash")], [("Rash", "AE")])


def test_a_missing_file_is_refused_before_reading(tmp_path, write):
    with pytest.raises(InputError, match=r"gone\.csv: no such file"):
        read_reports([write("a.txt", "Rash"), tmp_path / "gone.csv"])


@pytest.mark.parametrize(
    "name", ["a.zip", "a.xlsx", "a.parquet", "a.csv.gz", "a.xml", "a.json", "a.docx", "a.txt"]
)
def test_a_damaged_file_is_named(name, write):
    with pytest.raises(InputError, match=name):
        list(read_reports(write(name, b"PK\x03\x04\0\0\0\0\xff")))


def test_a_cut_gzip_file_is_not_taken_for_whole(write, read):
    with pytest.raises(InputError, match="cut or damaged"):
        read(write("a.csv.gz", gzip.compress(b"id,text\n1,Rash\n2,Fever\n")[:-6]))


def test_limit_on_narrative_length(write, read):
    result = read(write("a.csv", f"id,text\n1,{'a' * (MAX_NARRATIVE_LENGTH + 1)}\n2,Rash\n"))
    assert result.rows == [("2", "Rash")]
    assert "line 2" in result.errors[0]
    assert "10,000,000" in result.errors[0]


def test_limit_on_a_line(write, read, monkeypatch):
    monkeypatch.setattr(source, "MAX_UNBROKEN_LENGTH", 100)
    with pytest.raises(InputError, match="limit for one line"):
        read(write("a.jsonl", "x" * 100_000))


@pytest.mark.parametrize("name", ["bomb.zip", "bomb.xlsx", "bomb.txt.gz"])
def test_limit_on_expansion(name, tmp_path, write, read):
    content = b" " * 20_000_000
    if name.endswith(".gz"):
        write(name, gzip.compress(content))
    else:
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.txt", content)
    with pytest.raises(InputError, match="expansion is 500 times"):
        read(tmp_path / name)


def test_a_review_page_is_refused(tmp_path, read):
    write_documents([Document("Rash")], tmp_path / "a.html")
    with pytest.raises(InputError, match="review page"):
        read(tmp_path / "a.html")


def test_an_empty_path_is_not_the_current_folder():
    for call in (read_reports, read_corpus, lambda path: write_documents([], path)):
        with pytest.raises(InputError, match="path is empty"):
            call("")


def test_a_files_name_is_inert_in_an_error(tmp_path):
    with pytest.raises(InputError) as error:
        read_reports(tmp_path / "a\x1b[2J\nb.csv")
    assert str(error.value).isprintable()
