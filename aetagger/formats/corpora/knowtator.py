"""Knowtator's XML, which keeps the text in another file. Version 1 is also eHOST's format."""

import re
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote
from xml.etree.ElementTree import Element, SubElement

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.corpora.annotations import Annotations
from aetagger.formats.io import offsets
from aetagger.formats.io.characters import printable
from aetagger.formats.io.folders import with_file_names, write_xml
from aetagger.formats.io.source import Location, SkippedCounts, Source, folder_of, read_text

_SUFFIX = re.compile(r"(\.knowtator)?\.xml(\.gz)?$", re.IGNORECASE)
# Where Knowtator 2 and eHOST keep the texts, beside the folder of annotations.
_TEXT_FOLDERS = ("Articles", "corpus")
# Their settings and working copies, each with the name of that tool's folder of annotations.
_SIDE_FOLDERS = {
    **dict.fromkeys(("config", "adjudication"), "saved"),
    **dict.fromkeys(("Profiles", "Ontologies"), "Annotations"),
}


def text_file(path: Location, name: str = "") -> Location | None:
    """Return the text that a file annotates. Only the last part of a stated `name` is trusted."""
    name = PureWindowsPath(name).name or _SUFFIX.sub("", path.name)
    own = folder_of(path)
    folders = [own, *(folder_of(own) / folder for folder in _TEXT_FOLDERS)]
    files = (folder / file for folder in folders for file in (f"{name}.txt", name))
    return next((file for file in files if file.is_file()), None)


def is_side_file(path: Location) -> bool:
    """Say whether a file is in a folder that a project keeps beside its annotations."""
    folder = folder_of(path)
    annotations = _SIDE_FOLDERS.get(folder.name)
    return annotations is not None and (folder_of(folder) / annotations).is_dir()


def parse(root: Element, source: Source) -> Document:
    """Return the document of an `annotations` (version 1) or `document` (version 2) element."""
    path = text_file(
        source.path, root.get("textSource") or root.get("text-file") or root.get("id", "")
    )
    if path is None:
        raise InputError(f"its text is not beside it, nor in ../{' or ../'.join(_TEXT_FOLDERS)}")
    found = Annotations(read_text(path), source.options.losses)
    classes = {mention.get("id"): mention for mention in root.iterfind("classMention")}
    mentions = []
    for annotation in root.iterfind("annotation"):
        name = next((m.get("id") for m in annotation.iterfind("mention")), annotation.get("id"))
        kinds = [
            *annotation.iterfind("class"),
            *classes.get(name, annotation).iterfind("mentionClass"),
        ]
        label = next((kind.get("label") or kind.get("id") for kind in kinds), None)
        spans = annotation.findall("span")
        if not label or not spans:
            source.options.losses["annotations without a span or a class"] += 1
            continue
        fragments = [offsets.written(span.get("start"), span.get("end")) for span in spans]
        quote = annotation.findtext("spannedText") or spans[0].text
        mentions.append((name, label, fragments, quote))
    convert = offsets.fitting(found.text, [mention[2:] for mention in mentions], java=True)
    for name, label, fragments, _ in mentions:
        found.add(label, offsets.converted(fragments, convert), name=name)
    _add_links(root, found, source.options.losses)
    return found.document(unquote(path.name.removesuffix(".txt")))


def write(documents: Iterable[Document], folder: Path, losses: SkippedCounts) -> None:
    """Write NAME.txt and NAME.txt.knowtator.xml, in version 1."""
    for name, document in with_file_names(documents, losses):
        text = printable(document.text, losses)
        (folder / f"{name}.txt").write_bytes(text.encode())
        convert = offsets.to_utf16(text)
        root = Element("annotations", textSource=f"{name}.txt")
        classes = []
        for index, entity in enumerate(document.entities):
            annotation = SubElement(root, "annotation")
            SubElement(annotation, "mention", id=f"{name}_{index}")
            SubElement(annotation, "annotator", id="aetagger").text = "aetagger"
            SubElement(
                annotation, "span", start=str(convert(entity.start)), end=str(convert(entity.end))
            )
            SubElement(annotation, "spannedText").text = text[entity.start : entity.end]
            classes.append(SubElement(root, "classMention", id=f"{name}_{index}"))
            label = printable(entity.label, losses)
            SubElement(classes[-1], "mentionClass", id=label).text = label
        for index, relation in enumerate(document.relations):
            SubElement(classes[relation.head], "hasSlotMention", id=f"{name}_link{index}")
            slot = SubElement(root, "complexSlotMention", id=f"{name}_link{index}")
            SubElement(slot, "mentionSlot", id=relation.type)
            SubElement(slot, "complexSlotMentionValue", value=f"{name}_{relation.tail}")
        write_xml(root, folder / f"{name}.txt.knowtator.xml")


def _add_links(root: Element, found: Annotations, losses: SkippedCounts) -> None:
    owners = {
        slot.get("id"): mention.get("id")
        for mention in root.iterfind("classMention")
        for slot in mention.iterfind("hasSlotMention")
    }
    for slot in root.iterfind("complexSlotMention"):
        kind = next((name.get("id", "") for name in slot.iterfind("mentionSlot")), "")
        for value in slot.iterfind("complexSlotMentionValue"):
            found.link(kind, owners.get(slot.get("id")), value.get("value"))
    vertices = {vertex.get("id"): vertex.get("annotation") for vertex in root.iter("vertex")}
    for triple in root.iter("triple"):
        ends = (vertices.get(triple.get(end)) for end in ("subject", "object"))
        found.link(triple.get("property", ""), *ends)
    values = sum(child.tag.endswith("SlotMention") and "complex" not in child.tag for child in root)
    if values:
        losses["Knowtator slot values"] += values
