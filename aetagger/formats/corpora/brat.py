"""brat standoff: NAME.txt beside NAME.ann."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast, get_args
from urllib.parse import unquote

from aetagger.document import Assertion, Concept, Document, RelationType
from aetagger.errors import InputError
from aetagger.formats.corpora.annotations import Annotations
from aetagger.formats.io import offsets
from aetagger.formats.io.characters import encodable, one_word
from aetagger.formats.io.folders import with_file_names
from aetagger.formats.io.source import (
    Location,
    SkippedCounts,
    Source,
    folder_of,
    plain_name,
    read_text,
    shown,
)

_ASSERTIONS = "|".join(get_args(Assertion))
_SPAN = re.compile(r"(T\S*)\t(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\t(.*)|\s*)")
_EVENT = re.compile(r"(E\S*)\t[^\s:]+:(\S+).*")
_RELATION = re.compile(r"R\S*\t(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)\s*")
_ASSERTION = re.compile(rf"[AM]\S*\tAssertion (\S+) ({_ASSERTIONS})\s*")
_CONCEPT = re.compile(r"N\S*\t\S+ (\S+) ([^\s:]*):(\S+)\t?(.*)")
_OTHER = re.compile(r"[AEMN*#]\S*\t.*")
_NO_VOCABULARY = "Unknown"
_LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"


def text_file(path: Location) -> Location:
    """Return the text that an .ann file annotates."""
    return folder_of(path) / f"{plain_name(path).stem}.txt"


def read(source: Source) -> Iterator[Document]:
    """Yield the one document of an .ann file."""
    path = text_file(source.path)
    if not path.is_file():
        raise source.error(f"its text, {shown(path.name)}, is missing")
    if not source.options.format:
        source.say("read as brat")
    found = Annotations(read_text(path), source.options.losses)
    lines = [line.rstrip("\r\n") for line in source.lines()]
    spans = [(match, _fragments(match[3])) for match in map(_SPAN.fullmatch, lines) if match]
    try:
        convert = offsets.fitting(found.text, [(parts, match[4]) for match, parts in spans])
    except InputError as error:
        raise source.error(error) from None
    for span, parts in spans:
        found.add(span[2], _rejoined(found.text, offsets.converted(parts, convert)), name=span[1])
    triggers = {match[1]: match[2] for match in map(_EVENT.fullmatch, lines) if match}
    for number, line in enumerate(lines, 1):
        if match := _RELATION.fullmatch(line):
            found.link(match[1], *(triggers.get(name, name) for name in match.group(2, 3)))
        elif (match := _ASSERTION.fullmatch(line)) and found.named(match[1]):
            for entity in found.named(match[1]):
                entity.assertion = cast(Assertion, match[2])
        elif (match := _CONCEPT.fullmatch(line)) and found.named(match[1]):
            for entity in found.named(match[1]):
                vocabulary = "" if match[2] == _NO_VOCABULARY else match[2]
                entity.concept = Concept(match[3], match[4], vocabulary, "")
        elif _OTHER.fullmatch(line):
            source.options.losses["brat events, attributes and notes"] += 1
        elif line.strip() and not _SPAN.fullmatch(line):
            source.reject("not a brat annotation", number)
    document = found.document(unquote(source.id))
    if source.accepts(document):
        yield document


def write(documents: Iterable[Document], folder: Path, losses: SkippedCounts) -> None:
    """Write a pair of files for each document, and the configuration that brat needs."""
    labels: set[str] = set()
    for name, document in with_file_names(documents, losses):
        text = encodable(document.text, losses)
        (folder / f"{name}.txt").write_bytes(text.encode())
        lines = "".join(f"{line}\n" for line in _lines(document, text, labels, losses))
        (folder / f"{name}.ann").write_bytes(lines.encode(errors="replace"))
    sections = [
        *("[entities]", *sorted(labels), "[events]", "[relations]"),
        *(f"{kind}\tArg1:<ENTITY>, Arg2:<ENTITY>" for kind in get_args(RelationType)),
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
        *("[attributes]", f"Assertion\tArg:<ENTITY>, Value:{_ASSERTIONS}", ""),
    ]
    (folder / "annotation.conf").write_bytes("\n".join(sections).encode(errors="replace"))


def _lines(document: Document, text: str, labels: set[str], losses: SkippedCounts) -> Iterator[str]:
    # A fragment may not hold a line break.
    fragment = re.compile(f"[^{_LINE_BREAKS}]+")
    written = set()
    for number, entity in enumerate(document.entities, 1):
        parts = list(fragment.finditer(text, entity.start, entity.end))
        if not parts or (parts[0].start(), parts[-1].end()) != (entity.start, entity.end):
            losses["line breaks at the edges of spans"] += 1
        if not parts:
            continue
        written.add(number - 1)
        labels.add(label := one_word(entity.label, losses))
        places = ";".join(f"{part.start()} {part.end()}" for part in parts)
        yield f"T{number}\t{label} {places}\t{' '.join(part[0] for part in parts)}"
        if entity.assertion:
            yield f"A{number}\tAssertion T{number} {entity.assertion}"
        if concept := entity.concept:
            name = " ".join((concept.name or entity.text).split())
            yield f"N{number}\tReference T{number} {_reference(concept)}\t{name}"
    for number, link in enumerate(document.relations, 1):
        if {link.head, link.tail} <= written:
            yield f"R{number}\t{link.type} Arg1:T{link.head + 1} Arg2:T{link.tail + 1}"


def _reference(concept: Concept) -> str:
    """brat needs both parts of VOCABULARY:ID. An ID such as OMIM:123456 has them already."""
    vocabulary = concept.vocabulary.replace(":", "_").strip()
    if not vocabulary and re.fullmatch(r"[^\s:]+:\S+", concept.id):
        return concept.id
    return "_".join(f"{vocabulary or _NO_VOCABULARY}:{concept.id.strip() or '-'}".split())


def _fragments(written: str) -> offsets.Fragments:
    numbers = list(map(int, re.split("[ ;]", written)))
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _rejoined(text: str, fragments: offsets.Fragments) -> offsets.Fragments:
    """Join fragments that only a line break parts: that is how brat stores a wrapped span."""
    joined = list(fragments[:1])
    for start, end in fragments[1:]:
        gap = text[joined[-1][1] : start]
        if gap.isspace() and set(gap) & set(_LINE_BREAKS):
            start = joined.pop()[0]
        joined.append((start, end))
    return joined
