"""Takes the README's screenshot of the review page, and times a page of 5,000 reports.

Needs Playwright, and Chromium on the PATH.
"""

import shutil
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from msgspec.structs import replace
from playwright.sync_api import Browser, ViewportSize, sync_playwright
from tabulate import tabulate

from aetagger.cli.options import model_option
from aetagger.document import Document
from aetagger.formats.reading import read_reports
from aetagger.formats.writing import write_documents
from aetagger.pipeline import Pipeline

ROOT = Path(__file__).parent.parent
REPORT_COUNT = 5_000
RUNS = 5
_WINDOW: ViewportSize = {"width": 1280, "height": 800}
_ACTIONS = {
    "Untick a label": "document.querySelector('#labels input').click()",
    "Search": """const search = document.getElementById('search');
        search.value = 'pain';
        search.dispatchEvent(new Event('input', {bubbles: true}))""",
    "Next page": "document.getElementById('next').click()",
    "Delete a mention": """document.querySelector('mark').click();
        document.querySelector('#editor [name=delete]').click()""",
}
_UNTIL_DRAWN = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


@contextmanager
def launched(program: str, downloads: Path | None = None) -> Iterator[Browser]:
    """Start `chromium` or `firefox-esr`, headless and with its own network traffic turned off."""
    path = shutil.which(program)
    if path is None:
        raise click.ClickException(f"{program} is not on the PATH")
    quiet = ("gpu", "quic", "background-networking", "component-update", "sync")
    with sync_playwright() as playwright:
        if program == "chromium":
            flags = ["--no-first-run", *(f"--disable-{one}" for one in quiet)]
            launch = partial(playwright.chromium.launch, args=flags)
        else:
            launch = partial(playwright.firefox.launch, channel="moz-firefox")
        browser = launch(executable_path=path, downloads_path=downloads)
        yield browser
        browser.close()


def time_page(browser: Browser, documents: list[Document], file: Path) -> dict[str, float]:
    """Return the milliseconds of CPU time that each step takes, in Python or the page's thread."""
    start = time.process_time()
    write_documents(documents, file)
    times = {"Write the file": 1000 * (time.process_time() - start)}
    with browser.new_page(viewport=_WINDOW) as page:
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")

        def elapsed() -> float:
            page.evaluate(_UNTIL_DRAWN)
            metrics = session.send("Performance.getMetrics")["metrics"]
            return 1000 * float({one["name"]: one["value"] for one in metrics}["ThreadTime"])

        start = elapsed()
        page.goto(file.as_uri())
        times["Open it"] = elapsed() - start
        for name, action in _ACTIONS.items():
            start = elapsed()
            page.evaluate(f"() => {{ {action} }}")
            times[name] = elapsed() - start
    return times


@click.command(help=__doc__)
@model_option
@click.option("--image", type=Path, default=ROOT / "docs/images/review.png")
def main(model: str, image: Path) -> None:
    examples = Pipeline.load(model).run(read_reports(ROOT / "examples/reports.csv"))
    many = [
        replace(document, id=f"R-{number:04}")
        for number, document in enumerate(islice(cycle(examples), REPORT_COUNT), 1)
    ]
    with TemporaryDirectory() as folder, launched("chromium") as browser:
        file = Path(folder, "review.html")
        page = browser.new_page(viewport=_WINDOW)
        write_documents(examples, file)
        page.goto(file.as_uri())
        page.locator("article").first.locator("mark").last.click()
        page.screenshot(path=image)
        page.close()
        runs = [time_page(browser, many, file) for _ in range(RUNS)]
        megabytes = file.stat().st_size / 1e6
    mentions = sum(len(document.entities) for document in many)
    print(f"{len(many):,} reports, {mentions:,} mentions, {megabytes:.1f} MB\n")
    rows = [(step, statistics.median(run[step] for run in runs)) for step in runs[0]]
    print(tabulate(rows, ("Step", f"Median of {RUNS}, ms"), "pipe", floatfmt=",.0f"))


if __name__ == "__main__":
    main()
