"""Writes the review page: a template, each report as inert JSON, and the code that draws them."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable
from importlib.resources import files
from string import Template
from typing import BinaryIO, get_args

from aetagger.document import Assertion, Document
from aetagger.formats.io.json_values import encode
from aetagger.formats.views.review.cards import to_card
from aetagger.highlight import hue
from aetagger.labels import FAERS_LABELS

_SCRIPTS = ("elements.js", "narrative.js", "card.js", "filters.js", "main.js")


def write_review(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write one page that needs no other file, holding one report in memory at a time."""
    head, tail = _page().split("<!-- data -->")
    file.write(head.encode())
    labels: Counter[str] = Counter()
    assertions: Counter[str | None] = Counter()
    for position, document in enumerate(documents):
        document.check(position)
        labels.update(entity.label for entity in document.entities)
        assertions.update(entity.assertion for entity in document.entities)
        file.write(_data_block(b"report", to_card(document)))
    file.write(_data_block(b"legend", _legend(labels, assertions)))
    file.write(tail.encode())


def _legend(labels: Counter[str], assertions: Counter[str | None]) -> dict[str, object]:
    return {
        "labels": [
            {"value": label, "count": labels[label], "hue": hue(label)}
            for label in dict.fromkeys([*FAERS_LABELS, *sorted(labels)])
            if label in labels
        ],
        "assertions": [
            {"value": assertion, "count": assertions[assertion]}
            for assertion in dict.fromkeys([*get_args(Assertion), *assertions])
            if assertion in assertions
        ],
    }


def _data_block(kind: bytes, value: object) -> bytes:
    # With no "<" left, nothing in the data can end the element or open a comment.
    data = encode(value).replace(b"<", rb"\u003c")
    return b'<script type="application/json" class="%s-data">%s</script>\n' % (kind, data)


def _page() -> str:
    style, script = _asset("style.css"), "\n".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        style=style, style_hash=_hash(style), script=script, script_hash=_hash(script)
    )


def _asset(name: str) -> str:
    return (files("aetagger.formats.views.review") / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
