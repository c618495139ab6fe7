"""Draws each system's paired difference in F1 from its baseline, a panel for each table."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from aetagger.experiments.contrasts import Contrast
from aetagger.formats.io.characters import inert

_MARKERS = "osD^v"


def plot_differences(contrasts: Sequence[Contrast], path: Path, format: str) -> None:
    """Write a dot for each row and corpus, with its corrected 95% interval, all on one scale."""
    panels = _without_repeats(contrasts)
    heights = [len(panel.rows) + 1 for panel in panels]
    with rc_context({"text.parse_math": False, "text.usetex": False}):
        figure = Figure(figsize=(7, 0.3 * sum(heights) + 1.2), layout="constrained")
        column = figure.subplots(len(panels), sharex=True, squeeze=False, height_ratios=heights)
        for axes, panel in zip(column[:, 0], panels, strict=True):
            dots = _draw_panel(axes, panel)
        corpora = panels[0].corpora
        folds = len(next(iter(corpora.values())).gold)
        axes.set_xlabel(f"Difference in exact F1, with its corrected 95% interval ({folds} folds)")
        figure.legend(dots, map(inert, corpora), loc="outside upper right", ncols=len(corpora))
        figure.savefig(path, format=format, dpi=150)


def _without_repeats(contrasts: Sequence[Contrast]) -> list[Contrast]:
    """Leave out a table that compares the same systems as an earlier one, as F1 by label does."""
    distinct: dict[object, Contrast] = {}
    for contrast in contrasts:
        rows = [_reference(contrast), *contrast.rows]
        distinct.setdefault(tuple(tuple(contrast.rows[row].values()) for row in rows), contrast)
    return list(distinct.values())


def _reference(contrast: Contrast) -> str:
    return contrast.baseline or next(iter(contrast.rows))


def _draw_panel(axes: Axes, contrast: Contrast) -> list[Any]:
    """Draw one table, and return a legend handle for each corpus."""
    reference = _reference(contrast)
    rows = [row for row in contrast.rows if row != reference] or [reference]
    shifts = np.linspace(-0.4, 0.4, len(contrast.corpora) + 2)[1:-1]
    dots = []
    for corpus, shift, marker in zip(contrast.corpora, shifts, cycle(_MARKERS), strict=False):
        baseline = contrast.rows[reference][corpus]
        differences = [contrast.rows[row][corpus].compare(baseline).difference for row in rows]
        means = [one.value for one in differences]
        margins = [0 if one.high is None else one.high - one.value for one in differences]
        places = np.arange(len(rows)) + shift
        dots.append(axes.errorbar(means, places, xerr=margins, fmt=marker, ms=4, capsize=2))
    axes.axvline(0, color="black", linewidth=0.8, zorder=1)
    axes.set_yticks(range(len(rows)), list(map(inert, rows)))
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_title(inert(f"{contrast.title}, against {reference}"), loc="left", fontsize="medium")
    axes.tick_params(labelbottom=True)
    axes.grid(axis="x", alpha=0.3)
    return dots
