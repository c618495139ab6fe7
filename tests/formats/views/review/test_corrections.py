"""Correcting, keeping and downloading a reviewer's work. All reports are invented."""

import pytest
from click.testing import CliRunner

from aetagger.cli.main import main
from aetagger.document import Document, Entity, Fact
from aetagger.formats.reading import read_corpus
from aetagger.formats.tables.columns import cell_text
from aetagger.formats.views.case.listing_rows import LISTED_ASSERTIONS, LISTING_COLUMNS, listing_row
from aetagger.formats.views.case.reduction import case_of


@pytest.fixture
def checked(tmp_path):
    """Download the checked reports, and read them as training does."""

    def read(page):
        (tmp_path / "checked.jsonl").write_bytes(page.download("checked"))
        return list(read_corpus(tmp_path / "checked.jsonl"))

    return read


def links(document):
    entities = document.entities
    return {(entities[one.head].text, entities[one.tail].text) for one in document.relations}


def add(page, words, label):
    page.drag_over(words)
    page.locator("#editor").get_by_role("button", name=label, exact=True).click()
    page.keys("Escape")


def test_only_checked_reports_download_and_they_lose_nothing(review, checked, case):
    case.group, case.annotated_labels = "one patient", ["AE"]
    page = review([case, Document("Unseen.")])
    page.get_by_role("article").first.get_by_label("Checked").check()
    assert checked(page) == [case]


def test_dragging_adds_whole_words_at_true_offsets_around_emoji(review, checked):
    text = "😷👩‍⚕️ İlaç\r\nthen bad chills, 🤒 and fever.\u2028"
    page = review([Document(text, [Entity(text.index("fever"), text.index("."), "AE")], "R")])
    add(page, "ad chills, ", "AE")
    assert page.texts("mark") == ["bad chills", "fever"]
    page.keys("c")
    [document] = checked(page)
    assert document.text == text
    assert [text[one.start : one.end] for one in document.entities] == ["bad chills", "fever"]
    assert "Dosage" in document.annotated_labels


def test_every_correction_by_keyboard_alone(review):
    page = review([Document("😷 Took Zorva, no hot flush, well.", [Entity(28, 32, "AE")])])
    page.keys("j", "ArrowRight", "ArrowRight", "1", "Shift+Tab", "Shift+Tab", "Shift+Tab", "s")
    page.keys("Escape", "ArrowRight", "ArrowRight", "Shift+ArrowRight", "7", "Escape")
    assert page.texts("mark") == ["Zorva", "hot flush", "well"]
    page.keys("Enter", "Tab", "Tab", "Tab", "n", "Escape", "Tab", "Delete")
    assert page.captions() == ["Medication, suspect", "AE, negated"]
    page.keys("8", "c")
    assert page.captions() == ["Medication, suspect", "OSSD, negated"]
    assert page.get_by_role("article").get_by_label("Checked").is_checked()
    page.keys(*"uuu", "Control+z", *"uuu")
    assert (page.texts("mark"), page.texts(".state")) == (["well"], [])


def test_a_deletion_leaves_links_and_facts_pointing_at_the_right_mentions(review, checked, case):
    page = review([case])
    page.edit("5 mg", delete=True)
    page.edit("epistaxis", delete=True)
    add(page, "Started", "Treatment")
    page.keys("c")
    [document] = checked(page)
    assert links(document) == {
        ("warfarin", one) for one in ("daily", "atrial fibrillation", "bleed")
    }
    about = [
        None if one.entity is None else document.entities[one.entity].text for one in document.facts
    ]
    assert about == [None, None, "Warfarin"]
    assert document.terms == []


def test_moving_the_edges_of_a_mention_keeps_its_links(review, checked, case):
    page = review([case])
    add(page, "fibrillation", "Indication")
    assert page.glance()["Suspect"] == "warfarin 5 mg, daily; for fibrillation; withdrawn"
    page.keys("c")
    assert ("warfarin", "fibrillation") in links(checked(page)[0])


def test_moving_the_edges_of_a_vaccine_makes_no_new_suspect(review):
    meta = {"coded_drugs": ["ZORVAX"], "vaccine_types": ["ZOR"]}
    drugs = [Entity(*span, "Medication", role="suspect") for span in ((0, 6), (21, 27))]
    page = review([Document("Zorvax booster, like Quilix Forte.", drugs, meta=meta)])
    add(page, "Zorvax booster", "Medication")
    add(page, "Quilix Forte", "Medication")
    assert page.glance() == {"Suspect": "ZORVAX", "Other drugs": "quilix forte"}


def test_the_case_counts_and_filters_follow_a_correction(review, case):
    page = review([case, Document("Then epistaxis.", id="R-2")])
    page.tick("Nasal bleeding")
    page.edit("epistaxis", assertion="negated")
    assert page.glance()["Denied"] == "Nasal bleeding · chest pain"
    assert {"Occurred", "Seriousness", "Terms"}.isdisjoint(page.glance())
    assert page.texts("#status") == ["0 of 2 reports match"]
    assert page.texts(".unmatched h2") == ["R-1"]
    page.edit("Warfarin", role="concomitant")
    assert page.captions().count("Medication, concomitant") == 2
    assert page.counts("products") == {}
    page.click("#reset")
    page.fill("#search", "R-2")
    add(page, "epistaxis", "AE")
    assert page.counts("events") == {"Nasal bleeding": "1"}


@pytest.mark.parametrize(
    ("words", "correction"),
    [
        ("daily", {"delete": True}),
        ("epistaxis", {"assertion": "negated"}),
        ("chest", {"assertion": "present"}),
        ("bleed", {"label": "OSSD"}),
        ("atrial", {"label": "Medication"}),
        ("warfarin", {"role": "treatment"}),
    ],
)
def test_a_corrected_case_is_the_one_that_python_finds_in_the_download(
    review, checked, case, words, correction
):
    page = review([case])
    page.edit(words, **correction)
    page.keys("c")
    expected = listing_row(case_of(checked(page)[0], assertions=LISTED_ASSERTIONS))
    [row] = page.listing()
    assert [row[name] for name in LISTING_COLUMNS] == list(map(cell_text, expected))
    assert (row["Checked"], row["Corrected"]) == ("True", "True")


def test_a_correction_keeps_the_day_of_death_and_gives_no_outcome_to_the_report(review):
    meta = {"outcome": "fatal", "start_date": "2023-03-06", "death_date": "2023-03-09"}
    facts = [Fact("outcome", "recovered", 5, 13, entity=0)]
    page = review([Document("Snow resolved.", [Entity(0, 4, "AE")], meta=meta, facts=facts)])
    page.edit("Snow", delete=True)
    assert page.glance()["Occurred"] == "Death day 3"
    assert page.listing()[0]["Outcome (narrative)"] == ""


def test_a_death_goes_when_it_is_someone_elses_but_not_when_a_field_gives_it(review):
    for meta, outcome in [({}, None), ({"outcome": "fatal"}, "fatal")]:
        facts = [Fact("seriousness", "death", 7, 11), Fact("outcome", "fatal", 7, 11)]
        page = review([Document("Father died.", [Entity(7, 11, "AE")], meta=meta, facts=facts)])
        assert page.glance()["Outcome"] == "fatal"
        page.edit("died", assertion="other_person")
        assert page.glance().get("Outcome") == outcome
        assert ("Death" in page.counts("events")) == bool(outcome)


def test_undo_returns_to_the_report_that_it_changes(review):
    page = review(Document("Rash", [Entity(0, 4, "AE")], f"R-{number}") for number in range(30))
    page.edit("Rash", delete=True)
    page.keys("n", "u")
    assert (page.texts("h2")[0], len(page.texts("mark"))) == ("R-0", 25)


def test_selected_words_can_still_be_copied_without_their_labels(review, case):
    page = review([case])
    page.drag_over("Started warfarin 5 mg")
    page.keys("Control+c", "/", "Control+v")
    assert page.input_value("#search") == "Started warfarin 5 mg"


def test_checking_a_page_of_unchecked_reports_skips_none(review):
    page = review(Document("Rash", id=f"R-{number}") for number in range(30))
    page.tick("not checked")
    page.keyboard.type("jcjcn")
    assert page.texts("#status") == ["28 of 30 reports match"]
    assert page.texts("h2")[0] == "R-25"


def test_work_survives_a_reload_in_storage_that_holds_no_words(review, case):
    page = review([case])
    page.edit("bleed", delete=True)
    add(page, "Ten days", "Duration")
    page.keys("c")
    marks = page.texts("mark")
    page.reload()
    assert page.texts("mark") == marks
    stored = page.evaluate("JSON.stringify([localStorage, sessionStorage, history.state])")
    assert "Duration" in stored
    assert not any(words in stored for words in ("Ten days", "arfarin", "Nosebleed", "R-1"))
    page.click("#discard")
    assert page.texts("mark") == [entity.text for entity in case.entities]
    assert page.evaluate("localStorage.length") == 0


def test_leaving_asks_first_until_the_work_is_downloaded(review, case):
    page = review([case])
    page.edit("bleed", delete=True)
    page.reload()
    page.keys("j", "c")
    page.click("h2")
    page.reload()
    assert page.dialogs == ["beforeunload"] * 2
    page.download("checked")
    page.reload()
    assert len(page.dialogs) == 2


def test_without_storage_the_page_says_so_and_still_corrects(review, case):
    page = review([case])
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('full') } }")
    page.edit("bleed", delete=True)
    assert "bleed" not in page.texts("mark")
    assert "download your work" in page.texts("#applied")[0]


def test_tag_correct_download_adapt_and_the_errors_are_gone(review, tmp_path, monkeypatch):
    def run(command):
        result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
        assert result.exit_code == 0, result.output

    def mentions(name):
        return {(one.text, one.label) for one in next(iter(read_corpus(name))).entities}

    monkeypatch.chdir(tmp_path)
    text = "😷 She took aspirin 81 mg and had a rash. The blorping kept her at home, near Lyrica."
    (tmp_path / "report.txt").write_text(text, encoding="utf-8")
    run("tag report.txt -o before.jsonl")
    missed, false = ("blorping", "AE"), ("Lyrica", "Medication")
    before = mentions("before.jsonl")
    assert false in before and missed not in before

    page = review(read_corpus("before.jsonl"))
    page.edit("Lyrica", delete=True)
    add(page, *missed)
    page.keys("c")
    (tmp_path / "checked.jsonl").write_bytes(page.download("checked"))
    run("train checked.jsonl --from faers -o my.model")
    run("tag report.txt -m my.model -o after.jsonl")
    after = mentions("after.jsonl")
    assert missed in after and false not in after
    assert {("aspirin", "Medication"), ("81 mg", "Dosage"), ("rash", "AE")} <= after
