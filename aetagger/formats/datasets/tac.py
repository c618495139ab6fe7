"""The drug labels of TAC 2017's adverse reaction track (Demner-Fushman et al. 2018)."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.corpora.annotations import Annotations
from aetagger.formats.io.source import SkippedCounts


def read_label(path: Path, losses: SkippedCounts) -> list[Document]:
    """Return a document for each section of a drug label, with the drug as its group.

    `meta["reactions"]` gives the preferred terms of each coded wording in the section.
    """
    try:
        return list(_sections(fromstring(path.read_bytes()), path.stem, losses))
    except (KeyError, ValueError, ParseError) as error:
        raise InputError(f"{path}: this is not a TAC 2017 file as published") from error


def _sections(label: Element, drug: str, losses: SkippedCounts) -> Iterator[Document]:
    terms = {
        reaction.attrib["str"]: list(filter(None, (one.get("meddra_pt") for one in reaction)))
        for reaction in label.iter("Reaction")
    }
    for section in label.iter("Section"):
        id = section.attrib["id"]
        mentions = [one.attrib for one in label.iter("Mention") if one.attrib["section"] == id]
        found = Annotations(section.text or "", losses)
        for mention in mentions:
            starts, lengths = (map(int, mention[name].split(",")) for name in ("start", "len"))
            fragments = [(at, at + size) for at, size in zip(starts, lengths, strict=True)]
            found.add(mention["type"], fragments)
        document = found.document(f"{drug}:{id}")
        wordings = (mention["str"].lower() for mention in mentions)
        document.group = drug
        document.meta = {"reactions": {one: terms[one] for one in wordings if terms.get(one)}}
        document.check()
        yield document
