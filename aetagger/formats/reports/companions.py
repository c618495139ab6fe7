"""Joins a table of narratives to the tables beside it, which hold the reports' coded fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

from aetagger.document import Document
from aetagger.formats.io.ids import join_key
from aetagger.formats.io.report_fields import whole_number
from aetagger.formats.io.source import (
    STDIN,
    Location,
    Source,
    folder_of,
    open_source,
    plain_name,
    shown,
)
from aetagger.formats.reports.row_store import row_store
from aetagger.formats.tables import delimited, headers, xlsx
from aetagger.formats.tables.separators import find_layout
from aetagger.formats.tables.table import InputTable

_REPORTS_PER_QUERY = 250
_TABLE_SUFFIX = r"\.(?:csv|tsv|txt|xlsx)"


class Companion(NamedTuple):
    """One kind of file: the word in its name, its plain column names, and what to do with a row."""

    word: str
    columns: Sequence[str]
    add_row: Callable[..., None]  # takes a report's `meta`, then the cells of `columns`


class FileSet(NamedTuple):
    """Files that are named alike but for one word, such as 2021VAERSDATA and 2021VAERSVAX."""

    # A pattern for the narratives' file, with groups for what the names share before and after
    # the word. Whatever else follows, such as " (1)", may differ.
    name: str
    id_column: str
    companions: Sequence[Companion]

    def candidates(self, path: Location) -> dict[Companion, list[Location]]:
        """Return the files beside `path` that may be its companions, the closest names only."""
        match = re.fullmatch(f"{self.name}(.*){_TABLE_SUFFIX}", plain_name(path).name.lower())
        if not match or path == STDIN:
            return {}
        before, after, own_tail = match.groups()
        siblings: list[Location] = [*folder_of(path).iterdir()]
        found = {}
        for companion in self.companions:
            pattern = rf"{re.escape(before)}(?:{companion.word}){re.escape(after)}(\W.*|_.*|)"
            by_tail = defaultdict(list)
            for file in sorted(siblings, key=str):
                if named := re.fullmatch(pattern + _TABLE_SUFFIX, plain_name(file).name.lower()):
                    by_tail[named[1]].append(file)
            every = [file for files in by_tail.values() for file in files]
            found[companion] = by_tail.get(own_tail) or by_tail.get("") or every
        return found

    def join(self, documents: Iterator[Document], source: Source) -> Iterator[Document]:
        """Add the companions' fields to each report, and count what does not match."""
        files = {}
        for companion, found in self.candidates(source.path).items():
            if len({plain_name(file).stem.lower() for file in found}) > 1:
                names = " or ".join(shown(file.name) for file in found)
                raise source.error(f"cannot tell whether to join {names}; move all but one away")
            if found:
                files[companion] = found[0]
        if not files:
            source.say("no file of coded fields is beside it, so none is joined")
            return documents
        source.say(f"joined to {' and '.join(shown(file.name) for file in files.values())}")
        return self._joined(documents, source, files)

    def _joined(
        self, documents: Iterator[Document], source: Source, files: dict[Companion, Location]
    ) -> Iterator[Document]:
        adders = [companion.add_row for companion in files]
        # For each file: which of its rows were joined, and how many reports had a row in it.
        used, joined, reports = [bytearray() for _ in files], [0] * len(files), 0
        with row_store(source) as store:
            for kind, (companion, path) in enumerate(files.items()):
                with open_source(path, source.options) as file:
                    store.add(self._runs(file, kind, companion.columns, used[kind]))
            while batch := list(islice(documents, _REPORTS_PER_QUERY)):
                metas = defaultdict(list)
                for document in batch:
                    metas[join_key(document.id)].append(document.meta)
                reached: list[set[int]] = [set() for _ in files]
                for kind, first, rows in store.matching(list({key[:-1] for key in metas})):
                    add_row, is_used, reach = adders[kind], used[kind], reached[kind].add
                    for number, (key, order, cells) in enumerate(rows, first):
                        for meta in metas.get(key, ()):
                            if not order or meta.get("follow_up", order) == order:
                                add_row(meta, *cells)
                                is_used[number] = True
                                reach(id(meta))
                reports += len(batch)
                joined = [count + len(new) for count, new in zip(joined, reached, strict=True)]
                yield from batch
        for path, is_used, count in zip(files.values(), used, joined, strict=True):
            unmatched = {
                f"rows of {shown(path.name)} that match no report": is_used.count(0),
                f"fields of reports that have no row in {shown(path.name)}": reports - count,
            }
            source.options.losses.update(+Counter(unmatched))

    def _runs(
        self, source: Source, kind: int, wanted: Sequence[str], used: bytearray
    ) -> Iterator[tuple[str, Any]]:
        """Yield runs of rows whose IDs differ only in the last digit, and give each row a mark.

        The files are mostly in order, so this stores and looks up a tenth as many entries.
        """
        for prefix, rows in groupby(self._rows(source, wanted), lambda row: row[0][:-1]):
            run = list(rows)
            yield prefix, (kind, len(used), run)
            used.extend(bytes(len(run)))

    def _rows(self, source: Source, wanted: Sequence[str]) -> Iterator[tuple[str, Any, Any]]:
        for table in _tables(source, self.id_column):
            names = list(map(headers.plain, table.header))
            # A column that the file lacks reads as the empty cell that each row is given.
            key, order, *others = (
                names.index(name) if name in names else -1
                for name in (headers.plain(self.id_column), "order", *wanted)
            )
            pick = itemgetter(*others)
            for _, cells in table.rows:
                cells.append("")
                yield join_key(cells[key]), cells[order] and whole_number(cells[order]), pick(cells)


def _tables(source: Source, id_column: str) -> Iterator[InputTable]:
    fit = headers.fit_of(id_column)
    if plain_name(source.path).suffix.lower() == ".xlsx":
        return xlsx.read(source, fit)
    layout = find_layout(source.head, fit)
    if layout.header_index is None:
        raise source.error(f"no column is named {id_column!r}")
    rows = delimited.read_cells(source, layout, source.lines())
    return iter([InputTable(source, "a table", layout.header, rows)])
