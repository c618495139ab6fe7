"""CLAMP's UIMA XMI, which holds the text and counts offsets as Java does."""

import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, SubElement

from aetagger.document import Assertion, Document
from aetagger.errors import InputError
from aetagger.formats.corpora.annotations import Annotations
from aetagger.formats.io import offsets
from aetagger.formats.io.characters import printable
from aetagger.formats.io.folders import with_file_names, write_xml
from aetagger.formats.io.source import SkippedCounts, Source

_NAMESPACES = {
    "xmlns:xmi": "http://www.omg.org/XMI",
    "xmlns:cas": "http:///uima/cas.ecore",
    "xmlns:typesystem": "http:///edu/uth/clamp/nlp/typesystem.ecore",
}
_ID = "{http://www.omg.org/XMI}id"
# CLAMP's own types, and those that only divide the text.
_KNOWN = re.compile(
    "^Clamp|^Document|Sentence|Token|Chunk|Segment|Section|Paragraph|DependencyNode"
)
_ASSERTIONS: dict[str | None, Assertion] = {"present": "present", "absent": "negated"}
_CLAMP_ASSERTIONS = {ours: theirs for theirs, ours in _ASSERTIONS.items()}


def parse(root: Element, source: Source) -> Document:
    """Return the document of an XMI element."""
    sofa = root.find("Sofa[@sofaString]")
    if sofa is None:
        raise InputError("the XMI holds no text")
    foreign = [child for child in root if "end" in child.attrib and not _KNOWN.search(child.tag)]
    if foreign and root.find("ClampNameEntityUIMA") is None:
        raise InputError(
            "this XMI holds another tool's annotations, such as WebAnno's or INCEpTION's, and only "
            "CLAMP's are read; export the project as CoNLL 2002"
        )
    if foreign:
        source.options.losses["annotations of types that are not CLAMP's"] += len(foreign)
    found = Annotations(sofa.attrib["sofaString"], source.options.losses)
    convert = offsets.from_utf16(found.text)
    for mention in root.iterfind("ClampNameEntityUIMA"):
        if not (label := mention.get("semanticTag")):
            source.options.losses["annotations without a span or a class"] += 1
            continue
        span = offsets.written(mention.get("begin", "0"), mention.get("end"))
        for entity in found.add(label, offsets.converted([span], convert), name=mention.get(_ID)):
            entity.assertion = _ASSERTIONS.get(mention.get("assertion"))
        if mention.get("cui"):
            source.options.losses["concepts"] += 1
    for link in root.iterfind("ClampRelationUIMA"):
        found.link(link.get("semanticTag", ""), link.get("entFrom"), link.get("entTo"))
    return found.document(unquote(source.id))


def write(documents: Iterable[Document], folder: Path, losses: SkippedCounts) -> None:
    """Write NAME.xmi for each document, without CLAMP's own sentences and tokens."""
    for name, document in with_file_names(documents, losses):
        text = printable(document.text, losses)
        convert = offsets.to_utf16(text)
        root = Element("xmi:XMI", {**_NAMESPACES, "xmi:version": "2.0"})
        _add(root, "cas:NULL")
        _add(root, "cas:Sofa", sofaNum=1, sofaID="_InitialView", mimeType="text", sofaString=text)
        first = len(root)
        for entity in document.entities:
            span = {"begin": convert(entity.start), "end": convert(entity.end)}
            label = printable(entity.label, losses)
            mention = _add(
                root, "typesystem:ClampNameEntityUIMA", sofa=1, **span, semanticTag=label
            )
            if entity.assertion and (assertion := _CLAMP_ASSERTIONS.get(entity.assertion)):
                mention.set("assertion", assertion)
            elif entity.assertion:
                losses["assertions other than present and negated"] += 1
        for link in document.relations:
            ends = {"entFrom": first + link.head, "entTo": first + link.tail}
            _add(root, "typesystem:ClampRelationUIMA", **ends, semanticTag=link.type)
        SubElement(root, "cas:View", sofa="1", members=" ".join(map(str, range(first, len(root)))))
        write_xml(root, folder / f"{name}.xmi")


def _add(root: Element, tag: str, **attributes: object) -> Element:
    numbered = {"xmi:id": len(root), **attributes}
    return SubElement(root, tag, {name: str(value) for name, value in numbered.items()})
