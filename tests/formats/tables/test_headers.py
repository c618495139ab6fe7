import logging

import openpyxl
import pytest

from aetagger.errors import InputError
from aetagger.formats.writing import write_documents


@pytest.mark.parametrize(
    "name",
    [
        *("Clinical Narrative", "narrative_en", "SAENarrativeText", "Case narrative (H.1)"),
        *("Description of Event or Problem", "AE details", "Reaction description"),
    ],
)
def test_a_weak_name_never_wins_and_the_choice_is_said(name, write, read, caplog):
    path = write("a.csv", f"Case ID,Comments,{name},Narrative date\n1,Called twice,GI bleed,\n")
    with caplog.at_level(logging.INFO, "aetagger"):
        assert read(path).rows == [("1", "GI bleed")]
    assert f"read as a table; narrative column {name!r}, ID column 'Case ID'" in caplog.text


@pytest.mark.parametrize(
    "header",
    ["Adverse Event,Notes", "Story,Comments", "Field,Description", "Narrative,Final narrative"],
)
def test_two_plausible_columns_are_refused(header, write, read):
    with pytest.raises(InputError, match="--text-column"):
        read(write("a.csv", f"{header}\nShe bled for two days after aspirin,Called\n"))


def test_a_weak_name_serves_when_it_has_no_rival(write, read):
    path = write("a.csv", "id,Event date,Description\n1,2021-01-01,Rash after aspirin\n")
    assert read(path).rows == [("1", "Rash after aspirin")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Jane Roe,1961-04-02,MRN 4471920,Rash.\nJohn Doe,1950-01-01,MRN 1,Fever\n"),
        ("a.csv", "jane,roe,rash\n"),
        ("a.tsv", "Case ID\tJane Roe\t4471920\n"),
        ("a.json", '{"Jane Roe": "Rash", "4471920": "Fever"}'),
        (
            "a.jsonl",
            '{"id": "4471920", "text": "a", "entities": [{"start": 0, "end": 9, "label": "AE"}]}',
        ),
        ("a.jsonl", '{"text": "a", "meta": {"date_order": "Jane Roe"}}'),
    ],
)
def test_an_error_quotes_nobodys_data(name, content, write, read):
    try:
        [message] = read(write(name, content)).errors
    except InputError as error:
        message = str(error)
    assert not any(word in message.lower() for word in ("jane", "roe", "1961", "4471920"))


@pytest.mark.parametrize("above", ["7,Rash", "She had anaphylaxis after penicillin."])
def test_a_report_above_the_header_is_no_title(above, write, read):
    result = read(write("a.csv", f"Exported on Monday.\n{above}\nid,narrative\n1,Fever\n"))
    assert (result.rows, result.losses) == ([("1", "Fever")], {"title rows above a header": 1})
    assert "line 2: this row is above the header" in result.errors[0]


def test_a_total_is_no_report(write, read):
    result = read(write("a.csv", "id,narrative,cost\n1,Fever,3\nTotal,,3\n"))
    assert (result.rows, result.losses) == ([("1", "Fever")], {"rows of totals or notes": 1})


def test_our_table_of_entities_is_no_input(tmp_path, write, read):
    write_documents(read(write("note.txt", "Rash")).documents, tmp_path / "out.csv")
    with pytest.raises(InputError, match="table of entities"):
        read(tmp_path / "out.csv")


@pytest.mark.parametrize(
    "cell", ["Rash; Pain, chest", "Rash|Pain, chest", "['Rash', 'Pain, chest']"]
)
def test_coded_events(cell, write, read):
    usual = read(write("a.csv", f'text,MedDRA PT\na,"{cell}"\nb,\n')).documents
    named = read(write("b.csv", f'text,codes\na,"{cell}"\nb,N/A\n'), terms_column="codes").documents
    for documents in (usual, named):
        assert [one.meta for one in documents] == [{"coded_events": ["Rash", "Pain, chest"]}, {}]


DICTIONARY = [["Field", "Description"], ["Case ID", "The ID"], ["Narrative", "What happened"]]
DRUGS = [["Case ID", "Drug", "Comments"], ["A", "aspirin", "can cause bleeding"]]


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook(write_only=True)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return workbook


def test_other_sheets_are_passed_over_and_named(workbook, read):
    cases = [["Case ID", "Narrative"], ["A", "Rash"]]
    result = read(
        workbook(Key=DICTIONARY, Cases=cases, Drugs=DRUGS, More=[["Narrative"], ["Cough"]])
    )
    assert result.rows == [("A", "Rash"), ("a:More:1", "Cough")]
    assert list(result.losses) == [
        f"sheets that hold no narratives ({t!r})" for t in ("Key", "Drugs")
    ]


def test_sheets_with_equally_weak_names_are_refused(workbook, read):
    path = workbook(Cases=[["Case ID", "Description"], ["A", "Rash"]], Drugs=DRUGS, Key=DICTIONARY)
    with pytest.raises(InputError, match=r"'Cases' or 'Drugs'.*--text-column"):
        read(path)
    assert read(path, text_column="Description").rows == [("A", "Rash")]
