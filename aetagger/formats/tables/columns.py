"""What every kind of table shares: finding its header and columns, and reading a row."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, time
from functools import lru_cache
from typing import Any

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.io.dates import iso_date, year_first_date
from aetagger.formats.io.narratives import mark_missing_narrative
from aetagger.formats.io.source import Options, Source

# A row's place in its file (a number is a line) and its cells.
Row = tuple[int | str, Sequence[Any]]
HEADER_SEARCH_ROWS = 30

_NARRATIVE_NAMES = {
    *("text", "freetext", "reporttext", "symptomtext", "narrative", "narratives", "narrativetext"),
    *("casenarrative", "eventnarrative", "aenarrative", "reportnarrative"),
    *("narrativeincludeclinical", "eventdescription", "adverseeventdescription"),
}
_VAGUE_NAMES = {"description", "summary", "note", "notes", "comment", "comments", "body", "content"}
_ID_NAMES = (  # in order of preference
    *("vaersid", "safetyreportid", "primaryid", "reportid", "caseid", "casenumber", "caseno"),
    *("reportnumber", "reportno", "id", "docid", "documentid", "recordid", "isr"),
)
_DATES = {"startdate": "start_date", "receiveddate": "received_date", "onsetdate": "onset_date"}
_VAERS_DATES = {"vaxdate": "start_date", "recvdate": "received_date", "onsetdate": "onset_date"}
_VAERS_NUMBERS = {"numdays": "onset_days", "order": "follow_up"}


def plain(name: str) -> str:
    """Return a column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold() or name.strip()


def narrative_names(options: Options) -> Collection[str]:
    """Return the plain names that the narrative's column may have."""
    return {plain(options.text_column)} if options.text_column else _NARRATIVE_NAMES | _VAGUE_NAMES


def has_id(row: Sequence[str]) -> bool:
    """Say whether a header names an ID column."""
    return any(plain(cell) in _ID_NAMES for cell in row)


def width(row: Sequence[str]) -> int:
    """Count the cells that are not blank."""
    return sum(bool(cell.strip()) for cell in row)


def find_header(rows: Sequence[Sequence[str]], names: Collection[str]) -> int | None:
    """Return the index of the row that heads the table, below any title rows."""
    # Below a row as wide as itself, a row that only says "text" or "notes" is more likely data.
    telling = names if len(names) == 1 else _NARRATIVE_NAMES - {"text"}
    candidates, widest = [], 0
    for index, row in enumerate(rows):
        wanted = names if has_id(row) or width(row) > widest else telling
        if any(plain(cell) in wanted for cell in row):
            candidates.append(index)
        widest = max(widest, width(row))
    return max(candidates, key=lambda index: header_rank(rows[index]), default=None)


def header_rank(row: Sequence[str]) -> tuple[bool, bool, bool]:
    """Order the rows that might be the header; the likeliest is the greatest."""
    return has_id(row), any(plain(cell) in _NARRATIVE_NAMES for cell in row), width(row) > 1


def no_such_column(header: Iterable[str], wanted: str | None) -> InputError:
    """Return the error that lists the columns. A long cell may be a narrative, so it is hidden."""
    names = [repr(name) if len(name) <= 40 else "(long text)" for name in header if name.strip()]
    fault = (
        f"no column is named {wanted!r}" if wanted else "cannot tell which column is the narrative"
    )
    advice = "" if wanted else "; choose one with --text-column"
    return InputError(f"{fault}. The columns are {', '.join(names[:100]) or 'none'}{advice}")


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


def id_text(value: str) -> str:
    """Return an ID as typed. `="007"` is how exports keep a spreadsheet from dropping zeros."""
    id = value.strip()
    return id[2:-1] if id[:2] == '="' and id[-1] == '"' else id


class Columns:
    """Where a table keeps its narrative, its ID and its other fields."""

    def __init__(self, header: Sequence[str], options: Options) -> None:
        self._header = header
        self._names = names = list(map(plain, header))
        self._losses = options.losses
        self.text = self._named(options.text_column) if options.text_column else self._narrative()
        self._id = next((names.index(name) for name in _ID_NAMES if name in names), None)
        if options.id_column:
            self._id = self._named(options.id_column)
        self._kept = [(name, self._named(name)) for name in options.keep_columns]
        is_vaers = "vaersid" in names
        self._meta = {"date_order": "month_first"} if is_vaers else {}
        vaers_fields = ((_VAERS_DATES, iso_date), (_VAERS_NUMBERS, whole_number))
        self._fields = [
            (key, names.index(name), parse)
            for known, parse in (vaers_fields if is_vaers else [(_DATES, year_first_date)])
            for name, key in known.items()
            if name in names
        ]

    def document(self, cells: Sequence[Any], default_id: str) -> Document:
        """Return the report in a row, which must be as long as the header."""
        meta: dict[str, Any] = self._meta.copy()
        for key, index, parse in self._fields:
            if written := cell_text(cells[index]):
                if (value := parse(written)) is None:
                    self._losses[f"values of {key} that are unreadable or ambiguous"] += 1
                else:
                    meta[key] = value
        if self._kept:
            meta["columns"] = {name: cell_text(cells[index]) for name, index in self._kept}
        id = "" if self._id is None else id_text(cell_text(cells[self._id]))
        return Document(cell_text(cells[self.text]), [], id or default_id, meta)

    def _narrative(self) -> int:
        for usual in (_NARRATIVE_NAMES, _VAGUE_NAMES):
            found = [index for index, name in enumerate(self._names) if name in usual]
            if len(found) == 1:
                return found[0]
            if found:
                break
        raise no_such_column(self._header, None)

    def _named(self, wanted: str) -> int:
        found = [index for index, name in enumerate(self._header) if name == wanted] or [
            index for index, name in enumerate(self._names) if name == plain(wanted)
        ]
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are named {wanted!r}; rename all but one")
        if not found:
            raise no_such_column(self._header, wanted)
        return found[0]


@lru_cache(maxsize=1 << 12)
def whole_number(written: str) -> int | None:
    """Read 3 or 3.0; anything else gives None."""
    digits = written.strip().removesuffix(".0")
    return int(digits) if digits.removeprefix("-").isdecimal() and len(digits) < 10 else None


def read_rows(source: Source, header: Sequence[str], rows: Iterable[Row]) -> Iterator[Document]:
    """Yield a report for each row. Rows must be as long as the header."""
    try:
        columns = Columns(header, source.options)
    except InputError as error:
        raise source.error(error) from None
    for count, (place, cells) in enumerate(rows, 1):
        document = columns.document(cells, f"{source.id}:{count}")
        if source.accepts(document, place):
            yield mark_missing_narrative(document)
