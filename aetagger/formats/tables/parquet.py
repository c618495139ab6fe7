"""Parquet, with the `parquet` extra."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from types import ModuleType
from typing import BinaryIO

from aetagger.document import Document
from aetagger.errors import require
from aetagger.formats.io.source import SkippedCounts, Source
from aetagger.formats.tables.columns import cell_text
from aetagger.formats.tables.entity_rows import FieldValue, tabulate
from aetagger.formats.tables.headers import HEADER_SEARCH_ROWS
from aetagger.formats.tables.table import InputTable

_ROWS_READ, _ROWS_WRITTEN = 1024, 32_768


def read(source: Source) -> Iterator[InputTable]:
    """Yield the file's one table."""
    arrow, parquet = _pyarrow()
    nested: list[int] = []

    def rows() -> Iterator[list[str]]:
        try:
            file = parquet.ParquetFile(source.stream, buffer_size=1 << 20, pre_buffer=False)
            types = file.schema_arrow.types
            nested.extend(index for index, kind in enumerate(types) if arrow.types.is_nested(kind))
            yield file.schema_arrow.names
            for batch in file.iter_batches(_ROWS_READ, use_threads=False):
                texts = (map(cell_text, column.to_pylist()) for column in batch.columns)
                yield from map(list, zip(*texts, strict=True))
        except (arrow.ArrowException, OSError) as error:
            raise source.error("not a readable Parquet file") from error

    remaining = rows()
    header, *sample = islice(remaining, HEADER_SEARCH_ROWS)
    placed = ((f"row {number}", row) for number, row in enumerate(chain(sample, remaining), 1))
    yield InputTable(source, "Parquet", header, placed, sample, nested)


def write(documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts) -> None:
    """Write one row per entity."""
    _pyarrow()  # before any report is tagged
    write_rows(*tabulate(documents, losses), file)


def write_rows(
    fields: dict[str, type], rows: Iterable[Sequence[FieldValue]], file: BinaryIO
) -> None:
    """Write rows, given the name and type of each column."""
    arrow, parquet = _pyarrow()
    rows = iter(rows)
    types = {str: arrow.string(), int: arrow.int64(), float: arrow.float64(), bool: arrow.bool_()}
    schema = arrow.schema({name: types[kind] for name, kind in fields.items()})
    with parquet.ParquetWriter(file, schema) as writer:
        while batch := list(islice(rows, _ROWS_WRITTEN)):
            writer.write_table(arrow.table(list(zip(*batch, strict=True)), schema=schema))


def _pyarrow() -> tuple[ModuleType, ModuleType]:
    return require("pyarrow", extra="parquet"), require("pyarrow.parquet", extra="parquet")
