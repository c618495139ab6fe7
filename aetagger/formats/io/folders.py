"""Writing for the formats that keep a file or two for each document."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element, ElementTree, indent

from aetagger.document import Document
from aetagger.formats.io.source import SkippedCounts

_MAX_NAME_LENGTH = 180


def with_file_names(
    documents: Iterable[Document], losses: SkippedCounts
) -> Iterator[tuple[str, Document]]:
    """Pair each document with its percent-encoded ID, made distinct on any file system."""
    taken: dict[str, int] = {}
    for number, document in enumerate(documents, 1):
        whole = quote(document.id or str(number), safe="", errors="replace").replace("~", "%7E")
        whole = "%2E" + whole[1:] if whole.startswith(".") else whole
        name = whole[:_MAX_NAME_LENGTH]
        copies = taken[name.lower()] = taken.get(name.lower(), 0) + 1
        if copies > 1:
            name = f"{name}~{copies}"
        if name != whole:
            losses["IDs changed to make distinct file names"] += 1
        yield name, document


def write_xml(root: Element, path: Path) -> None:
    """Write an element as an indented UTF-8 file."""
    indent(root)
    ElementTree(root).write(path, encoding="UTF-8", xml_declaration=True)
