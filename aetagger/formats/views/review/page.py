"""Writes the review page: a template, each report as inert JSON, and the code that draws them."""

import base64
import hashlib
from collections.abc import Iterable
from importlib.resources import files
from string import Template
from typing import BinaryIO

from aetagger.document import Concept, Document
from aetagger.formats.io.json_values import encode
from aetagger.formats.views.review.cards import to_card
from aetagger.formats.views.review.legend import to_legend
from aetagger.labels import LabelScheme, Meaning

# They are joined into one module, so each may use the constants of those before it.
_SCRIPTS = (
    *("elements", "reports", "offsets", "search", "filters", "corrections", "corrected_record"),
    *("corrected_drugs", "corrected_case", "work", "downloads", "narrative", "glance", "details"),
    *("card", "sidebar", "status", "paging", "selection", "editor", "keys", "main"),
)
_STYLES = ("page", "report", "media")


def write_review(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write one page that needs no other file, holding one report in memory at a time."""
    head, tail = _page().split("<!-- data -->")
    file.write(head.encode())
    meanings: dict[str, Meaning | None] = {}
    concepts: dict[Concept | None, int] = {}
    digest = hashlib.sha256()
    for position, document in enumerate(documents):
        document.check(position)
        for label in {entity.label for entity in document.entities} - meanings.keys():
            meanings[label] = LabelScheme.of(document.meta).meaning(label)
        block = _data_block(b"report", to_card(document, concepts))
        digest.update(block)
        file.write(block)
    file.write(_data_block(b"legend", to_legend(meanings, concepts, digest.hexdigest())))
    file.write(tail.encode())


def _data_block(kind: bytes, value: object) -> bytes:
    # With no "<" left, nothing in the data can end the element or open a comment.
    data = encode(value).replace(b"<", rb"\u003c")
    return b'<script type="application/json" class="%s-data">%s</script>\n' % (kind, data)


def _page() -> str:
    style = "\n".join(_asset(f"styles/{name}.css") for name in _STYLES)
    script = "\n".join(_asset(f"scripts/{name}.js") for name in _SCRIPTS)
    return Template(_asset("page.html")).substitute(
        style=style, style_hash=_hash(style), script=script, script_hash=_hash(script)
    )


def _asset(name: str) -> str:
    return (files("aetagger.formats.views.review") / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
