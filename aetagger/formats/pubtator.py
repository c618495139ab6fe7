"""PubTator: a title and an abstract, then a tab-separated line for each mention."""

import re
from collections.abc import Iterator
from itertools import groupby

from aetagger.document import Concept, Document
from aetagger.formats.annotations import Annotations
from aetagger.formats.source import Source

_PASSAGE = re.compile(r"([^|\t]*)\|([ta])\|(.*)", re.DOTALL)
_MENTION = re.compile(r"[^\t]*\t(\d{1,9})\t(\d{1,9})\t[^\t]*\t([^\t]+)\t?([^\t]*).*", re.DOTALL)
_RELATION = re.compile(r"[^\t]*\t[^\d\t][^\t]*\t[^\t]+\t.+")


def read(source: Source) -> Iterator[Document]:
    """Yield each article. Its text is the title, a space and the abstract."""
    rows = ((number, line.rstrip("\r\n")) for number, line in enumerate(source.lines(), 1))
    filled = (row for row in rows if row[1].strip())
    for id, block in groupby(filled, lambda row: re.split(r"[|\t]", row[1], maxsplit=1)[0]):
        lines = list(block)
        passages = [match[3] for _, line in lines if (match := _PASSAGE.fullmatch(line))]
        if not passages:
            source.reject("expected a title line such as 123|t|Title", lines[0][0])
            continue
        found = Annotations(
            " ".join(passages if passages[-1] else passages[:-1]), source.options.losses
        )
        for number, line in lines:
            if match := _MENTION.fullmatch(line):
                [entity] = found.add(match[3], [(int(match[1]), int(match[2]))])
                entity.concept = _concept(match[4])
            elif _RELATION.fullmatch(line):
                source.options.losses["relations between concepts"] += 1
            elif not _PASSAGE.fullmatch(line):
                source.reject("expected a passage, a mention or a relation", number)
        document = found.document(id)
        if source.accepts(document, lines[0][0]):
            yield document


def recognises(head: str) -> bool:
    """Say whether a text starts like this format."""
    return bool(re.match(r"\s*[^|\t\n]+\|t\|", head))


def _concept(id: str) -> Concept | None:
    if id in ("", "-", "-1"):
        return None
    id = id.removeprefix("MESH:")
    return Concept(id, "", "MeSH" if re.match(r"[CD]\d{6}", id) else "", "")
