"""Every term here is invented."""

from collections import Counter

import pytest

from aetagger import Document
from aetagger.taggers.coded_reports import coded_documents, weighted_reports


def terms_of(*arguments):
    return [document.meta["coded_events"] for document in coded_documents(*arguments)]


def test_a_term_takes_its_commonest_spelling():
    cells = [["HEAT", " Heat"], "Heat; Red  spots", []]
    assert terms_of(["a", "b", "c"], cells) == [["Heat"], ["Heat", "Red spots"], []]


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["Heat, Spots", "Spots", "Heat"], ["Heat", "Spots"]),
        (["Spots, raised", "Spots, flat", "Spots"], ["Spots, raised"]),
        (["Heat, Spots", "Spots; Heat", "Spots"], ["Heat, Spots"]),
    ],
)
def test_commas_part_terms_only_in_lists(cells, first):
    assert terms_of(["a", "b", "c"], cells)[0] == first


def test_a_row_for_each_term_is_one_report():
    cells = ["Heat", "Spots", "Spots"]
    with_ids = [Document("a", id="1"), Document("a", id="2"), Document("a", id="1")]
    assert terms_of(with_ids, cells) == [["Heat", "Spots"], ["Spots"]]
    assert terms_of(["a", "a", "a"], cells) == [["Heat", "Spots"], ["Spots"]]


def test_what_is_left_out_is_counted():
    left_out = Counter()
    cells = [["Heat"], None, float("nan"), ["Heat"]]
    assert terms_of(["a", "b", "c", " "], cells, left_out) == [["Heat"]]
    assert left_out == {"reports with no coded terms": 2, "reports with no narrative": 1}


def test_old_reports_weigh_less_and_a_mistyped_year_changes_nothing():
    dates = ["2018-01-01", "1990-01-01", None, "2201-01-01", *["2021-01-01"] * 1000]
    documents = [Document("a", meta={"received_date": one, "coded_events": []}) for one in dates]
    weights = [report.weight for report in weighted_reports(documents, 3)]
    assert weights[:5] == pytest.approx([0.5, 0.005, 1, 1, 1], abs=0.001)
    assert {report.weight for report in weighted_reports(documents, None)} == {1}
