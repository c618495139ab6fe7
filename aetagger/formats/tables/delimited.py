"""CSV and its relatives, as people and spreadsheets save them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from aetagger.document import Document
from aetagger.formats.io.source import MAX_UNBROKEN_BYTES, Source, lines_of
from aetagger.formats.tables import columns

_NO_SEPARATOR = "\x1f"  # for a table of one column, whose commas are text
_SEPARATORS = (_NO_SEPARATOR, ",", "\t", ";", "|")
_MAX_REREAD_LINES = 1_000_000


@dataclass
class Layout:
    """A separator, and the first rows as it cuts them. `index` is that of the header."""

    separator: str
    rows: list[list[str]]
    index: int

    @property
    def header(self) -> list[str]:
        return self.rows[self.index]

    def rank(self) -> tuple[int, ...]:
        return *columns.header_rank(self.header), -self.index, len(self.header)


class _Lines:
    """Numbered lines that can be read again, since an open quote swallows the rows after it."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.number = 1
        self.reread = 0
        self.row: list[str] = []
        self._lines = lines
        self._returned: deque[str] = deque()

    def __iter__(self) -> Iterator[str]:
        returned = (self._returned.popleft() for _ in range(len(self._returned)))
        for line in chain(returned, self._lines):
            self.row.append(line)
            yield line

    def end_row(self) -> None:
        self.number += len(self.row)
        self.row.clear()

    def end_row_at_first_line(self) -> None:
        """Give the row's other lines back. A new iterator will start with them."""
        self.reread += len(self.row) - 1
        while len(self.row) > 1:
            self._returned.appendleft(self.row.pop())
        self.end_row()


def read(source: Source) -> Iterator[Document]:
    """Yield a report for each row."""
    if not source.head.strip():
        return
    layout = find_layout(source.head, columns.narrative_names(source.options))
    if layout is None:
        rows = (row for separator in _SEPARATORS for row in _sample(source.head, separator)[:5])
        header = max(rows, key=_header_likeness, default=[])
        raise source.error(columns.no_such_column(header, source.options.text_column))
    yield from columns.read_rows(source, layout.header, read_cells(source, layout))


def recognises(source: Source) -> bool:
    """Say whether a text that could be a narrative is surely a table."""
    layout = find_layout(source.head, columns.narrative_names(source.options))
    if layout is None or source.options.text_column:
        return bool(source.options.text_column)
    tabbed = layout.separator == "\t" and layout.index == 0 and _header_likeness(layout.header) > 1
    return tabbed or columns.has_id(layout.header)


def find_layout(head: str, names: Collection[str]) -> Layout | None:
    """Return the layout that gives the likeliest header with one of these plain column names."""
    declared = re.match(r'"?sep=(.)"?\s*[\r\n]', head, re.IGNORECASE)
    layouts = []
    for separator in declared.groups() if declared and declared[1] not in '"\r' else _SEPARATORS:
        rows = _sample(head, separator)
        if declared:
            rows[:1] = [[]]
        if (index := columns.find_header(rows, names)) is not None:
            layouts.append(Layout(separator, rows, index))
    return max(layouts, key=Layout.rank, default=None)


def read_cells(source: Source, layout: Layout) -> Iterator[columns.Row]:
    """Yield the rows below the header, each at least as long as it. Report malformed ones."""
    header, separator, size = layout.header, layout.separator, len(layout.header)
    lines = _Lines(source.lines())
    for _ in islice(csv.reader(lines, delimiter=separator), layout.index + 1):
        lines.end_row()
    if skipped := sum(map(any, layout.rows[: layout.index])):
        source.options.losses["title rows above a header"] += skipped
    lengths = _row_lengths(layout)
    spaced = size > 1 and all(name.startswith(" ") for name in header[1:])
    while lines.reread <= _MAX_REREAD_LINES + lines.number:
        cause = "a quote is unclosed or out of place"
        with suppress(csv.Error):
            for cells in csv.reader(
                lines, delimiter=separator, strict=True, skipinitialspace=spaced
            ):
                # In a table of one column, "" is an empty report and not an empty row.
                filled = cells and (cells[0].strip() or size == 1 or columns.width(cells))
                if filled and cells != header:
                    if len(cells) not in lengths:
                        cause = f"the header has {size} cells, but this row has {len(cells)}"
                        break
                    cells += [""] * (size - len(cells))
                    yield lines.number, cells
                lines.end_row()
            else:
                return
        unquoted = lines.row[0].rstrip("\r\n").split(separator)
        if separator in ("\t", _NO_SEPARATOR) and len(unquoted) == size:
            yield lines.number, unquoted  # such tables are often written with no quoting at all
        else:
            source.reject(cause, lines.number)
        lines.end_row_at_first_line()
    raise source.error("too many unclosed quotes to go on", lines.number)


def _sample(head: str, separator: str) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_UNBROKEN_BYTES))
    rows: list[list[str]] = []
    with suppress(csv.Error):
        reader = csv.reader(lines_of([head]), delimiter=separator)
        rows.extend(islice(reader, columns.HEADER_SEARCH_ROWS))
    return rows


def _header_likeness(row: list[str]) -> int:
    return columns.width(row) if all(len(cell.split()) < 6 for cell in row) else 0


def _row_lengths(layout: Layout) -> Collection[int]:
    """Return the lengths that a sound row may have. Any other means a cut or shifted narrative."""
    header = layout.header
    named = max(index for index, name in enumerate(header, 1) if name.strip())
    lengths = set(range(named, len(header) + 1))
    body = [row for row in layout.rows[layout.index + 1 :] if any(row)]
    padded = Counter(len(row) for row in body if len(row) > named and not any(row[named:]))
    return lengths | {length for length, count in padded.items() if 2 * count > len(body)}
