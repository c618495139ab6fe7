"""Keeps each report's case in a temporary database, so that follow-ups may come in any order."""

import json
import sqlite3
import weakref
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain

import msgspec

from aetagger.cases.coding.coder import Coder
from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.io.characters import encodable
from aetagger.formats.io.ids import is_own_id
from aetagger.formats.views.case.records import Case
from aetagger.formats.views.case.reduction import ASSERTIONS, case_of
from aetagger.parallel import map_batches
from aetagger.pipeline import Pipeline, in_batches, several
from aetagger.summary.follow_ups import Record, merge_cases, with_keys
from aetagger.summary.tagging import completed, tag_what_is_untagged

_SCHEMA = """
    PRAGMA page_size = 32768;
    PRAGMA journal_mode = OFF;
    CREATE TABLE records (key, follow_up, encoded);
"""
_FIND_REPEATS = """
    CREATE INDEX by_key ON records (key);
    CREATE TABLE repeats (key PRIMARY KEY, first);
    INSERT INTO repeats
        SELECT key, min(rowid) FROM records WHERE key NOT NULL GROUP BY key HAVING count(*) > 1;
"""
_FIRST_RECORDS = """
    SELECT records.rowid, repeats.key, encoded FROM records LEFT JOIN repeats USING (key)
    WHERE first IS NULL OR first = records.rowid ORDER BY records.rowid
"""
_COUNT_REPORTS = "SELECT count(DISTINCT key) + count(*) - count(key) FROM records"
_FOLLOW_UPS = "SELECT encoded FROM records WHERE key = ? ORDER BY follow_up, rowid"
_decode = msgspec.msgpack.Decoder(Case).decode


class CaseStore:
    """Reads the documents once, and then yields a case for each report, in order, at will.

    With a `pipeline`, it tags the documents that are not tagged yet.
    """

    def __init__(
        self,
        documents: Iterable[Document],
        assertions: Collection[str],
        coder: Coder,
        pipeline: Pipeline | None = None,
        jobs: int = 1,
    ) -> None:
        if isinstance(assertions, str) or not assertions or not set(assertions) <= set(ASSERTIONS):
            raise InputError(f"assertions must be a list of some of {', '.join(ASSERTIONS)}")
        self.assertions, self.coder = tuple(assertions), coder
        self.carried_columns: dict[str, None] = {}
        self.vaers_names: set[str] = set()
        # A nameless database spills to a file that no other process can open, and is gone at exit.
        self.database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self.database.close)
        to_records = partial(_to_records, self.assertions, coder, pipeline)
        batches = map_batches(to_records, in_batches(self._checked(several(documents))), jobs)
        with temporary_space():
            self.database.executescript(_SCHEMA)
            self.records = self.database.executemany(
                "INSERT INTO records VALUES (?, ?, ?)", with_keys(chain.from_iterable(batches))
            ).rowcount
            self.database.executescript(_FIND_REPEATS)
            [self.reports] = self.database.execute(_COUNT_REPORTS).fetchone()

    def __iter__(self) -> Iterator[Case]:
        for position, key, encoded in self.database.execute(_FIRST_RECORDS):
            if key is None:
                case = _decode(encoded)
            else:
                records = self.database.execute(_FOLLOW_UPS, [key])
                case = merge_cases([_decode(record) for [record] in records])
            case.id = case.id or f"#{position}"
            yield case

    def _checked(self, documents: Iterable[object]) -> Iterator[Document]:
        for position, document in enumerate(documents, 1):
            if not isinstance(document, Document):
                kind = type(document).__name__
                raise InputError(f"report {position} is a {kind}, not a tagged Document")
            if isinstance(columns := document.meta.get("columns"), dict):
                self.carried_columns.update(dict.fromkeys(columns))
            if "vaccine_types" in document.meta:
                self.vaers_names.update(document.meta.get("coded_drugs", ()))
            yield document


@contextmanager
def temporary_space() -> Iterator[None]:
    """Turn a full or missing temporary folder into an InputError."""
    try:
        yield
    except sqlite3.OperationalError as error:
        raise InputError(f"cannot count in the temporary folder: {error}") from None


def _to_records(
    assertions: Collection[str],
    coder: Coder,
    pipeline: Pipeline | None,
    documents: Sequence[Document],
) -> list[Record]:
    records = []
    for document in tag_what_is_untagged(documents, pipeline) if pipeline else completed(documents):
        case = case_of(document, assertions=assertions, coder=coder)
        try:
            encoded = msgspec.msgpack.encode(case)
        except UnicodeEncodeError:  # a lone surrogate
            text = json.dumps(msgspec.to_builtins(case), ensure_ascii=False)
            case = msgspec.json.decode(encodable(text, Counter()), type=Case)
            encoded = msgspec.msgpack.encode(case)
        id = case.id if is_own_id(document) else None
        records.append(Record(id, case.follow_up, zlib.crc32(case.text.encode()), encoded))
    return records
