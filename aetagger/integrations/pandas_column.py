"""A pandas column of narratives in, a DataFrame of entities out."""

import os
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any

from aetagger.document import Document
from aetagger.errors import InputError, require
from aetagger.files import PathLike
from aetagger.formats.io.narratives import mark_missing_narrative
from aetagger.formats.tables.columns import cell_text
from aetagger.formats.tables.entity_rows import tabulate
from aetagger.formats.tables.frames import data_frame
from aetagger.pipeline import Pipeline, as_document
from aetagger.resources.loader import DEFAULT_MODEL

if TYPE_CHECKING:
    import pandas as pd

    from aetagger.taggers.base import Tagger


def tag_column(
    column: "pd.Series",
    model: "PathLike | Tagger" = DEFAULT_MODEL,
    *,
    start_dates: "pd.Series | None" = None,
    jobs: int = 1,
) -> "pd.DataFrame":
    """Tag a pandas column of narratives.

    Parameters
    ----------
    column : pandas.Series
        The narratives. A missing cell is a report with no narrative.
    model : str, path or tagger, default="faers"
        A shipped model's name, a model file, or a fitted tagger with its options, such as
        `min_score`, `lexicon` or `coder`.
    start_dates : pandas.Series, optional
        A column of the same table, from which `onset_days` is counted: dates or ISO 8601 text.
    jobs : int, default=1
        How many workers to use.

    Returns
    -------
    pandas.DataFrame
        A row for each entity, under its cell's index, with the columns of the CSV output. A cell
        with no entity keeps one row.

    Raises
    ------
    InputError
        If `column` is not a Series of text, or a start date cannot be read.
    MissingDependencyError
        If pandas is not installed.

    Examples
    --------
    >>> import pandas as pd
    >>> table = tag_column(pd.Series(["She took lisinopril and developed a rash."]))
    >>> table[["text", "label"]].to_numpy().tolist()
    [['lisinopril', 'Medication'], ['rash', 'AE']]
    """
    pandas = require("pandas", extra="pandas")
    if not isinstance(column, pandas.Series):
        raise InputError(f"expected one column of a DataFrame, not a {type(column).__name__}")
    if start_dates is None:
        start_dates = pandas.Series(None, column.index, dtype=object)
    if not (isinstance(start_dates, pandas.Series) and start_dates.index.equals(column.index)):
        raise InputError("start_dates must be a column with the same index as the narratives")
    pipeline = Pipeline.load(model) if isinstance(model, str | os.PathLike) else model.pipeline()
    fields, rows = tabulate(pipeline.stream(_reports(column, start_dates), jobs), Counter())
    table = data_frame(fields, rows)
    table.index = column.index.take([int(id) - 1 for id in table["id"]])
    table["no_narrative"] = table["no_narrative"].fillna(False)
    return table.drop(columns=["id", "follow_up"])


def _reports(column: "pd.Series", start_dates: "pd.Series") -> Iterator[Document]:
    """Yield reports whose IDs count from 1, as an index may repeat its labels."""
    for position, (cell, day) in enumerate(zip(_cells(column), _cells(start_dates), strict=True)):
        report = Document(as_document(cell, position).text, id=str(position + 1))
        if written := cell_text(day).strip():
            # Only ISO 8601, as 03/04/2021 could be either of two days.
            try:
                report.meta["start_date"] = datetime.fromisoformat(written).date().isoformat()
            except ValueError:
                raise InputError(
                    f"the start date of report {report.id} is not a date such as 2023-03-06; "
                    "convert the column with pandas.to_datetime"
                ) from None
        yield mark_missing_narrative(report)


def _cells(column: "pd.Series") -> Iterator[Any]:
    return (None if missing else cell for cell, missing in zip(column, column.isna(), strict=True))
