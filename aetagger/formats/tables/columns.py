"""Reads a report from a table's row, or from a JSON object's values."""

import ast
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, time
from functools import lru_cache
from typing import Any

from aetagger.document import DateOrder, Document
from aetagger.errors import InputError
from aetagger.formats.io.dates import parse_date
from aetagger.formats.io.ids import id_text, is_placeholder
from aetagger.formats.io.report_fields import whole_number
from aetagger.formats.io.source import Options
from aetagger.formats.tables import column_names, vaers_columns
from aetagger.formats.tables.case_columns import CaseColumns
from aetagger.formats.tables.headers import narrative_column, no_such_column
from aetagger.formats.tables.headers import plain as plain

_DATES = {"startdate": "start_date", "receiveddate": "received_date", "onsetdate": "onset_date"}
_VAERS_DATES = {
    "vaxdate": "start_date",
    "recvdate": "received_date",
    "onsetdate": "onset_date",
    "datedied": "death_date",
}
_VAERS_NUMBERS = {"numdays": "onset_days", "order": "follow_up"}


def cell_text(value: object) -> str:
    """Return a typed cell as a person would have typed it."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


class Columns:
    """Where a table keeps its narrative, its ID and its other fields."""

    def __init__(
        self, header: Sequence[str], options: Options, sample: Sequence[Sequence[str]] = ()
    ) -> None:
        self._header = header
        self._names = names = list(map(plain, header))
        self._losses = options.losses
        wanted = options.text_column
        self.text = self._named(wanted) if wanted else narrative_column(header, sample)
        self.id = next((names.index(name) for name in column_names.IDS if name in names), None)
        if options.id_column:
            self.id = self._named(options.id_column)
        self._kept = [(name, self._named(name)) for name in options.keep_columns]
        self._terms = list(map(self._named, options.terms_columns)) or [
            index
            for index, name in enumerate(names)
            if column_names.CODED_EVENTS.fullmatch(name) and index not in (self.text, self.id)
        ]

        is_vaers = "vaersid" in names
        self._add_fields = vaers_columns.field_reader(names) if is_vaers else None
        self._fields: Sequence[int] = ()
        if not self._add_fields and "vaersidcode" not in names:  # WONDER's span several rows
            others = ["" if i in (self.text, self.id) else name for i, name in enumerate(names)]
            if (case_columns := CaseColumns(others, self._losses)).indexes:
                self._add_fields, self._fields = case_columns.add_fields, case_columns.indexes
        dates = self._present(_VAERS_DATES if is_vaers else _DATES)
        order = options.date_order
        self._meta = {"date_order": order or "month_first"} if is_vaers or order else {}
        if is_vaers and not order:
            order = _vaers_order([row[i] for row in sample for _, i in dates if i < len(row)])
        self._dates, self._order = dates, order
        self._numbers = self._present(_VAERS_NUMBERS if is_vaers else {})

    def describe(self) -> str:
        """Say which columns were chosen."""
        ids = "IDs are generated" if self.id is None else f"ID column {self._header[self.id]!r}"
        others = "".join(
            f", {what} from {', '.join(repr(self._header[index]) for index in indexes)}"
            for what, indexes in (("coded events", self._terms), ("case fields", self._fields))
            if indexes
        )
        return f"narrative column {self._header[self.text]!r}, {ids}{others}"

    def document(self, cells: Sequence[str]) -> Document:
        """Return the report in a row, which must be as long as the header. Its ID may be empty."""
        meta: dict[str, Any] = self._meta.copy()
        for key, index in self._dates:
            if written := cells[index]:
                if day := parse_date(written, self._order):
                    meta[key] = day
                else:
                    self._count_unread(
                        f"{key} that are unreadable or ambiguous (see --date-order)", written
                    )
        for key, index in self._numbers:
            if written := cells[index]:
                if (number := whole_number(written)) is not None:
                    meta[key] = number
                else:
                    self._count_unread(f"{key} that are not whole numbers", written)
        if self._add_fields:
            self._add_fields(meta, cells)
        if self._terms and (terms := [term for i in self._terms for term in _terms(cells[i])]):
            meta["coded_events"] = list(dict.fromkeys(terms))
        if self._kept:
            meta["columns"] = {name: cells[index] for name, index in self._kept}
        id = "" if self.id is None else id_text(cells[self.id])
        return Document(cells[self.text], [], id, meta)

    def document_of_values(self, values: Sequence[Any]) -> Document:
        """Like `document`, for cells of any type."""
        return self.document(_AsText(values))  # type: ignore[arg-type]

    def _count_unread(self, what: str, written: str) -> None:
        if not is_placeholder(written):
            self._losses[f"values of {what}"] += 1

    def _present(self, keys: dict[str, str]) -> list[tuple[str, int]]:
        return [(key, self._names.index(name)) for name, key in keys.items() if name in self._names]

    def _named(self, wanted: str) -> int:
        found = [index for index, name in enumerate(self._header) if name == wanted] or [
            index for index, name in enumerate(self._names) if name == plain(wanted)
        ]
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are named {wanted!r}; rename all but one")
        if not found:
            raise no_such_column(self._header, wanted)
        return found[0]


def columns_of(keys: Sequence[str], options: Options) -> Columns:
    """Return the columns of a JSON object, found only once for all that have the same keys."""
    return _columns_of(tuple(keys), options)


_columns_of = lru_cache(maxsize=64)(Columns)


class _AsText:
    """Converts only the values that are used: another may be a long list of entities."""

    __slots__ = ("_values",)

    def __init__(self, values: Sequence[Any]) -> None:
        self._values = values

    def __getitem__(self, index: int) -> str:
        value = self._values[index]
        return value if type(value) is str else cell_text(value)


def _vaers_order(dates: Sequence[str]) -> DateOrder | None:
    """The CDC puts the month first. If a date shows that the file no longer does, none is sure."""
    changed = any(parse_date(day) and not parse_date(day, "month_first") for day in dates)
    return None if changed or any(re.match(r"\d\d?\.", day) for day in dates) else "month_first"


def _terms(cell: str) -> Iterator[str]:
    """Split a cell of coded names. Commas are left, since MedDRA's names hold them."""
    items: list[object] = [*re.split(r"[;|\r\n]", cell)]
    if cell.startswith("[") and cell.endswith("]") and len(cell) < 100_000:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            items = list(ast.literal_eval(cell))  # a list, as JSON or pandas writes it
    names = (item.strip() for item in items if isinstance(item, str))
    return (name for name in names if not is_placeholder(name))
