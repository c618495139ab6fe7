"""Counts that can be trusted. All reports are invented."""

import pytest

from aetagger.document import Document, Entity
from aetagger.formats.tables.columns import cell_text
from aetagger.formats.views.case.listing_rows import LISTED_ASSERTIONS, LISTING_COLUMNS, listing_row
from aetagger.formats.views.case.reduction import case_of


def report(id, drug, *events, **meta):
    """`events` are pairs of a word and its assertion."""
    text = " ".join([drug, *(word for word, _ in events)])
    entities = [Entity(0, len(drug), "Medication", assertion="present", role="suspect")]
    for word, assertion in events:
        start = text.index(word, entities[-1].end)
        entities.append(Entity(start, start + len(word), "AE", assertion=assertion))
    return Document(text, entities, id, meta)


@pytest.fixture
def reports():
    return [
        report("A", "Zorva", ("anaphylaxis", "present"), seriousness=["hospitalisation"]),
        report("B", "Zorva", ("anaphylaxis", "negated"), ("rash", "present"), seriousness=[]),
        report("C", "Quilix", ("rash", "present"), ("rash", "present"), coded_events=["Spots"]),
        Document("Anaphylaxis, untagged.", id="D"),
        Document("No rash.", [Entity(3, 7, "AE", assertion="negated")], "E", {"outcome": "fatal"}),
    ]


def test_filters_combine_and_reset(review, case):
    page = review([case, Document("Took aspirin.", [Entity(5, 12, "Medication")], "R-2")])
    page.get_by_label("Only AE").click()
    assert page.texts("mark") == ["bleed", "epistaxis", "chest\npain"]
    assert page.texts("#status") == ["1 of 2 reports match"]
    page.tick("negated")
    assert page.texts("mark") == ["bleed", "epistaxis"]
    page.fill("#highest", "0.5")
    assert page.texts("mark") == ["bleed"]
    page.fill("#lowest", "0.41")
    assert page.texts("#status") == ["0 of 2 reports match"]
    page.get_by_text("Reset filters").click()
    page.fill("#lowest", "0.99")
    assert page.texts("mark") == ["warfarin", "aspirin"]


def test_search_reaches_text_ids_and_concepts(review, case):
    page = review([case, Document("Chest pain (mild).", [Entity(0, 10, "AE", "", 1, "present")])])
    for query, expected in [
        ("chest  PAIN", ["R-1", "Report 2"]),
        ("(mild", ["Report 2"]),
        ("nasal", ["R-1"]),
        ("r-1", ["R-1"]),
        ("warfarin 5", ["R-1"]),
        (".*", []),
    ]:
        page.fill("#search", query)
        assert page.texts("h2") == expected


def test_search_ignores_accents_hyphens_and_apostrophes(review):
    alike = [
        ["Guillain-Barré", "GUILLAIN BARRE", "guillain\u2013barre\u0301", "Guillain-\nBarre"],
        ["Bell's palsy", "Bell’s palsy", "Bell´s Palsy", "bells palsy"],
        ["light-headed", "lightheaded"],
    ]
    others = ["extra shot", "12 days"]
    page = review(
        Document(text) for text in [*(text for group in alike for text in group), *others]
    )
    for group in alike:
        for query in group:
            page.fill("#search", query)
            assert page.texts(".narrative") == group
    for query in ("rash", "1-2"):
        page.fill("#search", query)
        assert page.texts(".narrative") == []


def test_a_search_counts_only_matches_that_pass_the_filters(review, reports):
    page = review(reports)
    page.fill("#search", "anaphylaxis")
    assert page.texts("h2") == ["A", "B", "D"]
    page.tick("negated")
    assert page.texts("h2") == ["A", "D"]
    assert (
        "untagged words: 1. Left out, as no match passes the filters: 1."
        in page.texts("#applied")[0]
    )
    page.check("#mentions-only")
    assert page.texts("h2") == ["A"]
    page.uncheck("#mentions-only")
    page.get_by_label("Only negated").click()
    assert page.texts("h2") == ["B"]


def test_no_filter_makes_a_denied_mention_look_present(review, reports):
    page = review(reports[1:2])
    struck = """(nodes) => nodes.filter((node) =>
        getComputedStyle(node).textDecorationLine === 'line-through')
        .map((node) => node.textContent)"""
    for name in ("negated", "AE"):
        page.tick(name)
        assert page.eval_on_selector_all(".narrative > *", struck) == ["anaphylaxis"]
        assert page.glance()["Denied"] == "anaphylaxis"
        page.tick(name)


def test_counts_are_reports_and_follow_the_other_filters(review, reports):
    page = review(reports)
    assert page.counts("events") == {"rash": "2", "anaphylaxis": "1", "Death": "1"}
    assert page.counts("labels") == {"Medication": "3", "AE": "4"}
    assert page.counts("seriousness")["serious"] == "2"
    page.tick("zorva")
    assert page.counts("events") == {"anaphylaxis": "1", "rash": "1"}
    assert page.counts("products") == {"zorva": "2", "quilix": "1"}
    page.tick("rash")
    assert page.texts("h2") == ["B"]
    page.tick("anaphylaxis")
    assert page.texts("h2") == ["A", "B"]
    page.tick("hospitalisation")
    assert page.texts("h2") == ["A"]
    assert page.evaluate("document.activeElement.parentElement.textContent") == "hospitalisation"
    page.click("#reset")
    page.tick("Spots")
    assert page.texts("h2") == ["C"]


def test_hiding_denied_mentions_loses_no_death(review, reports):
    page = review(reports)
    page.tick("negated")
    assert page.counts("seriousness")["death"] == "1"
    page.tick("death")
    assert page.texts("h2") == ["E"]


def test_a_rare_event_can_be_found(review):
    page = review(report("", "Zorva", (f"event{letter}", "present")) for letter in "abcdefgh")
    assert len(page.counts("events")) == 6
    page.get_by_text("2 more").click()
    assert len(page.counts("events")) == 8
    page.get_by_label("Find an event").fill("nth")
    assert page.counts("events") == {"eventh": "1"}


def test_an_empty_result_says_why(review, reports):
    page = review(reports)
    page.fill("#search", "stroke")
    assert page.texts("#empty") == ["No narrative, ID, field or concept has “stroke”."]
    page.fill("#search", "")
    page.tick("quilix")
    page.fill("#search", "anaphylaxis")
    assert page.texts("#empty p") == [
        "Remove “Search: anaphylaxis” to see 1 report.",
        "Remove “Suspect: quilix” to see 3 reports.",
    ]
    page.click("#empty button")
    assert (page.texts("h2"), page.input_value("#search")) == (["C"], "")


def test_filters_survive_a_reload_without_entering_the_address(review, reports):
    page = review(reports)
    page.fill("#search", "rash")
    page.tick("negated")
    page.tick("zorva")
    page.reload()
    assert (page.texts("h2"), page.input_value("#search")) == (["B"], "rash")
    assert not page.get_by_role("checkbox", name="negated").is_checked()
    assert page.url.endswith(".html")


def test_the_listing_has_the_matching_reports_as_the_command_lists_them(review, case, reports):
    page = review([case, *reports])
    page.tick("serious")
    rows = page.listing()
    assert [row["Report"] for row in rows] == ["R-1", "A", "E"]
    expected = listing_row(case_of(case, assertions=LISTED_ASSERTIONS))
    assert [rows[0][name] for name in LISTING_COLUMNS] == list(map(cell_text, expected))


def test_the_listing_is_inert_in_a_spreadsheet(review):
    columns = {"@name": ' +1,"é"\n\x1b[2J'}
    [row] = review([report("=1+1", "-cmd", ("@sum", "present"), columns=columns)]).listing()
    assert (row["Report"], row["Suspect drugs"]) == ("'=1+1", "'-cmd")
    assert row["Events"].startswith("'@sum")
    assert row["'@name"] == '\' +1,"é"\n\ufffd[2J'
