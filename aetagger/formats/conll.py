"""CoNLL: a token and its tag on each line, in IOB1, IOB2, BIOES or BILOU."""

import re
from collections.abc import Iterator
from itertools import groupby

from aetagger.document import Document, Entity
from aetagger.formats.source import Source

_TAG = re.compile(r"O|[BIESLU]-.+")
_NEW_DOCUMENT = "-DOCSTART-"


def read(source: Source) -> Iterator[Document]:
    """Yield each sentence as a document, its tokens joined by single spaces."""
    rows = ((number, line.split()) for number, line in enumerate(source.lines(), 1))
    group = None
    count = 0
    for filled, block in groupby(rows, lambda row: bool(row[1])):
        sentence = list(block)
        if filled and sentence[0][1][0] == _NEW_DOCUMENT:
            group = f"{source.id}:{sentence.pop(0)[0]}"
        if not filled or not sentence:
            continue
        count += 1
        faulty = [number for number, fields in sentence if not _is_token(fields)]
        if faulty:
            source.reject("expected a token and a tag such as O or B-AE", faulty[0])
            continue
        document = _sentence([fields for _, fields in sentence])
        document.id, document.group = f"{source.id}:{count}", group
        if source.accepts(document, sentence[0][0]):
            yield document


def recognises(head: str) -> bool:
    """Say whether a text starts like this format."""
    rows = [fields for line in head.splitlines()[:30] if (fields := line.split())]
    return len(rows) > 1 and sum(map(_is_token, rows)) > 0.8 * len(rows)


def _is_token(fields: list[str]) -> bool:
    return len(fields) > 1 and bool(_TAG.fullmatch(fields[-1]))


def _sentence(rows: list[list[str]]) -> Document:
    entities: list[Entity] = []
    start, open_label = 0, ""
    for token, *_, tag in rows:
        prefix, label = tag[0], tag[2:]
        if prefix in "IEL" and label == open_label:
            entities[-1].end = start + len(token)
        elif label:
            entities.append(Entity(start, start + len(token), label))
        open_label = label if prefix in "BI" else ""
        start += len(token) + 1
    return Document(" ".join(row[0] for row in rows), entities)
