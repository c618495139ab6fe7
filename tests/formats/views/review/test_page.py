import io

import pytest

from aetagger.document import Document, Entity
from aetagger.errors import InputError
from aetagger.formats.views.review.cards import to_card
from aetagger.formats.views.review.legend import to_legend
from aetagger.formats.views.review.page import write_review
from aetagger.labels import FAERS_LABELS


def page_of(documents):
    file = io.BytesIO()
    write_review(documents, file)
    return file.getvalue()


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
    meta = {"coded_drugs": ["A", "B"], "onset_days": 0, "columns": {"age": "7", "sex": ""}}
    document = Document("", meta={**meta, "reporter": "Ann Invented"})
    fields = to_card(document, {})["fields"]
    assert fields == [("Days to onset", "0"), ("Coded drugs", "A; B"), ("age", "7")]
    assert b"Invented" not in page_of([document])


def test_the_title_by_which_readers_know_a_page_comes_early():
    page = page_of([])
    assert page.startswith(b"<!doctype html>")
    assert b"<title>aetagger review</title>" in page[:2000]


def test_a_page_offers_every_faers_label_or_else_its_own():
    def offered(meanings):
        return {one["name"]: one["meaning"] for one in to_legend(meanings, [], "")["labels"]}

    assert tuple(offered({"AE": "event"})) == FAERS_LABELS
    assert offered({"Arznei": "drug", "AE": "event"}) == {"AE": "event", "Arznei": "drug"}
