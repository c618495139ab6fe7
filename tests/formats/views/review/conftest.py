import csv
import io
import json
import shutil
from contextlib import suppress

import pytest

from aetagger.document import Concept, Document, Entity, Fact, Relation, Term, Time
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
        entity("warfarin", "Medication", 0.99, "present", role="suspect"),
        entity("5 mg", "Dosage", 0.98),
        entity("daily", "Frequency", 0.9),
        entity("atrial fibrillation", "Indication", 0.8, "present"),
        entity("bleed", "AE", 0.4, "possible", cue="possible", time=0, onset_days=13),
        entity("epistaxis", "AE", 0.95, "present", concept=nosebleed, time=1, onset_days=10),
        entity("chest\npain", "AE", 0.7, "negated", cue="no"),
        entity("Warfarin", "Medication", 0.97, "present", role="suspect"),
    ]
    times = [
        Time(*at("19 March 2023"), "19 March 2023", "date", "2023-03-19", 13),
        Time(*at("Ten days after"), "Ten days after", "relative", "2023-03-16", 10),
    ]
    links = [("event", 5), ("dosage", 1), ("frequency", 2), ("indication", 3), ("event", 4)]
    relations = [Relation(kind, 0, tail) for kind, tail in links]
    facts = [
        Fact("sex", "male", *at("he"), "he"),
        Fact("seriousness", "medically_important", *at("epistaxis"), "epistaxis", entity=5),
        Fact("action", "withdrawn", *at("stopped"), "stopped", entity=7),
    ]
    terms = [Term("Nose bleeding", 0.9, *at("epistaxis"), "epistaxis")]
    meta = {"start_date": "2023-03-06", "follow_up": 2, "age": 71}
    return Document(
        text, entities, "R-1", meta, times=times, relations=relations, facts=facts, terms=terms
    )


class ReviewPage:
    """A Playwright page, with the things that a reviewer does."""

    def __init__(self, page, downloads):
        self._page, self._downloads = page, downloads
        self.dialogs = []
        page.on("dialog", lambda dialog: (self.dialogs.append(dialog.type), dialog.accept()))

    def __getattr__(self, name):
        return getattr(self._page, name)

    def texts(self, selector):
        """Exact text. It travels as JSON, in which lone surrogates survive."""
        script = "(nodes) => JSON.stringify(nodes.map((node) => node.textContent))"
        return json.loads(self.eval_on_selector_all(selector, script))

    def captions(self):
        return self.eval_on_selector_all(".tag", "(tags) => tags.map((tag) => tag.dataset.caption)")

    def glance(self):
        values = [value.replace("\xa0", " ") for value in self.texts(".glance dd")]
        return dict(zip(self.texts(".glance dt"), values, strict=True))

    def counts(self, group):
        return dict(
            zip(*(self.texts(f"#{group} {part}") for part in ("bdi", "small")), strict=True)
        )

    def tick(self, name, group="filters"):
        self.locator(f"#{group}").get_by_role("checkbox", name=name, exact=True).click()

    def keys(self, *keys):
        for key in keys:
            self.keyboard.press(key)

    def drag_over(self, words):
        """Drag the mouse from inside the first letter of the words to inside their last."""
        (x0, y0), (x1, y1) = self.evaluate(_ENDS_OF_WORDS, words)
        self.mouse.move(x0, y0)
        self.mouse.down()
        self.mouse.move(x1, y1, steps=3)
        self.mouse.up()
        self.wait_for_selector("#editor")

    def edit(self, words, *, label=None, delete=False, **menus):
        """Correct the first mention with these words, by mouse."""
        self.locator("mark", has_text=words).first.click()
        for name, value in menus.items():
            self.select_option(f"#editor [name={name}]", value)
        for name in filter(None, (label, "Delete" if delete else "Close")):
            self.locator("#editor").get_by_role("button", name=name, exact=True).click()

    def download(self, what):
        """Firefox tells Playwright nothing of such a download, so the folder is watched."""
        before = set(self._downloads.iterdir())
        self.click(f"#download-{what}")
        for _ in range(400):
            new = set(self._downloads.iterdir()) - before
            if new and all(one.suffix not in (".part", ".crdownload") for one in new):
                with suppress(FileNotFoundError):
                    if (content := new.pop().read_bytes()).endswith(b"\n"):
                        return content
            self.wait_for_timeout(50)
        raise TimeoutError(what)

    def listing(self):
        rows = io.StringIO(self.download("listing").decode("utf-8-sig"), newline="")
        return list(csv.DictReader(rows))


_ENDS_OF_WORDS = """(words) => {
  const paragraph = document.querySelector('.narrative');
  const start = paragraph.textContent.indexOf(words);
  return [[start, 0.2], [start + words.length - 1, 0.8]].map(([offset, share]) => {
    const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
    let node = walker.nextNode();
    for (; offset >= node.length; node = walker.nextNode()) offset -= node.length;
    const range = new Range();
    range.setStart(node, offset);
    range.setEnd(node, offset + 1);
    const box = range.getBoundingClientRect();
    return [box.left + share * box.width, box.top + box.height / 2];
  });
}"""


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=["chromium", "firefox-esr"])
def browser(request, downloads):
    pytest.importorskip("playwright")
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not on the PATH")
    from benchmarks.review_page import launched

    with launched(request.param, downloads) as browser:
        yield browser


@pytest.fixture
def review(browser, downloads, tmp_path):
    """Open documents as a page. Any script error, policy violation or request fails the test."""
    context = browser.new_context(offline=True)
    page = ReviewPage(context.new_page(), downloads)
    faults, requests, files = [], set(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: requests.add(request.url))

    def show(documents, *, size=(1280, 720)):
        files.append(tmp_path / f"review{len(files)}.html")
        write_documents(documents, files[-1])
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(files[-1].as_uri())
        return page

    yield show
    context.close()
    assert faults == []
    assert requests <= {file.as_uri() for file in files}
