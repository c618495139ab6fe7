"""What the F1 of a label goes with, as the FAERS paper asks of its count and its kappa."""

from collections.abc import Mapping

from scipy import stats

from aetagger.formats.views.result_tables import Cell, Table


def correlation(
    first: Mapping[str, float], second: Mapping[str, float]
) -> tuple[int, float | None, float | None]:
    """Return the number of labels in common, Pearson's r over them, and its p.

    There is no r for fewer than three labels, or for a quantity that never varies.
    """
    labels = sorted(first.keys() & second.keys())
    sides = [[side[label] for label in labels] for side in (first, second)]
    if len(labels) < 3 or any(len(set(side)) == 1 for side in sides):
        return len(labels), None, None
    r, p = stats.pearsonr(*sides)
    return len(labels), float(r), float(p)


def correlation_table(
    f1: Mapping[str, float], quantities: Mapping[str, Mapping[str, float]]
) -> Table:
    """Correlate each label's F1 with named quantities, such as its count or its kappa."""
    rows: list[list[Cell]] = [[name, *correlation(f1, one)] for name, one in quantities.items()]
    return Table("What a label's F1 goes with", ["Quantity", "Labels", "Pearson's r", "p"], rows)
