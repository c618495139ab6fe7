"""Stray quotes must neither join reports nor invent them, and sound quotes must be believed."""

import csv
import io

import pytest

TEXTS = ['"Rash after aspirin.', "Fever.", "Cough.", 'Swelling measured 2"', "Hives."]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("id", ["{}", "US-AB-00{}"])
@pytest.mark.parametrize(
    "header", ["id narrative", "narrative id", "site id narrative x", "site narrative x"]
)
def test_two_stray_quotes_do_not_join_rows(header, id, separator, write, read):
    names = header.split()
    rows = [
        [{"id": id.format(number), "narrative": text}.get(name, "York") for name in names]
        for number, text in enumerate(TEXTS, 1)
    ]
    result = read(write("a.csv", "\n".join(map(separator.join, [names, *rows]))))
    texts = [text for _, text in result.rows]
    if separator in "\t|":
        assert (texts, result.errors) == (TEXTS, [])
    else:
        [error] = result.errors
        assert texts == (TEXTS[1:] if "line 2:" in error else TEXTS[4:])
        assert "line 2:" in error or "lines 2-5:" in error


BROKEN = '"Rash after aspirin.\nHe said "stop" and left.\nJane Roe, aged 54 had a seizure.\nEnd."'


@pytest.mark.parametrize(
    "table",
    [
        f"id,narrative\n1,{BROKEN}\n2,Hives.\n",
        f"site,narrative\nYork,{BROKEN}\nHull,Hives.\n",
        f"narrative,id\n{BROKEN},1\nHives.,2\n",
        f"id\tnarrative\n1\t{BROKEN}\n2\tHives.\n",
        f"narrative\n{BROKEN}\nHives.\n",
    ],
)
def test_the_lines_of_a_broken_cell_become_no_report(table, write, read):
    result = read(write("a.csv", table))
    assert [text for _, text in result.rows] == ["Hives."]
    [error] = result.errors
    assert "lines 2-5: a quote" in error


def test_ids_without_digits(write, read):
    result = read(write("a.csv", 'id,text\nA,"Rash\nB,Fever\nC,Lump of 2"\nD,Cough\n'))
    assert result.rows == [("D", "Cough")]
    assert "lines 2-4: a quote" in result.errors[0]


def test_an_unquoted_line_break_invents_no_report(write, read):
    result = read(write("a.csv", "id,text\n1,Rash in\nJane Roe, aged 54\n2,Hives\n3,Cough\n"))
    assert [id for id, _ in result.rows] == ["1", "2", "3"]
    assert "line 3: this line has no ID" in result.errors[0]


@pytest.mark.parametrize(
    "text", ["Took\n2,000 mg", "Doses:\n2, then a rash\n3, then fever", "T was\n101,lasted a day"]
)
def test_lines_of_a_quoted_narrative_may_start_with_numbers(text, write, read):
    rows = [("1", text), ("2", "Hives"), ("3", "Cough")]
    csv.writer(table := io.StringIO()).writerows([("id", "text"), *rows])
    result = read(write("a.csv", table.getvalue()))
    assert (result.rows, result.errors) == (rows, [])
