"""The line listing: one row for each report."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from aetagger.cases.coding.coder import Coder
from aetagger.document import Document
from aetagger.errors import require
from aetagger.files import PathLike, check_writable, format_by_suffix
from aetagger.formats.io.characters import printable
from aetagger.formats.io.source import SkippedCounts
from aetagger.formats.tables import parquet
from aetagger.formats.tables.entity_rows import FieldValue, write_csv_rows
from aetagger.formats.tables.frames import data_frame
from aetagger.formats.tables.xlsx_writing import write_sheets
from aetagger.formats.terminologies import read_terminology
from aetagger.formats.views.case.listing_rows import LISTED_ASSERTIONS, LISTING_COLUMNS, listing_row
from aetagger.formats.writing import new_file
from aetagger.summary.case_store import CaseStore
from aetagger.summary.outputs import printable_rows

if TYPE_CHECKING:
    import pandas as pd

LISTING_SUFFIXES = {"csv": [".csv"], "tsv": [".tsv"], "xlsx": [".xlsx"], "parquet": [".parquet"]}


def line_listing(
    documents: Iterable[Document],
    *,
    assertions: Collection[str] = LISTED_ASSERTIONS,
    terminology: PathLike | Coder | None = None,
    serious: bool = False,
) -> "pd.DataFrame":
    """List tagged reports, one to a row. Documents with the same ID are one report.

    Parameters
    ----------
    documents : iterable of Document
        Tagged reports.
    assertions : collection of str, default ("present", "possible")
        The events to list. Any that is not present is marked with its assertion.
    terminology : str, path or Coder, optional
        Codes the reports' own fields. Give the one that coded the mentions.
    serious : bool, default False
        Keep only the reports that are serious by their fields or their narrative.

    Returns
    -------
    pandas.DataFrame
        The patient, the suspect and other drugs with their doses, the events with their codes and
        onset, seriousness, outcome, and where the report's fields and its narrative disagree.

    Raises
    ------
    InputError
        If an assertion is unknown, or an item is not a valid Document.
    MissingDependencyError
        If pandas is not installed.

    Examples
    --------
    >>> from aetagger import CRFTagger
    >>> report = Document("A 71-year-old man died after taking warfarin.", meta={"age": 17})
    >>> listing = line_listing(CRFTagger.load("faers").predict([report]))
    >>> listing.loc[0, ["Suspect drugs", "Outcome", "Disagreements"]].tolist()
    ['Warfarin', 'fatal', 'age: field 17, narrative 71']
    """
    require("pandas", extra="pandas")
    store = CaseStore(documents, assertions, read_terminology(terminology))
    return data_frame(_columns(store), _rows(store, serious))


def listing_format(path: PathLike, chosen: str | None) -> str:
    """Return the format to write, or refuse the output before any report is read."""
    format = format_by_suffix(path, LISTING_SUFFIXES, chosen)
    if format == "parquet":
        require("pyarrow", extra="parquet")
    check_writable(path)
    return format


def write_listing(store: CaseStore, path: PathLike, format: str, *, serious: bool) -> SkippedCounts:
    """Write the rows as they are made. Return counts of what the format could not hold."""
    losses: SkippedCounts = Counter()
    columns = {printable(name, losses): kind for name, kind in _columns(store).items()}
    rows = printable_rows(_rows(store, serious), losses)
    with new_file(path) as file:
        if format == "xlsx":
            write_sheets([("Line listing", columns, rows)], file, losses)
        elif format == "parquet":
            parquet.write_rows(columns, rows, file)
        else:
            as_typed = (list(map(_without_point_zero, row)) for row in rows)
            write_csv_rows(columns, as_typed, file, separator="\t" if format == "tsv" else ",")
    return +losses


def _without_point_zero(cell: FieldValue) -> FieldValue:
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _columns(store: CaseStore) -> dict[str, type]:
    columns = dict(LISTING_COLUMNS)
    for name in map(str, store.carried_columns):
        while name in columns:
            name = f"source_{name}"
        columns[name] = str
    return columns


def _rows(store: CaseStore, serious_only: bool) -> Iterator[list[FieldValue]]:
    for case in store:
        if case.serious or not serious_only:
            yield [*listing_row(case), *map(case.columns.get, store.carried_columns)]
