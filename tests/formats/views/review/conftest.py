import shutil

import pytest

from aetagger.document import Concept, Document, Entity, Relation, Time
from aetagger.formats.writing import write_documents


@pytest.fixture
def case():
    """An invented report with every field that the page shows."""
    text = (
        "Started warfarin 5 mg daily for atrial fibrillation. On 19 March 2023 he had a possible "
        "bleed. Ten days after starting he had epistaxis, but no chest\npain. Warfarin was stopped."
    )

    def at(words):
        return text.index(words), text.index(words) + len(words)

    def entity(words, label, score, assertion=None, **others):
        return Entity(*at(words), label, score=score, assertion=assertion, **others)

    nosebleed = Concept("X1", "Nosebleed", "Invented", "1", "X2", "Nasal bleeding", "Vessels")
    entities = [
        entity("warfarin", "Medication", 0.99, "present"),
        entity("5 mg", "Dosage", 0.98),
        entity("daily", "Frequency", 0.9),
        entity("atrial fibrillation", "Indication", 0.8, "present"),
        entity("bleed", "AE", 0.4, "possible", cue="possible", time=0, onset_days=13),
        entity("epistaxis", "AE", 0.95, "present", concept=nosebleed, time=1, onset_days=10),
        entity("chest\npain", "AE", 0.7, "negated", cue="no"),
        entity("Warfarin", "Medication", 0.97, "present"),
    ]
    times = [
        Time(*at("19 March 2023"), "19 March 2023", "date", "2023-03-19", 13),
        Time(*at("Ten days after"), "Ten days after", "relative", "2023-03-16", 10),
    ]
    links = [("event", 5), ("dosage", 1), ("frequency", 2), ("indication", 3), ("event", 4)]
    relations = [Relation(kind, 0, tail) for kind, tail in links]
    meta = {"start_date": "2023-03-06", "follow_up": 2}
    return Document(text, entities, "R-1", meta, times=times, relations=relations)


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright")
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on the PATH")
    from benchmarks.review_page import chromium

    with chromium() as browser:
        yield browser


@pytest.fixture
def review(browser, tmp_path):
    """Open documents as a page. Any script error, policy violation or request fails the test."""
    file = tmp_path / "review.html"
    page = browser.new_page(offline=True)
    faults, requests = [], set()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: requests.add(request.url))

    def show(documents):
        write_documents(documents, file)
        page.goto(file.as_uri())
        return page

    yield show
    page.close()
    assert faults == []
    assert requests == {file.as_uri()}
