"""PubTator: a title and an abstract, then a tab-separated line for each mention."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import BinaryIO

from aetagger.document import Concept, Document
from aetagger.errors import InputError
from aetagger.formats.corpora.annotations import Annotations
from aetagger.formats.io import offsets
from aetagger.formats.io.characters import encodable
from aetagger.formats.io.source import SkippedCounts, Source

_PASSAGE = re.compile(r"[^|\t]*\|[ta]\|(.*)", re.DOTALL)
_MENTION = re.compile(r"[^\t]*\t(\d{1,9})\t(\d{1,9})\t([^\t]*)\t([^\t]+)\t?([^\t]*).*", re.DOTALL)
_RELATION = re.compile(r"[^\t]*\t[^\d\t][^\t]*\t[^\t]+\t.+")


def read(source: Source) -> Iterator[Document]:
    """Yield each article. Its text is the title, a space and the abstract."""
    if not source.options.format:
        source.say("read as PubTator")
    rows = ((number, line.rstrip("\r\n")) for number, line in enumerate(source.lines(), 1))
    for id, block in groupby(rows, lambda row: re.split(r"[|\t]", row[1], maxsplit=1)[0].strip()):
        if lines := [row for row in block if row[1].strip()]:
            try:
                document = _article(id, [line for _, line in lines], source.options.losses)
            except InputError as error:
                source.reject(error, lines[0][0])
            else:
                if source.accepts(document, lines[0][0]):
                    yield document


def write(documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts) -> None:
    """Write each text as a title with no abstract, which keeps its offsets."""
    for number, document in enumerate(documents, 1):
        id = re.sub(r"[|\s]", "_", document.id) or str(number)
        losses["spaces and bars in IDs"] += bool(document.id) and id != document.id
        text, breaks = re.subn(r"[\t\r\n]", " ", encodable(document.text, losses))
        losses["line breaks and tabs, written as spaces"] += breaks
        lines = [f"{id}|t|{text}", f"{id}|a|"]
        for entity in document.entities:
            concept = entity.concept.id if entity.concept else "-1"
            fields = (id, entity.start, entity.end, text[entity.start : entity.end], entity.label)
            lines.append("\t".join(map(str, (*fields, concept))))
        file.write("\n".join([*lines, "\n"]).encode(errors="replace"))


def recognises(head: str) -> bool:
    """Say whether a text starts like this format."""
    return bool(re.match(r"[^|\t\n]+\|t\|", head.lstrip()))


def _article(id: str, lines: list[str], losses: SkippedCounts) -> Document:
    passages, mentions = [], []
    for line in lines:
        if match := _PASSAGE.fullmatch(line):
            passages.append(match[1])
        elif match := _MENTION.fullmatch(line):
            mentions.append(([(int(match[1]), int(match[2]))], match[3], match[4], match[5]))
        elif _RELATION.fullmatch(line):
            losses["relations between concepts"] += 1
        else:
            raise InputError("the article has a line that is no passage, mention or relation")
    if not passages:
        raise InputError("expected a title line such as 123|t|Title")
    found = Annotations(" ".join(passages if passages[-1] else passages[:-1]), losses)
    convert = offsets.fitting(found.text, [mention[:2] for mention in mentions])
    for fragments, _, label, concept in mentions:
        for entity in found.add(label, offsets.converted(fragments, convert)):
            entity.concept = _concept(concept)
    return found.document(id)


def _concept(id: str) -> Concept | None:
    if id in ("", "-", "-1"):
        return None
    id = id.removeprefix("MESH:")
    return Concept(id, "", "MeSH" if re.match(r"[CD]\d{6}", id) else "", "")
