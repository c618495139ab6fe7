import pytest

from aetagger.errors import InputError

NAMES = ["VAERS ID", "Vaccine", "Symptoms", "Event Category"]
HEADER = ["Notes", *(name + end for name in NAMES for end in ("", " Code"))]
FAINT = 'Said she felt "faint", at 5"'
ROWS = [
    ("9000001-1", "COV (ZOR)", "DIZZY", "Hospitalized", FAINT),
    ("9000002-1", "FLU", "RASH", "Emergency Room *", "Rash."),
    ("9000001-1", "COV (ZOR)", "FALL", "Life Threatening", FAINT),
]
NOTES = '"Total"\t"x"\r\n"---"\r\n"Dataset: "invented""\r\nCaveats:\r\n"1. A note."\r\n'


def export(rows):
    lines = ["\t".join([*(f'"{name}"' for name in HEADER), "Adverse Event Description"])]
    for *values, text in rows:
        lines.append("\t".join(["", *(f'"{v}"' for v in values for _ in "12"), f'"{text}"']))
    return "\r\n".join([*lines, NOTES])


@pytest.mark.parametrize("name", ["a.txt", "a.tsv", "a.xls"])
def test_the_rows_of_a_report_become_one(name, write, read):
    result = read(write(name, export(ROWS[:2]) + export(ROWS[2:])))
    assert (result.rows, result.errors) == ([("9000001-1", FAINT), ("9000002-1", "Rash.")], [])
    first, second = (document.meta for document in result.documents)
    assert (first["coded_drugs"], first["coded_events"]) == (["COV (ZOR)"], ["DIZZY", "FALL"])
    assert first["seriousness"] == ["life_threatening", "hospitalisation"]
    assert "seriousness" not in second


def test_an_export_of_counts_is_refused(write, read):
    text = f'"Notes"\t"Sex"\t"Sex Code"\tEvents Reported\r\n\t"Male"\t"M"\t3\r\n{NOTES}'
    with pytest.raises(InputError, match="WONDER export holds no narratives"):
        read(write("a.txt", text))
