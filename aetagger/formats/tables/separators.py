"""Finds the separator and the header of a delimited text from its first rows."""

import csv
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from aetagger.formats.io.source import MAX_UNBROKEN_LENGTH, lines_of
from aetagger.formats.tables import headers

NO_SEPARATOR = "\x1f"  # for a table of one column, whose commas are text
# Where two fit equally, the one that is rarer in text wins.
SEPARATORS = "\t|;,$"
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?[\s,;]*[\r\n]', re.IGNORECASE)


class Layout(NamedTuple):
    """A separator, and the first rows as it cuts them. `header_index` is None if none is found."""

    separator: str
    rows: list[list[str]]
    header_index: int | None

    @property
    def header(self) -> list[str]:
        """The header, or else the first of the rows that have the usual length."""
        if self.header_index is not None:
            return self.rows[self.header_index]
        return next(iter(self.regular_rows()), [])

    @property
    def body(self) -> list[list[str]]:
        return [row for row in self.rows[(self.header_index or 0) + 1 :] if any(row)]

    def regular_rows(self) -> list[list[str]]:
        """Return the rows that have the commonest length."""
        filled = [row for row in self.rows if any(row)]
        lengths = Counter(map(len, filled))
        usual = max(lengths, key=lambda length: (lengths[length], length), default=0)
        return [row for row in filled if len(row) == usual]


def find_layout(head: str, fit: headers.FitOf | None = None) -> Layout:
    """Return the layout with the likeliest header by `fit`, or else with the most regular rows."""
    declared = _DECLARED.match(head)
    separators = declared[1] if declared else [NO_SEPARATOR, *filter(head.__contains__, SEPARATORS)]
    layouts = []
    for separator in separators:
        rows = _sample(head, separator)
        if declared:
            rows[:1] = [[]]
        layouts.append(Layout(separator, rows, headers.find_header(rows, fit) if fit else None))
    if fit and (headed := [layout for layout in layouts if layout.header_index is not None]):
        return max(
            headed,
            key=lambda layout: (
                *headers.header_rank(layout.header, fit),
                -(layout.header_index or 0),
                len(layout.header),
            ),
        )
    return max(layouts, key=_regularity)


def _regularity(layout: Layout) -> float:
    """The share of rows that are cut alike. One column wins unless that is half or more."""
    if layout.separator == NO_SEPARATOR:
        return 0.49
    regular = layout.regular_rows()
    return len(regular) / sum(map(any, layout.rows)) if regular and len(regular[0]) > 1 else 0


def _sample(head: str, separator: str) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_UNBROKEN_LENGTH))
    rows: list[list[str]] = []
    with suppress(csv.Error):
        reader = csv.reader(lines_of([head]), delimiter=separator)
        rows.extend(islice(reader, headers.HEADER_SEARCH_ROWS))
    return rows
