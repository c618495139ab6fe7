"""Joins and groups rows by ID, in any order of rows and in little memory."""

import marshal
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter
from typing import Any

from aetagger.formats.io.source import Source


class RowStore:
    """Plain values under their keys."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE rows (key TEXT, content BLOB)")

    def add(self, rows: Iterable[tuple[str, Any]]) -> None:
        """Add (key, value) pairs."""
        packed = ((key, marshal.dumps(row)) for key, row in rows)
        self._database.executemany("INSERT INTO rows VALUES (?, ?)", packed)

    def matching(self, keys: Sequence[str]) -> Iterator[Any]:
        """Yield the values of these keys, in the order in which they were added."""
        query = (
            f"SELECT content FROM rows WHERE key IN ({','.join('?' * len(keys))}) ORDER BY rowid"
        )
        return (marshal.loads(content) for (content,) in self._ask(query, keys))

    def groups(self) -> Iterator[list[Any]]:
        """Yield the rows of each key, in the order in which the keys were first seen."""
        first_seen = "(SELECT min(rowid) FROM rows WHERE key = this.key)"
        found = self._ask(f"SELECT key, content FROM rows AS this ORDER BY {first_seen}, rowid")
        for _, group in groupby(found, itemgetter(0)):
            yield [marshal.loads(content) for _, content in group]

    def _ask(self, query: str, values: Sequence[str] = ()) -> sqlite3.Cursor:
        # Indexing once, after the rows are in, is faster than keeping an index up to date.
        self._database.execute("CREATE INDEX IF NOT EXISTS by_key ON rows (key)")
        return self._database.execute(query, values)


@contextmanager
def row_store(source: Source) -> Iterator[RowStore]:
    """Open a store. It spills to a temporary file that has no name, so nothing is left behind."""
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        try:
            yield RowStore(database)
        except sqlite3.Error as error:
            raise source.error(f"cannot join rows in the temporary folder: {error}") from None
