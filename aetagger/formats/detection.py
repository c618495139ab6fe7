"""The readers, and which of them a file needs."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from aetagger.document import Document
from aetagger.formats.corpora import brat, conll, pubtator
from aetagger.formats.io import xml_records
from aetagger.formats.io.source import Source, plain_name
from aetagger.formats.reports import jsonl, plain, vaers
from aetagger.formats.tables import delimited, parquet, xlsx

_read_json = partial(jsonl.read, one_per_line=False)
READERS: dict[str, Callable[[Source], Iterator[Document]]] = {
    "text": plain.read,
    "lines": plain.read_lines,
    **dict.fromkeys(("csv", "tsv", "vaers"), vaers.read),
    "xlsx": xlsx.read,
    "parquet": parquet.read,
    **dict.fromkeys(("jsonl", "doccano"), jsonl.read),
    **dict.fromkeys(("json", "openfda", "label-studio"), _read_json),
    **dict.fromkeys(("xml", "e2b", "knowtator", "clamp"), xml_records.read),
    "brat": brat.read,
    "conll": conll.read,
    "pubtator": pubtator.read,
}
# None: the content decides.
SUFFIXES = {
    **{f".{name}": name for name in ("csv", "xlsx", "parquet", "jsonl", "json", "xml", "pubtator")},
    **dict.fromkeys((".conll", ".bio", ".iob", ".iob2", ".bioes"), "conll"),
    **dict.fromkeys((".txt", ".text", ".tsv", ".tab")),
    **dict.fromkeys((".xmi", ".ack"), "xml"),
    ".psv": "csv",
    ".xlsm": "xlsx",
    ".ndjson": "jsonl",
    ".ann": "brat",
}


def format_of(source: Source) -> str:
    """Return the format that was asked for, or that the suffix or else the content shows."""
    suffix = plain_name(source.path).suffix.lower()
    return source.options.format or SUFFIXES.get(suffix) or _sniff(source, suffix)


def _sniff(source: Source, suffix: str) -> str:
    head = source.head
    is_binary = head.count("\0") > 1 + len(head) // 1000
    if is_binary or head.startswith(("%PDF", "{\\rtf")):
        raise source.error("not a text file that aetagger reads; save it as text, CSV or .xlsx")
    if re.match(r'\s*(\[\s*)?\{\s*"', head):
        return "json"
    if xml_records.recognises(head):
        return "xml"
    if pubtator.recognises(head):
        return "pubtator"
    if delimited.recognises(source):
        return "csv"
    if conll.recognises(head):
        return "conll"
    return "csv" if suffix in (".tsv", ".tab") else "text"
