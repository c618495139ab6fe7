"""The readers, and which of them a file needs."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from aetagger.document import Document
from aetagger.formats import json_files, xml_files
from aetagger.formats.corpora import brat, conll, pubtator
from aetagger.formats.io.source import PARQUET_START, Source, plain_name
from aetagger.formats.reports import plain, table_reports
from aetagger.formats.tables.sniffing import is_table

_read_json = partial(json_files.read, one_per_line=False)
READERS: dict[str, Callable[[Source], Iterator[Document]]] = {
    "text": plain.read,
    "lines": plain.read_lines,
    **dict.fromkeys(("csv", "tsv", "vaers", "wonder", "maude"), table_reports.read_delimited),
    "xlsx": table_reports.read_workbook,
    "parquet": table_reports.read_parquet,
    **dict.fromkeys(("jsonl", "doccano"), json_files.read),
    **dict.fromkeys(("json", "openfda", "label-studio"), _read_json),
    **dict.fromkeys(("xml", "e2b", "knowtator", "clamp"), xml_files.read),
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
    ".pq": "parquet",
    ".psv": "csv",
    ".xlsm": "xlsx",
    ".ndjson": "jsonl",
    ".ann": "brat",
}
_HTML = re.compile(r"\s*(<!--.*?-->\s*)?<(!doctype html|html|head|body|table)\b", re.I | re.DOTALL)


def format_of(source: Source) -> str:
    """Return the format that was asked for, or that the suffix or else the content shows."""
    suffix = plain_name(source.path).suffix.lower()
    return source.options.format or SUFFIXES.get(suffix) or _sniff(source, suffix)


def _sniff(source: Source, suffix: str) -> str:
    if source.stream.peek().startswith(PARQUET_START):
        return "parquet"
    source.require_text()
    head = source.head
    if _HTML.match(head):
        if "<title>aetagger review</title>" in head:
            raise source.error(
                "this is a review page, not reports; give the file that it was made from, or the "
                "checked reports that the page downloads"
            )
        raise source.error("this is a web page; save its reports as text, CSV or .xlsx")
    if head.startswith("#FORMAT=WebAnno"):
        raise source.error("WebAnno TSV is not read; export the project as CoNLL 2002")
    if re.match(r'\s*(\[\s*)?\{\s*"', head):
        return "json"
    if xml_files.recognises(head):
        return "xml"
    if pubtator.recognises(head):
        return "pubtator"
    if source.options.text_column:
        return "csv"
    if conll.recognises(head):
        return "conll"
    return "csv" if suffix in (".tsv", ".tab") or is_table(source) else "text"
