"""Draws cross-validated F1, a panel for each table."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from aetagger.experiments.outcomes import Outcome
from aetagger.formats.views.terminal import inert

Panel = tuple[str, Mapping[str, Mapping[str, Outcome]]]

_MARKERS = "osD^v"


def plot_f1(panels: Sequence[Panel], path: Path, format: str) -> None:
    """Write a dot for each row and corpus, with a bar of one standard deviation each way."""
    heights = [len(rows) + 2 for _, rows in panels]
    with rc_context({"text.parse_math": False, "text.usetex": False}):
        figure = Figure(figsize=(7, 0.3 * sum(heights) + 0.8), layout="constrained")
        column = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
        for axes, (title, rows) in zip(column, panels, strict=True):
            corpora = list(next(iter(rows.values())))
            shifts = np.linspace(-0.4, 0.4, len(corpora) + 2)[1:-1]
            dots = []
            for number, corpus in enumerate(corpora):
                spreads = [outcomes[corpus].spread() for outcomes in rows.values()]
                means, errors = [one.mean for one in spreads], [one.sd or 0 for one in spreads]
                places = np.arange(len(rows)) + shifts[number]
                marker = _MARKERS[number % len(_MARKERS)]
                dots.append(axes.errorbar(means, places, xerr=errors, fmt=marker, capsize=2))
            axes.set_yticks(range(len(rows)), list(map(inert, rows)))
            axes.set_ylim(len(rows) - 0.5, -0.5)
            axes.set_title(inert(title), loc="left")
            axes.grid(axis="x", alpha=0.3)
        column[-1].set_xlabel("Exact F1: mean and SD over folds")
        figure.legend(dots, map(inert, corpora), loc="outside upper right", ncols=len(corpora))
        figure.savefig(path, format=format, dpi=150)
