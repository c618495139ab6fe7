"""A table of results, for the terminal, Markdown, CSV or LaTeX. Users' text stays text in each."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import tabulate

from aetagger.errors import InputError
from aetagger.formats.tables.entity_rows import inert_cell
from aetagger.formats.views.terminal import inert

Cell = str | int | float | None

# An underscore inside a word, as in nervous_AE, means nothing to Markdown.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
# After a row's closing backslashes, LaTeX would read a bracket or a star as their argument.
_LATEX_ESCAPES = str.maketrans(
    {**tabulate.LATEX_ESCAPE_RULES, "[": "{[}", "*": "{*}", "|": r"\textbar{}"}
)


@dataclass(frozen=True)
class Table:
    """Rows under a header. A float is shown to three places, and None as a dash.

    >>> print(Table("", ["Label", "F1"], [["nervous_AE", 0.5]]).render("markdown"))
    | Label      |    F1 |
    |:-----------|------:|
    | nervous_AE | 0.500 |
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def render(self, format: str = "terminal") -> str:
        """Return the table in one of FORMATS."""
        if format not in FORMATS:
            raise InputError(f"there is no format {format!r}; choose from {', '.join(FORMATS)}")
        return FORMATS[format](self)

    def __str__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


def render_tables(tables: Iterable[Table], format: str = "terminal") -> str:
    """Return several tables, parted by blank lines."""
    return "\n\n".join(table.render(format) for table in tables)


def _terminal(table: Table) -> str:
    return _joined("\n", _line(table.title), _grid(table, "simple", str), _line(table.note))


def _markdown(table: Table) -> str:
    def escape(text: str) -> str:
        return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text)

    title = table.title and f"**{escape(_line(table.title))}**"
    return _joined("\n\n", title, _grid(table, "pipe", escape), escape(_line(table.note)))


def _latex(table: Table) -> str:
    def escape(text: str) -> str:
        return text.translate(_LATEX_ESCAPES)

    caption = escape(_line(_joined(". ", table.title, table.note)))
    body = caption and rf"\caption{{{caption}}}", _grid(table, "latex_raw", escape)
    return _joined("\n", r"\begin{table}", *body, r"\end{table}")


def _csv(table: Table) -> str:
    """Numbers keep their full precision, and there is no title or note."""
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(
        [inert_cell(_line(cell)) if isinstance(cell, str) else cell for cell in row]
        for row in [table.header, *table.rows]
    )
    return file.getvalue().removesuffix("\n")


FORMATS = {"terminal": _terminal, "markdown": _markdown, "csv": _csv, "latex": _latex}


def _grid(table: Table, style: str, escape: Callable[[str], str]) -> str:
    header, *rows = ([escape(_shown(cell)) for cell in row] for row in [table.header, *table.rows])
    sides = [
        "left" if any(isinstance(cell, str) for cell in column) else "right"
        for column in zip(*table.rows, strict=True)
    ]
    return tabulate.tabulate(rows, header, style, disable_numparse=True, colalign=sides or None)


def _shown(cell: Cell) -> str:
    if isinstance(cell, str):
        return _line(cell)
    if cell is None:
        return "-"
    return f"{cell:.3f}" if isinstance(cell, float) else f"{cell:,}"


def _line(text: str) -> str:
    return inert(" ".join(text.split()))


def _joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))
