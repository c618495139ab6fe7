import json

from aetagger.document import Concept, Document, Entity, Relation, Time


def texts(page, selector):
    """Exact text. It travels as JSON, in which lone surrogates survive."""
    script = "(nodes) => JSON.stringify(nodes.map((node) => node.textContent))"
    return json.loads(page.eval_on_selector_all(selector, script))


def captions(page):
    script = "(tags) => tags.map((tag) => getComputedStyle(tag, '::after').content.slice(1, -1))"
    return page.eval_on_selector_all(".tag", script)


def focused_report(page):
    return page.evaluate("document.activeElement.querySelector('h2').textContent")


def test_a_report_shows_its_mentions_drugs_timeline_and_concepts(review, case):
    page = review([case])
    assert texts(page, ".narrative") == [case.text]
    assert texts(page, "mark") == [entity.text for entity in case.entities]
    assert captions(page)[3:7] == ["Indication", "AE, possible", "AE", "AE, negated"]
    assert texts(page, "#labels bdi") == ["Medication", "Dosage", "Frequency", "Indication", "AE"]
    assert texts(page, "#labels small") == ["2", "1", "1", "1", "3"]
    assert texts(page, ".facts dd") == ["2", "2023-03-06"]
    assert texts(page, ".drugs strong") == ["warfarin"]
    assert texts(page, ".drugs dd")[2:] == ["atrial fibrillation", "epistaxis, bleed (possible)"]
    assert texts(page, ".timeline strong") == ["Day 0", "Day 10", "Day 13"]
    assert texts(page, ".timeline div") == ["", "epistaxis", "bleed (possible)"]
    assert texts(page, ".concepts li > *") == ["Nosebleed", "Invented X1"]
    page.press("summary", "Enter")
    page.wait_for_selector("table")
    assert texts(page, "tbody tr:nth-child(6) td")[4:7] == [
        "0.950",
        "Vessels › Nasal bleeding › Nosebleed",
        "10",
    ]


def test_offsets_are_code_points_and_odd_characters_survive(review):
    documents = [
        Document("😷 fever after shot", [Entity(2, 7, "AE")]),
        Document("İlaç: 50 µg, 39°C fever", [Entity(18, 23, "AE")]),
        Document("\ud83d\r\n\0 fever \udc00\u2028", [Entity(5, 10, "AE")]),
    ]
    page = review(documents)
    assert texts(page, "mark") == ["fever"] * 3
    assert texts(page, ".narrative") == [document.text for document in documents]
    page.fill("#search", "FEVER")
    found = """[...CSS.highlights.get('match')].map((range) =>
        range.endContainer.data.slice(0, range.endOffset))"""
    assert page.evaluate(found) == ["fever"] * 3


def test_markup_in_any_field_stays_text(review):
    markup = "</script><!--<script>document.title='x'</script><img src=x>\"'\x1b[2J$script&amp;"
    concept = Concept(markup, markup, markup, markup)
    entities = [Entity(0, len(markup), markup, cue=markup, concept=concept, time=0)]
    document = Document(
        markup,
        [*entities, Entity(0, 1, "__proto__")],
        markup,
        {"columns": {markup: markup}},
        times=[Time(0, 1, markup, markup)],
        relations=[Relation("event", 0, 0)],
    )
    page = review([document, Document("<!-- data -->", id="last")])
    page.click("summary")
    page.wait_for_selector("table")
    assert texts(page, "h2") == [markup, "last"]
    assert texts(page, ".narrative") == [markup, "<!-- data -->"]
    assert texts(page, "#labels bdi") == [markup, "__proto__"]
    assert texts(page, ".facts dt, .drugs strong, .timeline strong") == [markup] * 3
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
    assert texts(page, ".narrative") == ["statin myopathy onset"]
    assert texts(page, ".overlap") == ["statin", "myopathy"]
    assert captions(page) == ["Medication", "AE", "OSSD"]
    page.get_by_label("Only AE").click()
    assert "".join(texts(page, "mark")) == "statin myopathy"
    assert texts(page, ".overlap") == []


def test_filters_combine_and_reset(review, case):
    page = review([case, Document("Took aspirin.", [Entity(5, 12, "Medication")], "R-2")])
    page.get_by_label("Only AE").click()
    assert texts(page, "mark") == ["bleed", "epistaxis", "chest\npain"]
    assert texts(page, "#status") == ["1 of 2 reports match"]
    page.get_by_role("checkbox", name="negated").uncheck()
    assert texts(page, "mark") == ["bleed", "epistaxis"]
    page.fill("#highest", "0.5")
    assert texts(page, "mark") == ["bleed"]
    page.fill("#lowest", "0.41")
    assert texts(page, "#status") == ["0 of 2 reports match"]
    page.get_by_text("Reset filters").click()
    page.get_by_text("R-2").wait_for()
    page.fill("#lowest", "0.99")
    assert texts(page, "mark") == ["warfarin", "aspirin"]


def test_search(review, case):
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
        assert texts(page, "h2") == expected
    page.fill("#search", "chest pain")
    page.check("#mentions-only")
    page.get_by_label("Only present").click()
    assert texts(page, "h2") == ["Report 2"]


def test_no_narrative_is_not_the_same_as_no_mentions(review):
    placeholder = Document("CASE EVENT DATE: 20140312", meta={"no_narrative": True})
    page = review([Document(" \n"), placeholder, Document("All was well.")])
    assert ["no narrative" in notice for notice in texts(page, ".notice")] == [True, True, False]
    assert texts(review([]), "#status") == ["0 reports"]


def test_five_thousand_reports_by_keyboard_alone(review):
    page = review(
        Document("Rash", [Entity(0, 4, "OSSD" if number % 1000 else "AE")], f"R-{number}")
        for number in range(5000)
    )
    assert texts(page, "#status") == ["5,000 reports"]
    assert page.locator("article").count() == 25
    for keys, expected in [("jj", "R-1"), ("nj", "R-25"), ("k", "R-24"), ("pj", "R-25")]:
        page.keyboard.type(keys)
        assert focused_report(page) == expected
    page.keyboard.type("/r-4999\n")
    assert focused_report(page) == "R-4999"
    for key in ["/", "Control+a", "Delete", "Tab", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    assert texts(page, "h2") == ["R-0", "R-1000", "R-2000", "R-3000", "R-4000"]
