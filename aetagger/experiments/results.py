"""The results of an ablation, laid out as the FAERS paper's tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from aetagger.errors import InputError
from aetagger.experiments.outcomes import Outcome
from aetagger.files import PathLike, check_writable, replacing
from aetagger.formats.views.result_tables import Cell, Table, render_tables

SIGNIFICANCE = 0.01  # the paper's
_MEASURES = {"f1": "F1", "precision": "Precision", "recall": "Recall"}
_TEXT_FORMATS = {".txt": "terminal", ".md": "markdown", ".csv": "csv", ".tex": "latex"}
_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class Contrast:
    """The outcomes of one table, by row and then by corpus."""

    title: str
    rows: dict[str, dict[str, Outcome]]
    baseline: str | None = None
    per_label: bool = False

    @property
    def corpora(self) -> dict[str, list[str]]:
        """Each corpus's labels."""
        return {name: outcome.labels for name, outcome in next(iter(self.rows.values())).items()}

    def p(
        self, row: str, corpus: str, measure: str = "f1", label: str | None = None
    ) -> float | None:
        """Test a row against the baseline."""
        if self.baseline is None or row == self.baseline:
            return None
        return self.rows[row][corpus].p(self.rows[self.baseline][corpus], measure, label)

    def tables(self) -> list[Table]:
        """Return one table with the corpora side by side or, if per label, one for each."""
        return list(map(self._by_label, self.corpora)) if self.per_label else [self._overall()]

    def _overall(self) -> Table:
        corpora = list(self.corpora)
        prefixes = [f"{name} " for name in corpora] if len(corpora) > 1 else [""]
        columns = [*_MEASURES.values(), *(["p"] if self.baseline else [])]
        rows = []
        for name, outcomes in self.rows.items():
            row: list[Cell] = [name]
            for corpus, outcome in outcomes.items():
                row += [str(outcome.spread(measure)) for measure in _MEASURES]
                row += [self.p(name, corpus)] if self.baseline else []
            rows.append(row)
        note = "Mean (SD) over folds."
        if self.baseline:
            note += f" p is a paired t-test of F1 against {self.baseline}."
        header = ["Tagger", *(prefix + column for prefix in prefixes for column in columns)]
        return Table(self.title, header, rows, note)

    def _by_label(self, corpus: str) -> Table:
        def cell(row: str, label: str | None) -> str:
            p = self.p(row, corpus, label=label)
            star = "*" if p is not None and p < SIGNIFICANCE else ""
            return f"{self.rows[row][corpus].spread(label=label)}{star}"

        labels = self.corpora[corpus]
        rows = [[row, *(cell(row, label) for label in [*labels, None])] for row in self.rows]
        note = "Mean (SD) of F1 over the folds that hold the label."
        if self.baseline:
            note += f" * differs from {self.baseline} at p < {SIGNIFICANCE}."
        title = f"{self.title}: {corpus}" if len(self.corpora) > 1 else self.title
        return Table(title, ["Features", *labels, "Overall"], rows, note)

    def figures(self) -> Iterator[list[Cell]]:
        """Yield a row for each number, in the columns of `Ablation.figures`."""
        for corpus, labels in self.corpora.items():
            for row, outcomes in self.rows.items():
                for label in [*labels, None] if self.per_label else [None]:
                    for measure in _MEASURES:
                        place = [self.title, corpus, row, label, measure]
                        folds = len(outcomes[corpus].values(measure, label))
                        spread = outcomes[corpus].spread(measure, label)
                        yield [*place, *spread, folds, self.p(row, corpus, measure, label)]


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

    def tables(self) -> list[Table]:
        return [table for contrast in self.contrasts for table in contrast.tables()]

    def figures(self) -> Table:
        """Return all the numbers in one long table, for a spreadsheet or a data frame."""
        header = ["table", "corpus", "row", "label", "measure", "mean", "sd", "folds", "p"]
        return Table("", header, [row for one in self.contrasts for row in one.figures()])

    def timing(self) -> str:
        share = self.learner_seconds / self.total_seconds
        return f"{self.total_seconds:,.0f} s of processor time, {share:.0%} inside the learners."

    def render(self, format: str = "terminal") -> str:
        """Return the tables as text. CSV holds `figures`."""
        return render_tables([self.figures()] if format == "csv" else self.tables(), format)

    def __str__(self) -> str:
        return self.render()

    def save(self, path: PathLike) -> None:
        """Write the tables (.txt, .md, .csv, .tex) or a plot (.png, .svg, .pdf)."""
        suffix = checked_suffix(path)
        with replacing(path) as draft:
            if suffix in _TEXT_FORMATS:
                draft.write_text(self.render(_TEXT_FORMATS[suffix]) + "\n", encoding="utf-8")
            else:
                from aetagger.experiments.plots import plot_f1

                panels = [one for one in self.contrasts if not one.per_label] or self.contrasts
                plot_f1([(one.title, one.rows) for one in panels], draft, suffix[1:])


def checked_suffix(path: PathLike) -> str:
    """Return the suffix of a path that `Ablation.save` can write, or raise InputError."""
    check_writable(path)
    suffix, known = Path(path).suffix.lower(), [*_TEXT_FORMATS, *_PLOT_SUFFIXES]
    if suffix not in known:
        raise InputError(f"cannot write {path}: its name must end in one of {', '.join(known)}")
    return suffix
