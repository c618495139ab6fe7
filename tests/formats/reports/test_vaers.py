import gzip

import pytest

from aetagger.errors import InputError

DATA = """\
VAERS_ID,SYMPTOM_TEXT,AGE_YRS,CAGE_YR,CAGE_MO,SEX,DIED,DATEDIED,L_THREAT,HOSPITAL,DISABLE,RECOVD
11,a,63.0,,,F,Y,01/09/2021,,Y,,N
12,b,,1,0.5,U,,,,,,Y
13,c,,,,M,,,,,,
"""
VAX = """\
VAERS_ID,VAX_TYPE,VAX_MANU,VAX_LOT,VAX_NAME
012,F,ACME,Unk,FLU
011,C,ACME,A1,COV (ZOR)
99,F,,,FLU
"""


def test_the_reports_own_fields(write, read):
    write("VAERSVAX.csv", VAX)
    died, well, _ = (one.meta for one in read(write("VAERSDATA.csv", DATA)).documents)
    assert (
        died.items()
        >= {
            "age": 63,
            "sex": "female",
            "seriousness": ["death", "hospitalisation"],
            "serious": True,
            "outcome": "fatal",
            "death_date": "2021-01-09",
            "lots": ["A1"],
            "drug_roles": {"COV (ZOR)": "suspect"},
        }.items()
    )
    assert (
        well.items()
        >= {
            "age": 1.5,
            "seriousness": [],
            "serious": False,
            "outcome": "recovered",
            "coded_drugs": ["FLU (ACME)"],
        }.items()
    )
    assert not well.keys() & {"sex", "lots"}


def test_a_table_without_the_boxes_does_not_say_that_a_report_is_not_serious(write, read):
    [document] = read(write("a.csv", "VAERS_ID,SYMPTOM_TEXT,DIED\n1,a,\n")).documents
    assert "serious" not in document.meta


@pytest.mark.parametrize(
    ("data", "vax"),
    [
        ("2021VAERSDATA (1).csv", "2021VAERSVAX.csv"),
        ("2021VAERSDATA.csv.gz", "2021VAERSVAX.csv"),
        ("2021vaersdata.csv", "2021VAERSVAX - Copy.csv.gz"),
    ],
)
def test_files_that_were_saved_again_are_joined_and_the_rest_counted(data, vax, write, read):
    for name, text in ((data, DATA), (vax, VAX), ("2020VAERSVAX.csv", VAX.replace("ZOR", "OLD"))):
        path = write(name, gzip.compress(text.encode()) if name.endswith(".gz") else text)
    result = read(path.with_name(data))
    drugs = [one.meta.get("coded_drugs") for one in result.documents]
    assert drugs == [["COV (ZOR)"], ["FLU (ACME)"], None]
    assert result.losses == {
        f"rows of {vax} that match no report": 1,
        f"fields of reports that have no row in {vax}": 1,
    }


def test_two_files_that_could_be_joined_are_refused(write, read):
    write("VAERSVAX (1).csv", VAX)
    write("VAERSVAX (2).csv", VAX)
    with pytest.raises(InputError, match="cannot tell whether to join"):
        read(write("VAERSDATA.csv", DATA))


def test_rows_in_any_order_and_over_many_batches(write, read):
    ids = [str(number * 37 % 601 + 1) for number in range(601)]
    rows = (f"{id},{kind}{id}\n" for kind in "AB" for id in sorted(ids))
    write("VAERSSYMPTOMS.csv", "".join(["VAERS_ID,SYMPTOM1\n", *rows]))
    result = read(write("VAERSDATA.csv", "VAERS_ID,SYMPTOM_TEXT\n" + ",a\n".join([*ids, ""])))
    assert [one.meta["coded_events"] for one in result.documents] == [
        [f"A{id}", f"B{id}"] for id in ids
    ]
    assert not result.losses
