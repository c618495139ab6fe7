"""Model-labelled training documents with the nine FAERS labels. Never score against them."""

import json
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from aetagger.document import Document, Entity
from aetagger.errors import InputError
from resources.model_labelled.markup import parse_markup, read_narratives
from resources.unlabelled import raw_reports
from resources.vaers_fields import RECENT, vaers_reports

FOLDER = Path(__file__).parent


def invented_narratives() -> list[Document]:
    """Return the invented narratives that have spans alone."""
    return read_narratives(FOLDER / "invented.txt")


def labelled_reports() -> Iterator[Document]:
    """Yield real VAERS reports, joining the stored offsets with the downloaded narratives."""
    lines = (FOLDER / "reports.jsonl").read_text(encoding="utf-8").splitlines()
    spans = {record["id"]: record["entities"] for record in map(json.loads, lines)}
    for report in raw_reports():
        if report.id in spans:
            yield Document(report.text, [Entity(*span) for span in spans.pop(report.id)], report.id)
    if spans:
        raise InputError(
            f"the VAERS files lack {len(spans)} labelled reports, such as {min(spans)}"
        )


def whole_narratives(part: str = "training") -> list[Document]:
    """Return invented narratives with roles, assertions, links and facts.

    The "checking" part is by another writer, and is for choosing settings.
    """
    return [one for path in sorted(FOLDER.glob(f"{part}/*.txt")) for one in read_narratives(path)]


def marked_reports() -> list[Document]:
    """Return real VAERS reports with the same labels, by putting the stored markup in place."""
    lines = (FOLDER / "marked_reports.jsonl").read_text(encoding="utf-8").splitlines()
    marks = {record["id"]: record["marks"] for record in map(json.loads, lines)}
    documents = []
    for source, split in product(("2021", RECENT), ("train", "validation")):
        for report in vaers_reports(source, split):
            text = report.text
            if own := marks.pop(report.id, None):
                for place, mark in reversed(own):
                    text = text[:place] + mark + text[place:]
                documents.append(parse_markup(text, report.id))
    return documents
