import pytest

from aetagger.formats.tables.small_tables import read_table

ROWS = [["term", "label"], ["pain, chest", "AE"], ["zorvalimab", "Medication"]]


@pytest.mark.parametrize(
    "text",
    [
        'term,label\n"pain, chest",AE\n\nzorvalimab, Medication,\n',
        "term\tlabel\npain, chest\tAE\nzorvalimab\tMedication\n",
        "sep=;\r\nterm;label\r\npain, chest;AE\r\n;\r\nzorvalimab;Medication",
    ],
)
def test_any_separator(text, write):
    assert read_table(write("a.csv", text)) == ROWS


def test_a_list_keeps_its_commas(write):
    assert read_table(write("a.txt", "rash\npain, chest\nfever\n"))[1] == ["pain, chest"]
