import pytest

from aetagger.formats.io.dates import parse_date


@pytest.mark.parametrize(
    "written",
    [
        *("2023-03-25", "2023/3/25", "2023.03.25", "20230325", "2023-03-25T10:00:00Z"),
        *("25/03/2023", "3/25/2023 10:00", "25.03.2023", "25-03-2023", "25-MAR-2023", "25MAR2023"),
        *("25-Mar-23", "25th March 2023", "March 25, 2023", "Saturday, March 25, 2023"),
    ],
)
def test_a_date_with_one_reading(written):
    assert parse_date(written) == "2023-03-25"


@pytest.mark.parametrize(
    "written",
    [
        "03/04/2021",
        "25/03/23",
        "March 2023",
        "Mar-23",
        "2023-03",
        "30/02/2023",
        "45010",
        "25 Mar 10:30",
    ],
)
def test_a_date_with_two_readings_or_no_day(written):
    assert parse_date(written) is None


def test_the_order_settles_it(write, read):
    path = write("a.csv", "text,start_date\nRash,03/04/2021\n")
    [document] = read(path, date_order="day_first").documents
    assert document.meta == {"start_date": "2021-04-03", "date_order": "day_first"}


def test_vaers_is_month_first_unless_a_date_shows_otherwise(write, read):
    table = "VAERS_ID,SYMPTOM_TEXT,VAX_DATE\n1,Rash,3/4/21\n"
    assert read(write("a.csv", table)).documents[0].meta["start_date"] == "2021-03-04"
    result = read(write("b.csv", f"{table}2,Rash,25/03/2021\n"))
    assert [one.meta.get("start_date") for one in result.documents] == [None, "2021-03-25"]
    assert sum(result.losses.values()) == 1
