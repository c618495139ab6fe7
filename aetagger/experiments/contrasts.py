"""One table of an ablation: each system's scores, and its paired difference from a baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from aetagger.experiments.outcomes import Outcome
from aetagger.formats.views.result_tables import BestScore, Cell, Table, p_cell

SIGNIFICANCE = 0.01  # the paper's
UNNAMED_CORPUS = "corpus"
FIGURE_COLUMNS = (
    *("table", "corpus", "row", "label", "measure", "mean", "sd", "folds", "p"),
    *("difference", "low", "high", "corrected_p"),
)
_MEASURES = {"f1": "F1", "precision": "Precision", "recall": "Recall"}

# A table's columns of cells, each under its heading.
_Columns = list[tuple[str, Sequence[Cell]]]


@dataclass(frozen=True)
class Contrast:
    """The outcomes of one table, by row and then by corpus."""

    title: str
    rows: dict[str, dict[str, Outcome]]
    baseline: str | None = None
    per_label: bool = False

    @property
    def corpora(self) -> dict[str, Outcome]:
        """The first row's outcome on each corpus, which gives its labels and folds."""
        return next(iter(self.rows.values()))

    def tables(self, *, side_by_side: bool = True) -> list[Table]:
        """Return a table for each corpus, or one for all. Those by label are never joined."""
        if side_by_side and not self.per_label:
            return [self._table(list(self.corpora))]
        return [self._table([corpus]) for corpus in self.corpora]

    def figures(self) -> Iterator[list[Cell]]:
        """Yield a row of FIGURE_COLUMNS for each mean."""
        for corpus, first in self.corpora.items():
            for row, outcomes in self.rows.items():
                outcome, baseline = outcomes[corpus], self._baseline_of(row, corpus)
                for label in [*first.labels, None] if self.per_label else [None]:
                    for measure in _MEASURES:
                        tests: list[Cell] = [None] * 5
                        if baseline:
                            difference, corrected = outcome.compare(baseline, measure, label)
                            plain = outcome.p(baseline, measure, label)
                            tests = [p_cell(plain), *difference, p_cell(corrected)]
                        place = [self.title, corpus, row, label, measure]
                        folds = len(outcome.values(measure, label))
                        yield [*place, *outcome.spread(measure, label), folds, *tests]

    def _baseline_of(self, row: str, corpus: str) -> Outcome | None:
        if self.baseline is None or row == self.baseline:
            return None
        return self.rows[self.baseline][corpus]

    def _table(self, corpora: list[str]) -> Table:
        columns: _Columns = [("Features" if self.per_label else "Tagger", list(self.rows))]
        for corpus in corpora:
            prefix = f"{corpus} " if len(corpora) > 1 else ""
            own = self._score_columns(corpus) + self._test_columns(corpus)
            columns += [(prefix + heading, cells) for heading, cells in own]
        header, cells = zip(*columns, strict=True)
        title = f"{self.title}: {corpora[0]}" if len(corpora) < len(self.corpora) else self.title
        rows = [list(row) for row in zip(*cells, strict=True)]
        return Table(title, list(header), rows, self._note(corpora))

    def _score_columns(self, corpus: str) -> _Columns:
        if not self.per_label:
            return [(name, self._scores(corpus, measure)) for measure, name in _MEASURES.items()]
        labels = [*self.corpora[corpus].labels, None]
        return [(label or "Overall", self._scores(corpus, "f1", label)) for label in labels]

    def _scores(self, corpus: str, measure: str, label: str | None = None) -> list[Cell]:
        spreads = {row: own[corpus].spread(measure, label) for row, own in self.rows.items()}
        best = max(round(spread.mean, 3) for spread in spreads.values())
        cells: list[Cell] = []
        for row, spread in spreads.items():
            text = str(spread)
            if self.per_label and (baseline := self._baseline_of(row, corpus)):
                p = self.rows[row][corpus].compare(baseline, measure, label).p
                text += "*" if p is not None and p < SIGNIFICANCE else ""
            cells.append(BestScore(text) if 0 < round(spread.mean, 3) == best else text)
        return cells

    def _test_columns(self, corpus: str) -> _Columns:
        if self.baseline is None:
            return []
        rows: list[Sequence[Cell]] = []
        for row, outcomes in self.rows.items():
            if baseline := self._baseline_of(row, corpus):
                difference, corrected = outcomes[corpus].compare(baseline)
                plain = outcomes[corpus].p(baseline)
                rows.append([f"{difference:+}", p_cell(plain), p_cell(corrected)])
            else:
                rows.append([None] * 3)
        headings = "Difference (95% CI)", "p", "Corrected p"
        return list(zip(headings, zip(*rows, strict=True), strict=True))

    def _note(self, corpora: list[str]) -> str:
        names = " and ".join("the corpus" if one == UNNAMED_CORPUS else one for one in corpora)
        folds = f"{len(self.corpora[corpora[0]].gold)} folds of {names}"
        note = f"Mean (SD) over {folds}."
        if self.per_label:
            note = f"Mean (SD) of F1 over {folds}; for a label, over the folds that hold it."
        if self.baseline:
            note += (
                f" Differences in F1 are from {self.baseline}. p is a paired t-test; the interval "
                "and corrected p allow for overlapping training sets (Nadeau and Bengio)."
            )
            note += f" * Corrected p < {SIGNIFICANCE}." if self.per_label else ""
        return note
