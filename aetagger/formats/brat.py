"""brat standoff: NAME.txt beside NAME.ann."""

import re
from collections.abc import Iterator
from typing import cast, get_args

from aetagger.document import Assertion, Concept, Document
from aetagger.formats.annotations import Annotations
from aetagger.formats.source import Source, open_source, plain_name

_SPAN = re.compile(r"(T\S*)\t(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\t(.*))?")
_EVENT = re.compile(r"(E\S*)\t\S+:(\S+).*")
_RELATION = re.compile(r"R\S*\t(\S+) \S+:(\S+) \S+:(\S+)\s*")
_ASSERTION = re.compile(rf"[AM]\S*\tAssertion (\S+) ({'|'.join(get_args(Assertion))})\s*")
_CONCEPT = re.compile(r"N\S*\t\S+ (\S+) ([^\s:]*):(\S+)\t?(.*)")
_OTHER = re.compile(r"[AM*#]\S*\t.*")


def read(source: Source) -> Iterator[Document]:
    """Yield the one document of an .ann file."""
    with open_source(
        source.path.parent / f"{plain_name(source.path).stem}.txt", source.options
    ) as file:
        found = Annotations(file.text(), source.options.losses)
    lines = [line.rstrip("\r\n") for line in source.lines()]
    for number, line in enumerate(lines, 1):
        if match := _SPAN.fullmatch(line):
            numbers = list(map(int, re.split("[ ;]", match[3])))
            fragments = list(zip(numbers[::2], numbers[1::2], strict=True))
            covered = " ".join(found.text[start:end] for start, end in fragments)
            if match[4] and match[4].split() != covered.split():
                source.reject(
                    "the offsets do not give the quoted text; was the .txt changed?", number
                )
                return
            found.add(match[2], _rejoined(found.text, fragments), name=match[1])
    triggers = {match[1]: match[2] for match in map(_EVENT.fullmatch, lines) if match}
    for number, line in enumerate(lines, 1):
        if match := _RELATION.fullmatch(line):
            found.link(match[1], *(triggers.get(name, name) for name in match.group(2, 3)))
        elif match := _ASSERTION.fullmatch(line):
            for entity in found.named(match[1]):
                entity.assertion = cast(Assertion, match[2])
        elif match := _CONCEPT.fullmatch(line):
            for entity in found.named(match[1]):
                entity.concept = Concept(match[3], match[4], match[2], "")
        elif _OTHER.fullmatch(line) or _EVENT.fullmatch(line):
            source.options.losses["brat events, attributes and notes"] += 1
        elif line.strip() and not _SPAN.fullmatch(line):
            source.reject("not a brat annotation", number)
    document = found.document(source.id)
    if source.accepts(document):
        yield document


def _rejoined(text: str, fragments: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Join fragments that only a line break parts: that is how brat stores a wrapped span."""
    joined = fragments[:1]
    for start, end in fragments[1:]:
        gap = text[joined[-1][1] : start]
        if gap.isspace() and gap.splitlines() != [gap]:
            start = joined.pop()[0]
        joined.append((start, end))
    return joined
