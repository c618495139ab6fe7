"""Reads a user's lexicon: a table with the columns term and label."""

import os
from collections.abc import Mapping

from aetagger.errors import InputError
from aetagger.files import PathLike, as_path
from aetagger.formats.tables.columns import plain
from aetagger.formats.tables.small_tables import read_table
from aetagger.models.lexicon import UserLexicon

_HEADINGS = "term", "label"


def read_lexicon(source: PathLike | Mapping[str, str]) -> UserLexicon:
    """Return the lexicon of a file, or of a dict from term to label."""
    if isinstance(source, Mapping):
        return UserLexicon(source)
    if not isinstance(source, str | os.PathLike):
        raise InputError("lexicon must be the path of a table, or a dict from term to label")
    rows = read_table(as_path(source))
    headings = [[plain(cell).removesuffix("s") for cell in row] for row in rows]
    header = next((at for at, row in enumerate(headings) if set(_HEADINGS) <= set(row)), None)
    if header is None:
        raise InputError(f"{source}: a lexicon needs a header with the columns term and label")
    columns = [headings[header].index(name) for name in _HEADINGS]
    labels: dict[str, str] = {}
    first_seen: dict[str, tuple[int, str]] = {}
    for number, row in enumerate(rows[header + 1 :], 1):
        term, label = (row[column] if column < len(row) else "" for column in columns)
        if len(row) > len(rows[header]):
            raise InputError(f"{source}: entry {number} has more cells than the header")
        if not (any(map(str.isalnum, term)) and label):
            raise InputError(f"{source}: entry {number} needs a term, and a label or O for never")
        earlier, other = first_seen.setdefault(term.casefold(), (number, label))
        if other.casefold() != label.casefold():
            raise InputError(f"{source}: entries {earlier} and {number} give one term two labels")
        labels[term] = other
    return UserLexicon(labels)
