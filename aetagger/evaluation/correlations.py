"""Correlates the F1 of labels with their counts and kappas, as the FAERS paper does."""

from collections.abc import Mapping

from scipy import stats

from aetagger.formats.views.result_tables import Cell, Table, p_cell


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
    rows: list[list[Cell]] = []
    for name, quantity in quantities.items():
        label_count, r, p = correlation(f1, quantity)
        rows.append([name, label_count, r, p_cell(p)])
    return Table("Correlations with a label's F1", ["Quantity", "Labels", "Pearson's r", "p"], rows)
