import json

import pytest

from aetagger import Document
from aetagger.formats.reading import read_reports


@pytest.fixture
def fields(write, read):
    """Read one row, given with bars between its cells. Return its `meta`, and the count lost."""

    def fields(names, cells):
        result = read(write("a.psv", f"id|narrative|{names}\n1|Rash.|{cells}\n"))
        return result.documents[0].meta, result.losses.total()

    return fields


@pytest.mark.parametrize(
    ("names", "cells", "years"),
    [
        ("Age", "58", 58),
        ("Age", "0", 0),
        ("Age", "５８", 58),
        ("Patient's age", "1,5", 1.5),
        ("Age of patient (yrs)", " 58.0 ", 58),
        ("Age at onset", "58 YR", 58),
        ("Age", "58 y/o", 58),
        ("Age", "58-year-old", 58),
        ("Age", "58 Year(s)", 58),
        ("Age (years)", "18 months", 1.5),
        ("Age", "1 year, 6 mos", 1.5),
        ("age_in_months", "18", 1.5),
        ("Age|Age unit", "18|Month(s)", 1.5),
        ("Age|Age (unit of measure)", "18|mos", 1.5),
        ("Age|Unit", "18|M", 1.5),
        ("Age|Dose|Unit", "18|5|mg", 18),
        ("patientonsetage|patientonsetageunit", "18|802", 1.5),
        ("Age (years)|Age (months)", "|18", 1.5),
        ("Reporter age|Age", "40|7", 7),
        ("Age|Patient age", "40|7", 7),
    ],
)
def test_ages(names, cells, years, fields):
    assert fields(names, cells) == ({"age": years}, 0)


@pytest.mark.parametrize(
    ("names", "cells", "expected"),
    [
        ("Gender", "f", {"sex": "female"}),
        ("Sex (M/F)", "Man ", {"sex": "male"}),
        ("Serious?", "Yes", {"serious": True}),
        ("is_serious", "0", {"serious": False, "seriousness": []}),
        ("Seriousness", "Non-Serious", {"serious": False, "seriousness": []}),
        ("Outcome", "Not recovered/Not resolved", {"outcome": "not_recovered"}),
        ("Reaction outcome", "Recovered; Recovering", {"outcome": "recovering"}),
        ("Outcome", "Unknown", {"outcome": "unknown"}),
        (
            "Serious|Outcomes",
            "No|Hospitalized;Died",
            {"serious": True, "seriousness": ["death", "hospitalisation"], "outcome": "fatal"},
        ),
    ],
)
def test_sex_seriousness_and_outcome(names, cells, expected, fields):
    assert fields(names, cells) == (expected, 0)


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        *(("Age", age) for age in ("60s", "40-49", ">89", "58M", "999", "-1", "5-Dec", "adult")),
        ("Age", "1-2 years"),
        ("Age", "1,234 days"),
        ("Age", "2 years 3 years"),
        ("Age|Age unit", "18|"),
        ("Age (years)|Age (months)", "1|6"),
        ("Age|Age", "40|"),
        ("Age|Age.1", "40|7"),
        ("Sex", "1"),
        ("Sex", "0"),
        ("Sex", "F?"),
        ("Serious", "2"),
        ("Seriousness", "1"),
        ("Seriousness", "Severe"),
        ("Outcome", "Yes"),
        ("Outcome", "Recovered, then worse"),
    ],
)
def test_an_unclear_value_is_counted(names, cells, fields):
    assert fields(names, cells) == ({}, 1)


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        ("Age|Sex|Serious|Outcome", "|U|Unknown|N/A"),
        ("Reporter sex|Age of reporter|Mother's age|Gestational age|Aged", "F|40|30|12|58"),
    ],
)
def test_blanks_and_other_peoples_columns_give_nothing(names, cells, fields):
    assert fields(names, cells) == ({}, 0)


def test_a_vaers_table_with_plain_names(fields):
    meta, _ = fields("VAERS_ID|Age|Sex", "9|58|F")
    assert meta.items() >= {"age": 58, "sex": "female"}.items()


def test_json_keys_are_read_like_columns(write):
    path = write("a.jsonl", json.dumps({"id": 1, "text": "Rash.", "age": 58.0, "serious": True}))
    assert list(read_reports(path)) == [Document("Rash.", [], "1", {"age": 58, "serious": True})]
