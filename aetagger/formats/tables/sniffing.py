"""Tells a table from a narrative, where a file's name does not say which it holds."""

import re

from aetagger.errors import InputError
from aetagger.formats.io.source import Source
from aetagger.formats.tables import headers
from aetagger.formats.tables.separators import NO_SEPARATOR, SEPARATORS, Layout, find_layout
from aetagger.formats.tables.table import is_prose

# A program's name for a column, where a person would write "Narrative:", above two lines or more.
_ONE_COLUMN = re.compile(r'"?(text|narrative|\w+_(?i:text|narrative))"?[\r\n]+[^\r\n]+[\r\n]+\S')
# FAERS's quarterly files and CDC WONDER's exports, however short or ragged.
_KNOWN_EXPORT = re.compile(r'(?i:primaryid|isr)\$|"Notes"[\t,]"')
_NUMBER_OR_DATE = re.compile(r"[A-Z-]*\d[\d./:-]*")


def is_table(source: Source) -> bool:
    """Say whether a text is a table. A narrative may hold one. Refuse what could be either."""
    if _ONE_COLUMN.match(source.head):
        raise _table_or_narrative(source)
    if _KNOWN_EXPORT.match(source.head):
        return True
    if not any(separator in source.head for separator in SEPARATORS):
        return False
    layout = find_layout(source.head, headers.narrative_fit)
    header = layout.header
    if layout.header_index is not None and _heads_table(layout):
        above = [row for row in layout.rows[: layout.header_index] if any(row)]
        is_vague = max(map(headers.narrative_fit, header)) == headers.Fit.VAGUE
        is_short = len(layout.rows) < headers.HEADER_SEARCH_ROWS
        if is_vague and any(is_prose(row, unfinished=is_short) for row in above):
            return False
        if not above or not (is_vague or any(map(is_prose, above))):
            return True
    else:
        if layout.header_index is not None:
            layout = find_layout(source.head)
        if not _is_regular(layout):
            return False
        if headers.has_id(layout.header):
            return True  # its reader says why it holds no narratives
    raise _table_or_narrative(source)


def _table_or_narrative(source: Source) -> InputError:
    return source.error(
        "cannot tell whether this is a table or one narrative; choose with --format csv or "
        "--format text"
    )


def _heads_table(layout: Layout) -> bool:
    header, body = layout.header, layout.body
    if len(header) < 2:
        return False
    if headers.has_id(header) and (layout.separator == "\t" or _are_names(header)):
        return True
    if layout.header_index == 0 and body and all(map(headers.is_column_name, header)):
        return True
    # In a form, "Narrative" and a tab come before the narrative, among other such lines.
    is_form = len(header) == 2 and headers.narrative_fit(header[0])
    is_first = not any(len(row) == len(header) for row in layout.rows[: layout.header_index])
    is_filled = 2 * sum(len(row) == len(header) for row in body) > len(body)
    is_tabbed = layout.separator == "\t" and all(len(cell.split()) < 6 for cell in header)
    return is_filled and is_first and ((is_tabbed and not is_form) or _are_names(header))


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
    if layout.separator in "\t|":
        # A list or a form has two columns, and no IDs.
        has_ids = all(re.fullmatch(r"[\w-]*\d\d[\w-]*|\d+", row[0]) for row in rows[1:])
        return len(first) > 2 or has_ids or layout.separator == "|"
    # Prose has commas and semicolons too, but no column of numbers, and mostly spaces after them.
    columns = zip(*(rows[1:] if len(rows) > 2 else rows), strict=True)  # less any header
    has_numbers = any(all(map(_NUMBER_OR_DATE.fullmatch, column)) for column in columns)
    is_spaced = any(row[1].startswith(" ") for row in rows)
    return has_numbers and not is_spaced and len(others) <= len(rows) // 4


def _are_names(row: list[str]) -> bool:
    if any(re.search(r"\d\d|^\d", cell) for cell in row):  # a line of a form, with its value
        return False
    is_spaced = any(cell.startswith(" ") for cell in row)
    known = sum(map(headers.is_column_name, row))
    return known == len(row) or (not is_spaced and (2 * known > len(row) or headers.has_id(row)))
