"""What the page shows, and getting around it. All reports are invented."""

import pytest

from aetagger.document import Concept, Document, Entity, Relation, Time

PHONE, ZOOMED = (360, 700), (640, 360)


def numbered(count, text="Rash"):
    return [
        Document(text, [Entity(0, 4, "OSSD" if number % 1000 else "AE")], f"R-{number}")
        for number in range(count)
    ]


def focused_report(page):
    return page.evaluate("document.activeElement.querySelector('h2').textContent")


def is_uncovered(locator):
    return locator.evaluate("""(node) => {
        const { left, top, height } = node.getBoundingClientRect();
        return node.contains(document.elementFromPoint(left + 5, top + height / 2));
    }""")


def test_a_report_shows_its_case_mentions_and_timeline(review, case):
    page = review([case])
    assert page.texts(".narrative") == [case.text]
    assert page.texts("mark") == [entity.text for entity in case.entities]
    assert page.captions()[::2] == [
        "Medication, suspect",
        "Frequency",
        "AE, possible",
        "AE, negated",
    ]
    assert page.glance() == {
        "Patient": "71 years, male",
        "Seriousness": "medically important",
        "Suspect": "warfarin 5 mg, daily; for atrial fibrillation; withdrawn",
        "Occurred": "Nasal bleeding day 10",
        "Possible": "bleed day 13",
        "Denied": "chest pain",
        "Terms": "Nose bleeding",
    }
    assert page.texts(".facts dd") == ["2", "2023-03-06"]
    assert "OSSD Other sign, symptom or disease" in page.texts("#glossary > span")
    page.press(".timeline summary", "Enter")
    page.press(".mentions summary", "Enter")
    page.wait_for_selector("table")
    assert page.texts(".timeline strong") == ["Day 10", "Day 13"]
    assert page.texts(".timeline div") == ["epistaxis", "bleed (possible)"]
    assert page.texts("tbody tr:nth-child(6) td")[3:7] == [
        "warfarin",
        "Vessels › Nasal bleeding › Nosebleed Invented X1",
        "0.950",
        "10",
    ]


def test_an_event_is_listed_once_and_a_time_without_one_never(review):
    entities = [
        Entity(0, 4, "AE", assertion="present", onset_days=3),
        Entity(6, 10, "AE", assertion="present", onset_days=1),
        Entity(15, 19, "AE", assertion="negated"),
        Entity(25, 29, "OSSD", assertion="historical"),
    ]
    times = [Time(0, 1, "May 2020", "date", "2020-05", 40)]
    page = review([Document("Pain, PAIN, no pain. Has gout.", entities, times=times)])
    assert page.glance() == {"Occurred": "pain day 1", "History": "gout"}
    page.click(".timeline summary")
    page.wait_for_selector(".timeline li")
    assert page.texts(".timeline strong") == ["Day 1", "Day 3"]


def test_offsets_are_code_points_and_odd_characters_survive(review):
    documents = [
        Document("😷 fever after shot", [Entity(2, 7, "AE")]),
        Document("İlaç: 50 µg, 39°C fever", [Entity(18, 23, "AE")]),
        Document("\ud83d\r\n\0 fever \udc00\u2028", [Entity(5, 10, "AE")]),
    ]
    page = review(documents)
    assert page.texts("mark") == ["fever"] * 3
    assert page.texts(".narrative") == [document.text for document in documents]
    page.fill("#search", "FEVER")
    found = """[...CSS.highlights.get('match')].map((range) =>
        range.endContainer.data.slice(range.startOffset, range.endOffset))"""
    assert page.evaluate(found) == ["fever"] * 3


def test_every_kind_of_line_end_is_one_break(review):
    page = review(Document(f"Rash{end}Fever") for end in ("\n", "\r", "\r\n", " "))
    *broken, unbroken = (one.bounding_box()["height"] for one in page.locator(".narrative").all())
    assert max(broken) - min(broken) < 8 < min(broken) - unbroken


def test_markup_in_any_field_stays_text(review):
    markup = "</script><!--<script>document.title='x'</script><img src=x>\"'\x1b[2J$script&amp;"
    concept = Concept(markup, markup, markup, markup)
    entities = [
        Entity(0, len(markup), markup, cue=markup, concept=concept, time=0),
        Entity(0, 1, "__proto__"),
        Entity(0, 8, "Medication", concept=concept),
    ]
    document = Document(
        markup,
        entities,
        markup,
        {"columns": {markup: markup}},
        times=[Time(0, 1, markup, markup)],
        relations=[Relation("event", 2, 0)],
    )
    page = review([document, Document("<!-- data -->", id="last")])
    page.click(".timeline summary")
    page.click(".mentions summary")
    page.wait_for_selector("table")
    page.locator("mark").last.click()
    assert page.texts("h2") == [markup, "last"]
    assert page.texts(".narrative") == [markup, "<!-- data -->"]
    assert page.texts("#labels bdi") == ["Medication", markup, "__proto__"]
    assert page.texts("#products bdi, .facts dt, .item > bdi, .timeline strong") == [markup] * 4
    assert page.locator("img").count() == 0
    assert page.title() == "aetagger review"


def test_the_policy_refuses_markup_and_foreign_scripts(browser, review, case):
    page = browser.new_page(offline=True)
    page.goto(review([case]).url)
    refusal = (
        "() => { try { document.body.innerHTML = '<b>' } catch (error) { return error.name } }"
    )
    assert page.evaluate(refusal) == "TypeError"
    policy = page.get_attribute("[http-equiv=Content-Security-Policy]", "content")
    page.close()
    assert policy.startswith("default-src 'none'; script-src 'sha256-")
    assert "unsafe" not in policy


def test_overlapping_spans_all_show(review):
    spans = [Entity(0, 15, "AE"), Entity(0, 6, "Medication"), Entity(7, 21, "OSSD")]
    page = review([Document("statin myopathy onset", spans)])
    assert page.texts(".narrative") == ["statin myopathy onset"]
    assert page.texts(".overlap") == ["statin", "myopathy"]
    assert page.captions() == ["Medication", "AE", "OSSD"]
    page.get_by_label("Only AE").click()
    assert "".join(page.texts("mark")) == "statin myopathy"
    assert page.texts(".overlap") == []


def test_no_narrative_is_not_the_same_as_no_mentions(review):
    placeholder = Document("CASE EVENT DATE: 20140312", meta={"no_narrative": True})
    page = review([Document(" \n"), placeholder, Document("All was well.")])
    assert ["no narrative" in notice for notice in page.texts(".notice")] == [True, True, False]
    assert review([]).texts("#status") == ["0 reports"]


def test_five_thousand_reports_by_keyboard_alone(review):
    page = review(numbered(5000))
    assert page.texts("#status") == ["5,000 reports"]
    assert page.locator("article").count() == 25
    for keys, expected in [("jj", "R-1"), ("n", "R-25"), ("k", "R-24"), ("nnp", "R-25")]:
        page.keyboard.type(keys)
        assert focused_report(page) == expected
    for number in ("R-4999", "R-3999"):
        page.keys("/", *number, "Enter")
        assert focused_report(page) == number
    page.keys("/", "Delete", "Enter", "?")
    assert page.is_visible("#help")


def test_j_and_k_carry_on_from_where_the_reader_has_scrolled(review):
    page = review(numbered(25))
    scroll = "document.querySelectorAll('article')[12].scrollIntoView(); scrollBy(0, 40)"
    for key, expected in [("j", "R-13"), ("k", "R-12")]:
        page.keys("/", "Enter")
        page.evaluate(scroll)
        page.keys(key)
        assert focused_report(page) == expected


def test_hiding_a_label_keeps_the_reader_in_place(review):
    page = review(numbered(60))
    page.keyboard.type("njjjjj")
    page.tick("AE")
    assert is_uncovered(page.locator("h2", has_text="R-30"))


@pytest.mark.parametrize("size", [PHONE, ZOOMED])
def test_on_a_small_screen_reports_come_first_and_controls_stay_in_view(review, size):
    page = review(numbered(60, "Rash. " * 40), size=size)
    assert is_uncovered(page.locator("h2").first)
    page.click("#next")
    assert is_uncovered(page.locator("h2").first)
    page.keyboard.type("jjj")
    assert is_uncovered(page.locator("h2", has_text="R-27"))
    page.locator("mark").nth(2).click()
    sizes = """(nodes) => nodes.filter((node) => node.offsetParent)
        .map((node) => Math.min(node.offsetWidth, node.offsetHeight))"""
    assert min(page.eval_on_selector_all("button, select, summary", sizes)) >= 44
    page.click("#open-filters")
    page.tick("AE")
    assert is_uncovered(page.get_by_role("checkbox", name="AE", exact=True))
    assert page.texts("#close-filters") == ["Show 59 reports"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_side_bar_never_breaks_a_label(review):
    names = ["AE", "Therapeutic_procedure_code"]
    page = review(Document("Rash", [Entity(0, 4, name)]) for name in names)
    boxes = [label.bounding_box() for label in page.locator("#labels bdi").all()]
    assert boxes[0]["height"] == pytest.approx(boxes[1]["height"], abs=1)


def test_in_print_every_column_fits_and_a_long_report_starts_at_once(browser, review, case):
    if browser.browser_type.name != "chromium":
        pytest.skip("Playwright cannot switch Firefox to print")
    case.entities[5].concept = Concept("X1", "Nosebleed" * 12, "Invented", "1")
    page = review([case], size=(700, 1000))
    page.click(".mentions summary")
    page.wait_for_selector("table")
    page.emulate_media(media="print")
    table = page.locator("table").bounding_box()
    assert table["x"] + table["width"] <= 700
    assert page.eval_on_selector("article", "(one) => getComputedStyle(one).breakInside") == "auto"
