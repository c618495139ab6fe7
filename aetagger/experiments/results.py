"""The results of an ablation, laid out as the FAERS paper's tables."""

from dataclasses import dataclass, field

from aetagger.errors import InputError
from aetagger.experiments.contrasts import FIGURE_COLUMNS, Contrast
from aetagger.experiments.outcomes import Outcome
from aetagger.files import PathLike, check_writable, format_by_suffix, replacing
from aetagger.formats.views.result_tables import Table, render_tables

_TEXT_FORMATS = {"terminal": [".txt"], "markdown": [".md"], "csv": [".csv"], "latex": [".tex"]}
_PLOT_FORMATS = {"png": [".png"], "svg": [".svg"], "pdf": [".pdf"]}


@dataclass(frozen=True)
class Ablation:
    """Every table of an experiment, with the processor time of the learners and of the whole."""

    contrasts: list[Contrast] = field(repr=False)
    learner_seconds: float
    total_seconds: float

    def outcome(self, row: str, corpus: str | None = None) -> Outcome:
        """Return the first row of that name, on the named corpus or else the first."""
        for contrast in self.contrasts:
            for name, outcome in contrast.rows.get(row, {}).items():
                if corpus in (None, name):
                    return outcome
        raise InputError(f"there is no row {row!r}" + (f" for {corpus!r}" if corpus else ""))

    def tables(self, *, side_by_side: bool = True) -> list[Table]:
        """Return the tables, with the corpora side by side or in a table each."""
        return [table for one in self.contrasts for table in one.tables(side_by_side=side_by_side)]

    def figures(self) -> Table:
        """Return all the numbers in one long table, for a spreadsheet or a data frame."""
        return Table(
            "", list(FIGURE_COLUMNS), [row for one in self.contrasts for row in one.figures()]
        )

    def timing(self) -> str:
        """Return a sentence on the processor time."""
        share = self.learner_seconds / self.total_seconds
        return f"{self.total_seconds:,.0f} s of processor time, {share:.0%} inside the learners."

    def render(self, format: str = "terminal") -> str:
        """Return the tables as text. CSV holds `figures`, and LaTeX a table for each corpus."""
        if format == "csv":
            return self.figures().render(format)
        return render_tables(self.tables(side_by_side=format != "latex"), format)

    def __str__(self) -> str:
        return self.render()

    def save(self, path: PathLike) -> None:
        """Write the tables (.txt, .md, .csv, .tex) or a plot (.png, .svg, .pdf)."""
        format = output_format(path)
        with replacing(path) as draft:
            if format in _TEXT_FORMATS:
                draft.write_text(self.render(format) + "\n", encoding="utf-8")
            else:
                from aetagger.experiments.plots import plot_differences

                plot_differences(self.contrasts, draft, format)


def output_format(path: PathLike) -> str:
    """Return the format in which `Ablation.save` would write a path, or raise InputError."""
    check_writable(path)
    return format_by_suffix(path, _TEXT_FORMATS | _PLOT_FORMATS)
