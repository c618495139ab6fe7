"""Streams the records of an XML file. Entities are never expanded and nothing is fetched."""

import re
from collections.abc import Callable, Iterator
from html.entities import entitydefs
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, iterparse

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.corpora import clamp, knowtator
from aetagger.formats.io.source import Source
from aetagger.formats.reports import e2b

MAX_DEPTH = 100  # E2B(R3) reaches about 25

# For each root element: the element that holds one document, and its parser.
_ROOTS: dict[str, tuple[str, Callable[[Element, Source], Document]]] = {
    "ichicsr": ("safetyreport", e2b.parse_r2),
    "ichicsrack": ("ichicsrack", e2b.parse_acknowledgement),
    "MCCI_IN200100UV01": ("investigationEvent", e2b.parse_r3),
    "PORR_IN049016UV": ("investigationEvent", e2b.parse_r3),
    "MCCI_IN200101UV01": ("MCCI_IN200101UV01", e2b.parse_acknowledgement),
    "annotations": ("annotations", knowtator.parse),
    "knowtator-project": ("document", knowtator.parse),
    "XMI": ("XMI", clamp.parse),
}


def read(source: Source) -> Iterator[Document]:
    """Yield the documents of an E2B, Knowtator or CLAMP file."""
    events = _events(source)
    _, root = next(events)
    if root.tag not in _ROOTS:
        raise source.error(f"<{root.tag[:40]}> is not the root of an E2B, Knowtator or CLAMP file")
    tag, parse = _ROOTS[root.tag]
    records = (element for event, element in events if event == "end" and element.tag == tag)
    for count, record in enumerate(records, 1):
        try:
            document = parse(record, source)
        except InputError as error:
            source.reject(error, f"record {count}")
        else:
            document.id = document.id or (source.id if count == 1 else f"{source.id}:{count}")
            if source.accepts(document, f"record {count}"):
                yield document
        record.clear()
        root.clear()


def recognises(head: str) -> bool:
    """Say whether a text starts like one of these files."""
    return bool(re.match(rf"\s*<(\?xml|!DOCTYPE ichicsr|(\w+:)?({'|'.join(_ROOTS)})\b)", head))


def _events(source: Source) -> Iterator[tuple[str, Element]]:
    parser = DefusedXMLParser(target=TreeBuilder())
    parser.entity.update(entitydefs)  # E2B(R2) defines &eacute; and the like in a DTD, left unread
    depth = 0
    try:
        for event, element in iterparse(source.stream, ("start", "end"), parser):
            depth += 1 if event == "start" else -1
            if depth > MAX_DEPTH:
                raise source.error(f"the limit for XML nesting is {MAX_DEPTH} levels")
            element.tag = element.tag.rpartition("}")[2]
            yield event, element
    except DefusedXmlException:
        raise source.error("XML that declares entities is refused") from None
    except InputError:
        raise
    except (ParseError, LookupError, ValueError) as error:
        raise source.error(f"not well-formed XML ({error})") from None
