"""The terminal view, on invented reports."""

import pytest

from aetagger.document import Concept, Document, Entity, Fact, Term
from aetagger.formats.views.terminal import show


@pytest.fixture
def shown(capsys):
    def lines(document):
        show([document])
        return capsys.readouterr().out.rstrip().splitlines()

    return lines


def test_the_case_follows_the_narrative(shown):
    entities = [
        Entity(0, 5, "Medication", role="suspect"),
        Entity(7, 12, "AE", concept=Concept("H1", "Urticaria", "house", "1"), onset_days=0),
        Entity(14, 18, "AE", assertion="possible"),
        Entity(23, 28, "AE", assertion="negated"),
    ]
    facts = [
        Fact("age", 1 / 12, 0, 1),
        Fact("action", "withdrawn", 0, 1, entity=0),
        Fact("seriousness", "hospitalisation", 0, 1),
        Fact("outcome", "recovered", 0, 1),
    ]
    assert shown(Document("Zorva: hives, itch? No fever.", entities, "R-1", facts=facts)) == [
        "R-1",
        "[Zorva](Medication, suspect): [hives](AE), [itch](AE, possible)? No [fever](AE, negated).",
        "  Age            0.0833",
        "  Suspect drugs  zorva [withdrawn]",
        "  Events         Urticaria [H1; day 0]",
        "                 itch [uncoded; possible]",
        "  Seriousness    hospitalisation",
        "  Outcome        recovered",
    ]


def test_a_report_without_a_narrative_shows_its_fields(shown):
    meta = {"no_narrative": True, "age": 0, "serious": True}
    assert shown(Document("", id="R-2", meta=meta))[1:] == [
        "(no narrative)",
        "  Age            0",
        "  Seriousness    serious",
    ]


def test_fields_and_terms_cannot_move_the_cursor_or_add_a_line(shown):
    terms = [Term("Red\nskin", 0.9, 0, 1), Term("Itch", 0.8, 0, 1)]
    assert shown(Document("Red.", id="R-3", meta={"lots": ["A1\x1b[2J"]}, terms=terms))[2:] == [
        "  Lots           A1\ufffd[2J",
        "  Terms          Red skin",
        "                 Itch",
    ]
