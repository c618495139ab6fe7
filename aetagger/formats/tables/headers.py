"""What a table's column names say: which row is the header, and which column the narrative."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import lru_cache

from aetagger.errors import InputError
from aetagger.formats.tables import column_names as names

HEADER_SEARCH_ROWS = 30
_MAX_NAME_LENGTH = 150
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
# Every name that fits holds one of these, so most cells need no closer look.
_NARRATIVE_STEM = re.compile("|".join(("narrative", *names.VAGUE, *names.ACCOUNT)))
# The least that a column must average, in words, to be taken for prose.
_PROSE_WORDS = 4


class Fit(IntEnum):
    """How well a name fits the column that is looked for."""

    NONE = 0
    VAGUE = 1  # "Comments"
    LIKELY = 2  # "Description of reaction"
    SURE = 3  # "Clinical narrative"


FitOf = Callable[[str], Fit]


def plain(name: str) -> str:
    """Return a column's name without case, spaces or punctuation."""
    return _plain(name) if len(name) <= _MAX_NAME_LENGTH else name


def narrative_fit(name: str) -> Fit:
    """Say how surely a name is that of a narrative's column."""
    is_name = len(name) <= _MAX_NAME_LENGTH and _NARRATIVE_STEM.search(name.lower())
    return _narrative_fit(name) if is_name else Fit.NONE


def fit_of(wanted: str | None) -> FitOf:
    """Return the test for a column of this name, or without one, for a narrative's column."""
    if not wanted:
        return narrative_fit
    return lambda name: Fit.SURE if plain(name) == plain(wanted) else Fit.NONE


def has_id(row: Sequence[str]) -> bool:
    """Say whether a header names an ID column."""
    return any(plain(cell) in names.IDS for cell in row)


def width(row: Sequence[str]) -> int:
    """Count the cells that are not blank."""
    return sum(bool(cell.strip()) for cell in row)


def is_column_name(cell: str) -> bool:
    """Say whether a cell is made only of words that headers use, and so is nobody's data."""
    if len(cell) > _MAX_NAME_LENGTH or re.search(r"\d\d\d|\d\D+\d", cell):
        return False
    words = _words(cell)
    return plain(cell) in names.KNOWN or (bool(words) and words <= names.HEADER_WORDS)


def find_header(rows: Sequence[Sequence[str]], fit: FitOf) -> int | None:
    """Return the index of the row that heads the table, below any title rows."""
    candidates = [
        index
        for index, row in enumerate(rows)
        if any(map(fit, row)) and (has_id(row) or _starts_table(row, rows[:index], fit))
    ]
    return max(candidates, key=lambda index: header_rank(rows[index], fit), default=None)


def header_rank(row: Sequence[str], fit: FitOf) -> tuple[bool, bool, bool, Fit]:
    """Order the rows that might be the header; the likeliest is the greatest."""
    usual = any(plain(cell) in names.NARRATIVES for cell in row)
    return has_id(row), usual, width(row) > 1, max(map(fit, row))


def narrative_column(header: Sequence[str], sample: Sequence[Sequence[str]] = ()) -> int:
    """Return the narrative's column. Raise InputError if none fits, or another is plausible."""
    fits = list(map(narrative_fit, header))
    best = max(fits, default=Fit.NONE)
    if best == Fit.NONE or fits.count(best) > 1:
        raise no_such_column(header, None)
    chosen = fits.index(best)
    if best == Fit.VAGUE:
        rows = [row for row in sample if len(row) >= len(header)]
        words = [sum(len(row[index].split()) for row in rows) for index in range(len(header))]
        wordier = max(words) > max(words[chosen], _PROSE_WORDS * len(rows) - 1)
        if wordier or any(map(_outranks_vague_name, header)):
            raise no_such_column(header, None)
    return chosen


def no_such_column(header: Sequence[str], wanted: str | None) -> InputError:
    """Return the error that lists the columns, but no cell that may be a person's data."""
    cells = [cell for cell in header if cell.strip()]
    known = list(map(is_column_name, cells))
    is_header = has_id(cells) or 2 * sum(known) > len(cells)
    shown = [
        repr(cell)
        for cell, is_known in zip(cells[:100], known, strict=False)
        if is_known or (is_header and _may_be_name(cell))
    ]
    fault = (
        f"no column is named {wanted!r}" if wanted else "cannot tell which column is the narrative"
    )
    if not shown:
        return InputError(
            f"{fault}. The first row is not shown, as it may be data: give the table a header row, "
            "or name the narrative's column with --text-column"
        )
    others = f" and {len(cells) - len(shown)} more" if len(shown) < len(cells) else ""
    advice = "" if wanted else "; choose one with --text-column"
    return InputError(f"{fault}. The columns are {', '.join(shown)}{others}{advice}")


@lru_cache(maxsize=1 << 12)
def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold() or name.strip()


@lru_cache(maxsize=1 << 12)
def _narrative_fit(name: str) -> Fit:
    if plain(name) in names.NARRATIVES:
        return Fit.SURE
    if plain(name) in names.VAGUE:
        return Fit.VAGUE
    words = _words(name)
    unusual = len(words - names.HEADER_WORDS)
    if words & names.NOT_TEXT or unusual > 2 or (unusual and name.rstrip().endswith(".")):
        return Fit.NONE
    if re.search("narrative", name, re.IGNORECASE):
        return Fit.SURE
    return Fit.LIKELY if words & names.EVENT and words & names.ACCOUNT and not unusual else Fit.NONE


def _words(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in _WORD.findall(name))


def _starts_table(row: Sequence[str], above: Sequence[Sequence[str]], fit: FitOf) -> bool:
    """Below a row as wide as itself, a row that says "text" or "notes" is more likely data."""
    as_wide = [other for other in above if width(other) >= width(row)]
    if not as_wide:
        return True
    sure = [cell for cell in row if fit(cell) == Fit.SURE]
    if fit is narrative_fit:
        sure = [cell for cell in sure if plain(cell) != "text" and is_column_name(cell)]
    # A data dictionary has its own header, and then a row about the narrative.
    return bool(sure) and not any(all(map(is_column_name, filter(None, one))) for one in as_wide)


def _outranks_vague_name(name: str) -> bool:
    """A column of events may be the narrative. One of fields means a data dictionary."""
    words = _words(name[:_MAX_NAME_LENGTH])
    return plain(name) in names.DICTIONARY or bool(
        words & names.EVENT and not words & names.NOT_TEXT
    )


def _may_be_name(cell: str) -> bool:
    """In a row that is a header: one word, or a few with a usual one, and no long number."""
    if len(cell) > 40 or re.search(r"\d\d\d|\d\D+\d|@", cell):
        return False
    return len(cell.split()) == 1 or bool(_words(cell) & names.HEADER_WORDS)
