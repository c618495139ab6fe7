"""A table of results, for the terminal, Markdown, CSV or LaTeX. Users' text stays text in each."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from string import Template

import tabulate

from aetagger.errors import InputError
from aetagger.formats.io.characters import inert
from aetagger.formats.tables.entity_rows import inert_cell

Cell = str | int | float | None

# An underscore inside a word, as in nervous_AE, means nothing to Markdown.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
# After a row's closing backslashes, LaTeX would read a bracket or a star as their argument.
_LATEX_ESCAPES = str.maketrans(
    {**tabulate.LATEX_ESCAPE_RULES, "[": "{[}", "*": "{*}", "|": r"\textbar{}"}
)
_MINUS_SIGN = re.compile(r"(?<![^ (])-(?=\d+\.\d)")
# The box shrinks a table that is wider than the line, and leaves any other as it is.
_LATEX_TABLE = Template(r"""% Needs \usepackage{booktabs,graphicx}
\begin{table}
\centering
$heading\smallskip
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%
$tabular}
\end{table}""")


class PValue(float):
    """A cell that is shown as <0.001 where a float would be 0.000.

    >>> print(PValue(0.0004), PValue(0.0126))
    <0.001 0.013
    """

    def __str__(self) -> str:
        return "<0.001" if self < 0.001 else f"{self:.3f}"


class BestScore(str):
    """A cell that is the best of its column, which LaTeX sets in bold."""


def p_cell(p: float | None) -> PValue | None:
    return None if p is None else PValue(p)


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
    """Return several tables, separated by blank lines."""
    return "\n\n".join(table.render(format) for table in tables)


def _terminal(table: Table) -> str:
    return _joined("\n", _line(table.title), _grid(table, "simple", _shown), _line(table.note))


def _markdown(table: Table) -> str:
    def escaped(cell: Cell) -> str:
        return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", _shown(cell))

    title = table.title and f"**{escaped(table.title)}**"
    return _joined("\n\n", title, _grid(table, "pipe", escaped), escaped(table.note))


def _latex(table: Table) -> str:
    def escaped(cell: Cell) -> str:
        if cell is None:
            return "--"
        text = _MINUS_SIGN.sub("$-$", _shown(cell).translate(_LATEX_ESCAPES))
        return rf"\textbf{{{text}}}" if isinstance(cell, BestScore) else text

    heading = ""
    if caption := escaped(_joined(". ", table.title, table.note)):
        heading += f"\\caption{{{caption}}}\n"
    if label := "-".join(re.findall("[a-z0-9]+", table.title.lower())):
        heading += f"\\label{{tab:{label}}}\n"
    # tabulate's latex_booktabs would escape the cells a second time, so take its raw format.
    lines = _grid(table, "latex_raw", escaped).split("\n")
    rules = [place for place, line in enumerate(lines) if line == r"\hline"]
    for place, rule in zip(rules, (r"\toprule", r"\midrule", r"\bottomrule"), strict=True):
        lines[place] = rule
    return _LATEX_TABLE.substitute(heading=heading, tabular="\n".join(lines))


def _csv(table: Table) -> str:
    """Numbers keep their full precision, and there is no title or note."""

    def written(cell: Cell) -> object:
        if isinstance(cell, str):
            return inert_cell(_line(cell))
        return float(cell) if isinstance(cell, PValue) else cell

    file = io.StringIO()
    rows = [table.header, *table.rows]
    csv.writer(file, lineterminator="\n").writerows(map(written, row) for row in rows)
    return file.getvalue().removesuffix("\n")


FORMATS = {"terminal": _terminal, "markdown": _markdown, "csv": _csv, "latex": _latex}


def _grid(table: Table, style: str, show: Callable[[Cell], str]) -> str:
    header, *rows = (list(map(show, row)) for row in [table.header, *table.rows])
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
    if isinstance(cell, PValue):
        return str(cell)
    return f"{cell:z.3f}" if isinstance(cell, float) else f"{cell:,}"


def _line(text: str) -> str:
    return inert(" ".join(text.split()))


def _joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))
