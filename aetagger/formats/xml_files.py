"""Streams the records of an XML file. Entities are never expanded and nothing is fetched."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from html.entities import entitydefs
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.corpora import clamp, knowtator
from aetagger.formats.io.decoding import text_reader
from aetagger.formats.io.source import BLOCK, Source
from aetagger.formats.reports import e2b

MAX_DEPTH = 100  # E2B(R3) reaches about 25


class _Dialect(NamedTuple):
    name: str
    record: str  # the element that holds one document
    parse: Callable[[Element, Source], Document]


_ROOTS = {
    "ichicsr": _Dialect("E2B(R2)", "safetyreport", e2b.parse_r2),
    "ichicsrack": _Dialect("an E2B acknowledgement", "ichicsrack", e2b.parse_acknowledgement),
    "MCCI_IN200100UV01": _Dialect("E2B(R3)", "investigationEvent", e2b.parse_r3),
    "PORR_IN049016UV": _Dialect("E2B(R3)", "investigationEvent", e2b.parse_r3),
    "MCCI_IN200101UV01": _Dialect(
        "an E2B acknowledgement", "MCCI_IN200101UV01", e2b.parse_acknowledgement
    ),
    "annotations": _Dialect("Knowtator", "annotations", knowtator.parse),
    "knowtator-project": _Dialect("Knowtator 2", "document", knowtator.parse),
    "XMI": _Dialect("CLAMP's XMI", "XMI", clamp.parse),
}
# eHOST and UIMA keep these among their annotations.
_SETTINGS_ROOTS = ("eHOST_Project_Configure", "typeSystemDescription")
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
# A file is often saved again in another of these, with its declaration unchanged.
_USUAL_ENCODINGS = ("ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "iso8859-1", "cp1252")


def read(source: Source) -> Iterator[Document]:
    """Yield the documents of an E2B, Knowtator or CLAMP file."""
    records = _root_and_records(source)
    root = next(records)
    if root.tag in _SETTINGS_ROOTS:
        source.options.losses["files of a labelling tool's settings"] += 1
        return
    if root.tag not in _ROOTS:
        raise source.error(f"<{root.tag[:40]}> is not the root of an E2B, Knowtator or CLAMP file")
    name, _, parse = _ROOTS[root.tag]
    source.say(f"read as {name}")
    for count, record in enumerate(records, 1):
        try:
            document = parse(record, source)
        except InputError as error:
            source.reject(error, f"record {count}")
        else:
            if not document.id:
                document.id = source.id if count == 1 else f"{source.id}:{count}"
                document.meta["no_id"] = True
            if source.accepts(document, f"record {count}"):
                yield document
        record.clear()
        root.clear()


def recognises(head: str) -> bool:
    """Say whether a text starts like one of these files."""
    return bool(re.match(rf"\s*<(\?xml|!DOCTYPE ichicsr|(\w+:)?({'|'.join(_ROOTS)})\b)", head))


class _Tree:
    """Builds elements without their namespaces, and lists the root and each record that ends."""

    def __init__(self, source: Source) -> None:
        self.ready: list[Element] = []
        self._source, self._builder = source, TreeBuilder()
        self._depth, self._record = 0, ""
        self.data, self.comment = self._builder.data, self._builder.comment

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        element = self._builder.start(tag.rpartition("}")[2], attributes)
        self._depth += 1
        if self._depth == 1:
            self.ready.append(element)
            self._record = _ROOTS[element.tag].record if element.tag in _ROOTS else ""
        elif self._depth > MAX_DEPTH:
            raise self._source.error(f"the limit for XML nesting is {MAX_DEPTH} levels")

    def end(self, tag: str) -> None:
        element = self._builder.end(tag.rpartition("}")[2])
        self._depth -= 1
        if element.tag == self._record:
            self.ready.append(element)


def _root_and_records(source: Source) -> Iterator[Element]:
    tree = _Tree(source)
    parser = DefusedXMLParser(target=tree)
    parser.entity.update(entitydefs)  # E2B(R2) defines &eacute; and the like in a DTD, left unread
    try:
        with _text(source) as text:
            while block := text.read(BLOCK):
                parser.feed(block)
                yield from tree.ready
                tree.ready.clear()
        parser.close()
        yield from tree.ready
    except DefusedXmlException:
        raise source.error("XML that declares entities is refused") from None
    except InputError:
        raise
    except (ParseError, LookupError, ValueError) as error:
        yield from tree.ready  # the records before the fault are sound
        raise source.error(f"not well-formed XML ({error})") from None


def _text(source: Source) -> io.TextIOWrapper:
    """The parser knows no encoding of several bytes but Unicode's, and stops at one stray byte."""
    start = source.stream.peek()
    declared = _DECLARED_ENCODING.match(start)
    encoding = codecs.lookup(declared[1].decode() if declared else "utf-8").name
    if encoding in _USUAL_ENCODINGS:
        return text_reader(source.stream, start)
    # What Windows calls Shift_JIS has more characters than the standard.
    encoding = "cp932" if encoding == "shift_jis" else encoding
    return io.TextIOWrapper(source.stream, encoding, "replace", newline="")
