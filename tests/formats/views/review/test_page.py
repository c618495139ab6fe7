import io

import pytest

from aetagger.document import Document, Entity, Time
from aetagger.errors import InputError
from aetagger.formats.views.review.cards import Moment, to_card
from aetagger.formats.views.review.page import write_review


def test_each_report_is_written_before_the_next_is_read():
    file = io.BytesIO()

    def documents():
        yield Document("first narrative")
        assert b"first narrative" in file.getvalue()
        yield Document("second narrative")

    write_review(documents(), file)
    assert b"second narrative" in file.getvalue()


def test_the_file_is_utf8_and_does_nothing_to_a_terminal():
    file = io.BytesIO()
    write_review([Document("\x1b[2J\x9b\ud800", id="\x07"), Document("\x9b")], file)
    assert not set(file.getvalue().decode()) & set("\x1b\x9b\x07")


def test_a_span_past_the_end_is_refused():
    with pytest.raises(InputError, match="document 2"):
        write_review([Document(""), Document("Rash", [Entity(0, 9, "AE")])], io.BytesIO())


def test_only_known_metadata_reaches_the_page():
    meta = {"coded_drugs": ["A", "B"], "onset_days": 0, "columns": {"age": "7", "sex": ""}, "x": 1}
    facts = to_card(Document("", meta=meta))["facts"]
    assert facts == [("Days to onset", "0"), ("Coded drugs", "A; B"), ("age", "7")]


def test_a_drug_is_listed_again_only_if_it_says_something_new(case):
    assert [drug["mention"] for drug in to_card(case)["drugs"]] == [0]
    case.entities[7].assertion = "negated"
    assert [drug["mention"] for drug in to_card(case)["drugs"]] == [0, 7]


def test_the_timeline_puts_what_can_be_placed_first():
    times = [
        Time(0, 1, "later", "relative"),
        Time(0, 1, "May 2020", "date", "2020-05"),
        Time(0, 1, "for 3 days", "duration", "P3D"),
        Time(0, 1, "the day before", "relative", days=-1),
    ]
    entities = [Entity(0, 1, "AE", time=0), Entity(0, 1, "AE", onset_days=2)]
    assert to_card(Document("x", entities, times=times))["timeline"] == [
        Moment(-1, None, "the day before"),
        Moment(2, None, "", [1]),
        Moment(None, "2020-05", "May 2020"),
        Moment(None, None, "later", [0]),
    ]
