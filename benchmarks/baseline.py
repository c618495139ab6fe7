"""The usual CRF recipe: regex tokens, the tutorials' features and CRFsuite, from text to spans.

It is the baseline for speed and a rival for accuracy. A report is one sequence, which spares it
the cost of a sentence splitter.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import pycrfsuite

from aetagger.document import Document
from aetagger.errors import require
from aetagger.files import replacing
from aetagger.formats.datasets.catalogue import load_dataset

Span = tuple[int, int, str]

TOKEN = re.compile(r"\w+|[^\w\s]")


class Baseline:
    """Trained on a corpus's training split, unless `cache` already holds the result."""

    def __init__(self, cache: Path, corpus: str = "vaers_fda") -> None:
        if not (path := cache / corpus / "tutorial.crfsuite").exists():
            _train(training_split(corpus), path)
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open(str(path))

    def tag(self, text: str) -> list[Span]:
        tokens = list(TOKEN.finditer(text))
        spans: list[Span] = []
        before = "O"
        for token, tag in zip(tokens, self._tagger.tag(_features(tokens)), strict=True):
            if tag != "O":
                continues = tag[0] == "I" and tag[2:] == before[2:]
                spans.append((spans.pop()[0] if continues else token.start(), token.end(), tag[2:]))
            before = tag
        return spans

    def predict(self, reports: Iterable[Document]) -> list[list[Span]]:
        return [self.tag(report.text) for report in reports]


def training_split(corpus: str) -> list[Document]:
    """Return the human labels that every compared system learns from."""
    return load_dataset(corpus, "train")


def flat_spans(document: Document) -> list[Span]:
    """Return spans that do not overlap. The shorter wins, as in our own training."""
    kept: list[Span] = []
    for entity in sorted(document.entities, key=lambda one: one.end - one.start):
        if all(entity.end <= start or end <= entity.start for start, end, _ in kept):
            kept.append((entity.start, entity.end, entity.label))
    return kept


def _features(tokens: Sequence[re.Match[str]]) -> list[dict[str, str | bool]]:
    """Dicts built in one loop: quicker than lists of strings, or a call for each word."""
    words = [token[0] for token in tokens]
    rows = []
    for place, word in enumerate(words):
        row: dict[str, str | bool] = {
            "word": word.lower(),
            "end3": word[-3:],
            "end2": word[-2:],
            "upper": word.isupper(),
            "title": word.istitle(),
            "digit": word.isdigit(),
        }
        if place > 0:
            neighbour = words[place - 1]
            row["-word"] = neighbour.lower()
            row["-upper"], row["-title"] = neighbour.isupper(), neighbour.istitle()
        if place < len(words) - 1:
            neighbour = words[place + 1]
            row["+word"] = neighbour.lower()
            row["+upper"], row["+title"] = neighbour.isupper(), neighbour.istitle()
        rows.append(row)
    return rows


def _tags(tokens: Sequence[re.Match[str]], document: Document) -> list[str]:
    tags = ["O"] * len(tokens)
    for start, end, label in flat_spans(document):
        inside = (
            n for n, token in enumerate(tokens) if start < token.end() and token.start() < end
        )
        for count, place in enumerate(inside):
            tags[place] = f"{'I' if count else 'B'}-{label}"
    return tags


def _train(documents: Sequence[Document], path: Path) -> None:
    """The settings are those of sklearn-crfsuite's tutorial."""
    rows = [list(TOKEN.finditer(document.text)) for document in documents]
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        require("sklearn_crfsuite", extra="benchmarks").CRF(
            c1=0.1,
            c2=0.1,
            max_iterations=100,
            all_possible_transitions=True,
            model_filename=str(draft),
        ).fit(list(map(_features, rows)), list(map(_tags, rows, documents)))
