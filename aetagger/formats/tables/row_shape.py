"""What a delimited table's rows look like, to tell a row from a line of a narrative.

A stray quote can join rows into one, or cut one into several. Only their shape shows which.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise

from aetagger.formats.io.ids import is_placeholder
from aetagger.formats.tables.headers import has_id
from aetagger.formats.tables.separators import NO_SEPARATOR, Layout

_ID = re.compile(r"(?=\S*\d)\S{1,100}")
_THOUSANDS = re.compile(r"\d{1,3},\d{3}\b")
_MAX_LINES_TO_CLOSING_QUOTE = 200


class RowShape:
    """The number of cells in a row, and the first column that holds something like an ID."""

    def __init__(self, layout: Layout) -> None:
        header, body = layout.header, layout.body
        self._separator, self._size = layout.separator, len(header)
        # Text seldom holds these separators, so such tables are often written with no quoting.
        self._bare = layout.separator in ("\t", "|", "$", NO_SEPARATOR)
        self.spaced = self._size > 1 and all(name.startswith(" ") for name in header[1:])
        self.key = next(
            (
                column
                for column in range(self._size)
                if 2 * sum(len(row) > column and _is_id(row[column]) for row in body) > len(body)
            ),
            None,
        )
        self._starts_with_id = has_id(header[:1])
        self._has_line_breaks = sum(any("\n" in cell for cell in row) for row in body) > 1
        self._id_step = None if self.key is None else _largest_step(body, self.key)
        named = max(index for index, name in enumerate(header, 1) if name.strip())
        padded = Counter(len(row) for row in body if len(row) > named and not any(row[named:]))
        # Any other length means a cut or shifted narrative.
        self.lengths = {
            *range(named, self._size + 1),
            *(length for length, count in padded.items() if 2 * count > len(body)),
        }

    def joins_rows(self, lines: Sequence[str]) -> bool:
        """Say whether the lines of one quoted row are more likely several rows."""
        first, *others = (line for line in lines if not line.isspace())
        model = first.split(self._separator)
        if (
            others
            and self._is_row(others[-1], model, len(others))
            and self._is_row(first, model, 0)
        ):
            rows = sum(self._is_row(line, model, count) for count, line in enumerate(others, 1))
            if 2 * rows > len(others):
                return True
        self._has_line_breaks = True
        return False

    def is_fragment(self, cells: Sequence[str]) -> bool:
        """Say whether a row whose second cell starts with a space is a sentence cut at a comma."""
        return self.key == 0 and not (self.spaced or self._bare or _may_be_id(cells[0]))

    def continuation(self, first: str, following: Iterable[str]) -> int:
        """Count the lines after the first of a malformed row that still belong to that row."""
        if self._separator == NO_SEPARATOR or not (self._bare or self.key == 0):
            return self._lines_to_closing_quote(first, following)
        count = 0
        for number, line in enumerate(following, 1):
            if line.strip(f"{self._separator} \r\n"):
                if self._starts_row(line):
                    break
                count = number
        return count

    def unquoted(self, line: str) -> list[str] | None:
        """Return the cells of a line whose quotes are text, if this table may have such lines."""
        cells = line.rstrip("\r\n").split(self._separator)
        if not self._bare or len(cells) not in self.lengths:
            return None
        # Some programs put quotes around every cell and do not escape the ones inside.
        quoted = [len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in cells]
        if sum(quoted) > 1:
            return [
                cell[1:-1] if strip else cell for cell, strip in zip(cells, quoted, strict=True)
            ]
        return cells

    def _is_row(self, line: str, model: Sequence[str], distance: int) -> bool:
        """Say whether a line looks like the row that comes `distance` rows after `model`."""
        cells = line.split(self._separator)
        exact = len(cells) in self.lengths
        if self.key is None:
            is_prose = not self._bare and any(cell.startswith(" ") for cell in cells)
            alike = self._starts_with_id and len(cells[0]) == len(model[0])  # IDs such as A and B
            is_telling = self._size > (1 if self._bare or alike else 2)
            return exact and is_telling and not (is_prose or self._has_line_breaks)
        if min(len(cells), len(model)) < self._size or (self._bare and not exact):
            return False
        # Separators in an unquoted narrative shift the cells after it.
        key = self.key and self.key - self._size
        id, model_id = (row[key].strip(' "\r\n') for row in (cells, model))
        if not _is_id(id) or _pattern(id) != _pattern(model_id):
            return False
        if not (key or self._bare) and self._continues_prose(cells):
            return False
        if self._id_step and id.isdecimal():
            step = int(id) - int(model_id)
            # Where cells do hold line breaks, only the very next IDs are proof.
            slack = 1 if self._has_line_breaks else 10
            return min(distance, 1) <= step <= distance * self._id_step * slack
        return abs(len(id) - len(model_id)) <= 1 and (len(id) > 4 or not self._has_line_breaks)

    def _starts_row(self, line: str) -> bool:
        if self._bare:
            return line.count(self._separator) + 1 >= min(self.lengths)
        cells = next(csv.reader([line], delimiter=self._separator))
        return len(cells) > 1 and _may_be_id(cells[0]) and not self._continues_prose(cells)

    def _continues_prose(self, cells: Sequence[str]) -> bool:
        """As in "2, then a rash" and "2,000 mg"."""
        if len(cells) < 2 or (cells[1].startswith(" ") and not self.spaced):
            return True
        return self._size == 2 and bool(_THOUSANDS.match(self._separator.join(cells[:2])))

    def _lines_to_closing_quote(self, first: str, following: Iterable[str]) -> int:
        if first.count('"') % 2:
            mark = re.escape(self._separator)
            for number, line in enumerate(islice(following, _MAX_LINES_TO_CLOSING_QUOTE), 1):
                if line.count('"') % 2:
                    return number if re.search(rf'(?<!{mark})"({mark}|\s*$)', line) else 0
        return 0


def _is_id(cell: str) -> bool:
    return bool(_ID.fullmatch(cell.strip()))


def _pattern(id: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", id))


def _largest_step(rows: Sequence[Sequence[str]], column: int) -> int | None:
    """Return the most by which an ID exceeds the one before, if they are numbers in order."""
    ids = [row[column].strip() for row in rows if len(row) > column]
    numbers = [int(id) for id in ids if id.isdecimal() and _is_id(id)]
    steps = [after - before for before, after in pairwise(numbers)]
    return max(steps) if steps and min(steps) >= 0 else None


def _may_be_id(cell: str) -> bool:
    return _is_id(cell) or is_placeholder(cell)
