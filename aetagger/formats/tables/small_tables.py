"""Reads a list that a user keeps as a table, such as a lexicon or a terminology, all at once."""

import csv

from aetagger.files import PathLike, as_path
from aetagger.formats.io.source import Options, lines_of, open_source, plain_name
from aetagger.formats.tables import xlsx
from aetagger.formats.tables.separators import find_layout


def read_table(path: PathLike) -> list[list[str]]:
    """Return the rows that are not empty, with stripped cells and no empty cell at the end.

    Title and header rows are among them. Of a workbook, the first sheet that has rows is read.
    """
    with open_source(as_path(path), Options()) as source:
        if plain_name(source.path).suffix.lower() in (".xlsx", ".xlsm"):
            sheets = (list(rows) for _, rows in xlsx.read_sheets(source))
            rows = next((rows for rows in sheets if any(map(any, rows))), [])
        else:
            source.require_text()
            separator, first_rows, _ = find_layout(source.head)
            rows = []
            # A row is one line, so a stray quote cannot take the rows after it.
            for line in lines_of([source.text()]):
                rows += csv.reader([line], delimiter=separator, skipinitialspace=True)
            if first_rows and not first_rows[0]:
                del rows[:1]  # a `sep=` line, or an empty one
    stripped = [[cell.strip() for cell in row] for row in rows]
    for row in stripped:
        while row and not row[-1]:
            row.pop()
    return [row for row in stripped if row]
