"""The readers, and which of them a file needs."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from aetagger.document import Document
from aetagger.formats import json_files, xml_files
from aetagger.formats.corpora import brat, conll, pubtator
from aetagger.formats.io.source import Source, plain_name
from aetagger.formats.reports import plain, table_reports
from aetagger.formats.tables import headers
from aetagger.formats.tables.separators import NO_SEPARATOR, SEPARATORS, Layout, find_layout
from aetagger.formats.tables.table import is_prose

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
    return "csv" if suffix in (".tsv", ".tab") or _is_table(source) else "text"


def _is_table(source: Source) -> bool:
    """Tell a table from a narrative, which may hold one. Refuse a text that could be either."""
    if not any(separator in source.head for separator in SEPARATORS):
        return False
    layout = find_layout(source.head, headers.narrative_fit)
    header = layout.header
    if layout.header_index is not None and _heads_table(layout):
        above = [row for row in layout.rows[: layout.header_index] if any(row)]
        is_vague = max(map(headers.narrative_fit, header)) == headers.Fit.VAGUE
        if is_vague and any(map(is_prose, above)):
            return False
        if not above or not (is_vague or any(map(is_prose, above))):
            return True
    else:
        if layout.header_index is not None:
            layout = find_layout(source.head)
        if not _is_regular(layout):
            return False
        if layout.separator == "$" or headers.has_id(layout.header):
            return True  # its reader says why it holds no narratives
    raise source.error(
        "cannot tell whether this is a table or one narrative; choose with --format csv or "
        "--format text"
    )


def _heads_table(layout: Layout) -> bool:
    header, body = layout.header, layout.body
    if layout.separator == NO_SEPARATOR:
        return False
    if headers.has_id(header) and (layout.separator != "," or _are_names(header)):
        return True
    is_filled = 2 * sum(len(row) == len(header) for row in body) > len(body)
    is_tabbed = layout.separator == "\t" and all(len(cell.split()) < 6 for cell in header)
    # In a form, "Narrative" and a tab come before the narrative, below other such lines.
    is_first = not any(len(row) == len(header) for row in layout.rows[: layout.header_index])
    return is_filled and is_first and (is_tabbed or _are_names(header))


def _is_regular(layout: Layout) -> bool:
    """Say whether all is rows of a table, but for a title or a few faults."""
    rows = layout.regular_rows()
    others = [row for row in layout.rows[:-1] if any(row) and len(row) != len(layout.header)]
    if layout.separator == NO_SEPARATOR or len(rows) < max(2, 2 * len(others)):
        return False
    if any(len(row) == 1 and is_prose(row) for row in others):
        return False
    first = rows[0]
    if _are_names(first) and not any(cell.rstrip().endswith(":") for cell in first):
        return True
    # In prose a space follows a comma. A list or a form has two columns, and no IDs.
    is_spaced = layout.separator in ",;$" and any(row[1].startswith(" ") for row in rows)
    has_ids = all(re.fullmatch(r"[\w-]*\d\d[\w-]*|\d+", row[0]) for row in rows[1:])
    return not is_spaced and (len(first) > 2 or has_ids or layout.separator == "|")


def _are_names(row: list[str]) -> bool:
    is_spaced = any(cell.startswith(" ") for cell in row)
    known = sum(map(headers.is_column_name, row))
    return known == len(row) or (not is_spaced and (2 * known > len(row) or headers.has_id(row)))
