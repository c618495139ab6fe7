"""The CDC's VAERS extracts: a table of reports, joined to its vaccines and coded symptoms."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import compress
from typing import Any

from aetagger.document import Document
from aetagger.formats.io.source import Location, Source, folder_of, open_source
from aetagger.formats.tables import columns, delimited

# For each companion file: the keys of `meta` that it fills, and from which columns.
_COMPANIONS = {
    "vax": {"coded_drugs": "vaxname", "vaccine_types": "vaxtype"},
    "symptoms": {"coded_events": r"symptom\d+"},
}
_BETWEEN_KEYS, _BETWEEN_NAMES = "\x1e", "\x1f"
_ANY_FOLLOW_UP = 0


def companions(path: Location) -> dict[str, Location]:
    """Return the VAX and SYMPTOMS files that lie beside a DATA file."""
    match = re.fullmatch(r"(.*vaers)data(.*)", path.name.lower())
    if not match:
        return {}
    siblings = {file.name.lower(): file for file in folder_of(path).iterdir()}
    names = {kind: f"{match[1]}{kind}{match[2]}" for kind in _COMPANIONS}
    return {kind: siblings[name] for kind, name in names.items() if name in siblings}


def read(source: Source) -> Iterator[Document]:
    """Yield a table's reports, with their coded names if it is a VAERS file with companions."""
    files = companions(source.path)
    if not files or columns.plain(source.options.id_column or "vaersid") != "vaersid":
        yield from delimited.read(source)
        return
    # A nameless database spills to a temporary file, so memory stays flat in any order of rows.
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        try:
            execute = database.cursor().execute
            execute("CREATE TABLE coded (id, follow_up, kind, names)")
            for kind, path in files.items():
                with open_source(path, source.options) as companion:
                    rows = _coded_names(companion, _COMPANIONS[kind].values())
                    database.executemany(f"INSERT INTO coded VALUES (?, ?, '{kind}', ?)", rows)
            execute("CREATE INDEX by_id ON coded (id)")
            query = "SELECT follow_up, kind, names FROM coded WHERE id = ? ORDER BY rowid"
            for document in delimited.read(source):
                meta = document.meta
                for follow_up, kind, names in execute(query, (document.id,)).fetchall():
                    if follow_up in (_ANY_FOLLOW_UP, meta.get("follow_up", follow_up)):
                        _add_names(meta, _COMPANIONS[kind], names)
                yield document
        except sqlite3.Error as error:
            raise source.error(f"cannot join the files in the temporary folder: {error}") from None


def _add_names(meta: dict[str, Any], keys: Iterable[str], packed: str) -> None:
    for key, names in zip(keys, packed.split(_BETWEEN_KEYS), strict=False):
        if names:
            meta.setdefault(key, []).extend(names.split(_BETWEEN_NAMES))


def _coded_names(source: Source, patterns: Iterable[str]) -> Iterator[tuple[str, int, str]]:
    layout = delimited.find_layout(source.head, {"vaersid"})
    if layout is None:
        raise source.error("no column is named 'VAERS_ID'")
    header = list(map(columns.plain, layout.header))
    id, order = header.index("vaersid"), header.index("order") if "order" in header else None
    masks = [[bool(re.fullmatch(pattern, name)) for name in header] for pattern in patterns]
    for _, cells in delimited.read_cells(source, layout):
        names = [_BETWEEN_NAMES.join(filter(None, compress(cells, mask))) for mask in masks]
        follow_up = None if order is None else columns.whole_number(cells[order])
        yield columns.id_text(cells[id]), follow_up or _ANY_FOLLOW_UP, _BETWEEN_KEYS.join(names)
