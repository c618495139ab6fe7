"""CoNLL: a token and its tag on each line, in IOB1, IOB2, BIOES or BILOU."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import BinaryIO
from urllib.parse import quote, unquote

from aetagger.document import Document, Entity
from aetagger.formats.io.characters import encodable, one_word
from aetagger.formats.io.source import SkippedCounts, Source

_TAG = re.compile(r"O|[BIESLU](-.+)?")
# The label of tags that have none: B, I and O.
_ONLY_LABEL = "Entity"
# Label Studio writes one -DOCSTART- line, and then each task as a sentence with these columns.
_LABEL_STUDIO = ["-X-", "_"]
_NEW_DOCUMENT = "-DOCSTART-"
_Sentence = list[list[str]]


def read(source: Source) -> Iterator[Document]:
    """Yield each sentence as a document, or each report if -DOCSTART- lines mark them.

    Tokens are joined by single spaces, and a report's sentences by line breaks.
    """
    if not source.options.format:
        source.say("read as CoNLL")
    for count, (line, id, sentences) in enumerate(_reports(source), 1):
        document = _document(sentences)
        document.id = id or f"{source.id}:{count}"
        if source.accepts(document, line):
            yield document


def write(documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts) -> None:
    """Write IOB2 over our own tokens. Of overlapping spans, the shorter is kept."""
    for document in documents:
        sentences = _tagged_sentences(document, losses)
        losses["texts whose spacing changes"] += _document(sentences).text != document.text
        opening = [[_NEW_DOCUMENT, quote(document.id, errors="replace") or "-X-", "O"]]
        for sentence in (opening, *sentences):
            file.write("\n".join([*map(" ".join, sentence), "\n"]).encode(errors="replace"))


def recognises(head: str) -> bool:
    """Say whether a text starts like this format."""
    lines = map(_fields, head.splitlines()[:50])
    rows = [fields for fields in lines if fields and not _is_comment(fields)]
    tags = [fields[-1] for fields in rows if _is_token(fields)]
    # "Hepatitis B" and "blood group O" also end in a letter.
    is_sure = any("-" in tag for tag in tags) or len({len(fields) for fields in rows}) == 1
    opens = any(tag[0] in "BISU" for tag in tags)
    return (
        len(tags) > max(1, 0.8 * len(rows))
        and is_sure
        and ("O" in tags or (opens and "\t" in head))
    )


def _tagged_sentences(document: Document, losses: SkippedCounts) -> list[_Sentence]:
    # Reading must not pay for importing the compiler.
    from aetagger.text.batch import Batch
    from aetagger.text.spans import labels_of, to_entities, to_spans

    batch = Batch([encodable(document.text, losses)])
    spans = to_spans(batch, [document], labels_of([document])).flattened()
    given, kept = {(one.start, one.end) for one in document.entities}, to_entities(batch, spans)
    dropped = len(document.entities) - len(kept)
    losses["spans that overlap a shorter one or cover no token"] += dropped
    losses["span edges moved to whole tokens"] += sum(
        (one.start, one.end) not in given for one in kept
    )
    rows = [[word, "O"] for word in batch.words.values()]
    bounds = set(batch.sentence_bounds.tolist())
    for first, stop, entity in zip(spans.first.tolist(), spans.stop.tolist(), kept, strict=True):
        label = one_word(entity.label, losses)
        for token in range(first, stop):
            rows[token][1] = f"{'B' if token == first else 'I'}-{label}"
        bounds.difference_update(range(first + 1, stop))  # no sentence ends inside a span
    return [rows[first:stop] for first, stop in pairwise(sorted(bounds))]


def _fields(line: str) -> list[str]:
    """Between tabs, a token may hold a space."""
    fields = line.split()
    if "\t" in line and " " in line and "\t" in line.strip():
        return [field.strip() for field in line.split("\t") if field.strip()]
    return fields


def _is_token(fields: list[str]) -> bool:
    return len(fields) > 1 and bool(_TAG.fullmatch(fields[-1]))


def _is_comment(fields: list[str]) -> bool:
    return fields[0].startswith("#") and not _is_token(fields)


def _reports(source: Source) -> Iterator[tuple[int, str, list[_Sentence]]]:
    """Yield the first line, the ID if it is given, and the sentences."""
    rows = ((number, _fields(line)) for number, line in enumerate(source.lines(), 1))
    report: tuple[int, str, list[_Sentence]] | None = None
    has_tasks = False
    for kind, group in groupby(rows, lambda row: row[1] and row[1][0] == _NEW_DOCUMENT):
        block = [(number, fields) for number, fields in group if fields and not _is_comment(fields)]
        if kind:
            for number, fields in block:
                if report:
                    yield report
                named = len(fields) == 3 and fields[1] not in ("-X-", "O")
                has_tasks = fields[1:] == ["-X-", "O"]
                report = number, unquote(fields[1]) if named else "", []
        elif faulty := [number for number, fields in block if not _is_token(fields)]:
            source.reject("expected a token and a tag such as O or B-AE", faulty[0])
        elif block and has_tasks and block[0][1][1:-1] == _LABEL_STUDIO:
            if report and report[2]:
                yield report
            report = None
            yield block[0][0], "", [[fields for _, fields in block]]
        elif block and report:
            report[2].append([fields for _, fields in block])
        elif block:
            yield block[0][0], "", [[fields for _, fields in block]]
    if report:
        yield report


def _document(sentences: list[_Sentence]) -> Document:
    entities: list[Entity] = []
    start = 0
    for sentence in sentences:
        open_label = ""
        for token, *_, tag in sentence:
            prefix, label = ("O", "") if tag == "O" else (tag[0], tag[2:] or _ONLY_LABEL)
            if prefix in "IEL" and label == open_label:
                entities[-1].end = start + len(token)
            elif label:
                entities.append(Entity(start, start + len(token), label))
            open_label = label if prefix in "BI" else ""
            start += len(token) + 1
    text = "\n".join(" ".join(fields[0] for fields in sentence) for sentence in sentences)
    return Document(text, entities)
