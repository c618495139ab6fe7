"""Typed rows as a pandas DataFrame."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from aetagger.errors import require
from aetagger.formats.tables.entity_rows import FieldValue

if TYPE_CHECKING:
    import pandas as pd

# Nullable types, so that an empty cell does not turn a column of whole numbers into floats.
_DTYPES = {str: "string", int: "Int64", float: "Float64", bool: "boolean"}


def data_frame(fields: Mapping[str, type], rows: Iterable[Sequence[FieldValue]]) -> "pd.DataFrame":
    """Return the rows under the columns' names and types. pandas is imported before any is read."""
    table = require("pandas", extra="pandas").DataFrame(list(rows), None, list(fields), object)
    return table.astype({name: _DTYPES[kind] for name, kind in fields.items()})
