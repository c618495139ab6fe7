"""CSV and its relatives, as people and spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, tee

from aetagger.formats.io.source import Source
from aetagger.formats.tables.headers import width
from aetagger.formats.tables.row_shape import RowShape
from aetagger.formats.tables.separators import Layout
from aetagger.formats.tables.table import PlacedRow, pass_over_titles

_MAX_REREAD_LINES = 1_000_000
_STRAY_QUOTE = "a quote is unclosed or out of place"


def skip_header(source: Source, layout: Layout, lines: Iterator[str]) -> int:
    """Consume the header and the rows above it, and return the number of the next line."""
    reader = csv.reader(lines, delimiter=layout.separator)
    rows = islice(reader, (layout.header_index or 0) + 1)
    # The layout's own rows, in which a `sep=` line is blank.
    placed: list[PlacedRow] = [
        (reader.line_num, row) for _, row in zip(rows, layout.rows, strict=False)
    ]
    pass_over_titles(source, placed[:-1], layout.header)
    return reader.line_num + 1


def read_cells(source: Source, layout: Layout, lines: Iterator[str]) -> Iterator[PlacedRow]:
    """Yield the rows below the header, each at least as long as it. Report malformed ones."""
    header, size, shape = layout.header, len(layout.header), RowShape(layout)
    number = skip_header(source, layout, lines)
    reread = 0
    while reread <= _MAX_REREAD_LINES + number:
        # `lines` stays at the start of the row, to go on from there if the row is malformed.
        lines, ahead = tee(lines)
        reader = csv.reader(
            ahead, delimiter=layout.separator, strict=True, skipinitialspace=shape.spaced
        )
        cause, lines_done = _STRAY_QUOTE, 0
        with suppress(csv.Error):
            for cells in reader:
                count = reader.line_num - lines_done
                if count > 1:
                    lines, after_row = tee(lines)
                    if shape.joins_rows(list(islice(after_row, count))):
                        break
                # In a table of one column, "" is an empty report and not an empty row.
                if cells and (cells[0].strip() or size == 1 or width(cells)):
                    if len(cells) != size:
                        if len(cells) not in shape.lengths:
                            cause = f"the header has {size} cells, but this row has {len(cells)}"
                            break
                        cells += [""] * (size - len(cells))
                    if size > 1 and cells[1][:1] == " " and shape.is_fragment(cells):
                        cause = "this line has no ID, and may be the rest of the row above"
                        break
                    if header[0] not in cells[0] or not _repeats(header, cells):
                        yield number, cells
                if count > 1:
                    lines = after_row
                else:
                    next(lines)
                number += count
                lines_done += count
            else:
                return

        taken = reader.line_num - lines_done
        reread += taken - 1
        lines, ahead = tee(lines)
        first = next(ahead)
        count = 1 + (shape.continuation(first, ahead) if cause == _STRAY_QUOTE or taken > 1 else 0)
        if count == 1 and (bare_cells := shape.unquoted(first)):
            yield number, bare_cells + [""] * (size - len(bare_cells))
        else:
            source.reject(cause, number if count == 1 else f"lines {number}-{number + count - 1}")
        deque(islice(lines, count), maxlen=0)
        number += count
    raise source.error("too many unclosed quotes to go on", number)


def _repeats(header: list[str], cells: list[str]) -> bool:
    """Files that were joined end to end repeat the header, and its byte-order mark."""
    return cells[1 : len(header)] == header[1:] and cells[0].strip('\ufeff"') == header[0]
