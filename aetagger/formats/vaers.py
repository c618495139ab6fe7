"""The CDC's VAERS extracts: a table of reports, joined to its vaccines and coded symptoms."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing

from aetagger.document import Document
from aetagger.formats import columns, delimited
from aetagger.formats.source import Location, Source, open_source

# For each companion file: the key of `meta` that it fills, and the columns that hold names.
_COMPANIONS = {"VAX": ("coded_drugs", "vaxname"), "SYMPTOMS": ("coded_events", r"symptom\d+")}
_JOINER = "\x1f"


def companions(path: Location) -> dict[str, Location]:
    """Return the VAX and SYMPTOMS files that lie beside a DATA file."""
    match = re.fullmatch(r"(.*vaers)data(.*)", path.name.lower())
    siblings = {file.name.lower(): file for file in path.parent.iterdir()} if match else {}
    names = {kind: f"{match[1]}{kind.lower()}{match[2]}" for kind in _COMPANIONS} if match else {}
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
            database.execute("CREATE TABLE coded (id, follow_up, key, names)")
            for kind, path in files.items():
                with open_source(path, source.options) as companion:
                    rows = _coded_names(companion, *_COMPANIONS[kind])
                    database.executemany("INSERT INTO coded VALUES (?, ?, ?, ?)", rows)
            database.execute("CREATE INDEX by_id ON coded (id)")
            query = "SELECT follow_up, key, names FROM coded WHERE id = ? ORDER BY rowid"
            for document in delimited.read(source):
                meta = document.meta
                for follow_up, key, names in database.execute(query, (document.id,)).fetchall():
                    if follow_up is None or follow_up == meta.get("follow_up", follow_up):
                        meta.setdefault(key, []).extend(names.split(_JOINER))
                yield document
        except sqlite3.Error as error:
            raise source.error(f"cannot join the files in the temporary folder: {error}") from None


def _coded_names(
    source: Source, key: str, pattern: str
) -> Iterator[tuple[str, int | None, str, str]]:
    layout = delimited.find_layout(source.head, {"vaersid"})
    if layout is None:
        raise source.error("no column is named 'VAERS_ID'")
    header = list(map(columns.plain, layout.header))
    id, order = header.index("vaersid"), header.index("order") if "order" in header else None
    wanted = [index for index, name in enumerate(header) if re.fullmatch(pattern, name)]
    for _, cells in delimited.read_cells(source, layout):
        if names := _JOINER.join([cells[index] for index in wanted if cells[index]]):
            follow_up = None if order is None else columns.whole_number(cells[order])
            yield columns.id_text(cells[id]), follow_up, key, names
