"""Parquet, with the `parquet` extra."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import BinaryIO

from aetagger.document import Document
from aetagger.errors import require
from aetagger.formats.io.source import SkippedCounts, Source
from aetagger.formats.tables import columns
from aetagger.formats.tables.entity_rows import tabulate

_ROWS_READ, _ROWS_WRITTEN = 1024, 32_768


def read(source: Source) -> Iterator[Document]:
    """Yield a report for each row."""
    arrow, parquet = (
        require("pyarrow", extra="parquet"),
        require("pyarrow.parquet", extra="parquet"),
    )
    try:
        file = parquet.ParquetFile(source.stream, buffer_size=1 << 20, pre_buffer=False)
        rows = (
            cells
            for batch in file.iter_batches(_ROWS_READ, use_threads=False)
            for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True)
        )
        placed = ((f"row {number}", cells) for number, cells in enumerate(rows, 1))
        yield from columns.read_rows(source, file.schema_arrow.names, placed)
    except (arrow.ArrowException, OSError) as error:
        raise source.error("not a readable Parquet file") from error


def write(documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts) -> None:
    """Write one row per entity."""
    arrow, parquet = (
        require("pyarrow", extra="parquet"),
        require("pyarrow.parquet", extra="parquet"),
    )
    fields, rows = tabulate(documents, losses)
    types = {str: arrow.string(), int: arrow.int64(), float: arrow.float64(), bool: arrow.bool_()}
    schema = arrow.schema({name: types[kind] for name, kind in fields.items()})
    with parquet.ParquetWriter(file, schema) as writer:
        while batch := list(islice(rows, _ROWS_WRITTEN)):
            writer.write_table(arrow.table(list(zip(*batch, strict=True)), schema=schema))
