"""Plots exact F1 on the GBS corpus against speed."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from matplotlib.transforms import Bbox

from benchmarks.vaers_published import EXACT

# Colour and marker. The colours stay apart for colour-blind readers.
_STYLES = {
    "aetagger, CRF": ("#0072b2", "o"),
    "aetagger, neural": ("#009e73", "D"),
    "Others": ("#d55e00", "s"),
}
_SIDES = (
    ((0, 5), "center", "bottom"),
    ((0, -6), "center", "top"),
    ((7, 0), "left", "center"),
    ((-7, 0), "right", "center"),
)


class Point(NamedTuple):
    name: str
    speed: float
    f1: float
    family: str


def plot(points: Sequence[Point], split: str, path: Path) -> None:
    figure = Figure(figsize=(7.2, 4), dpi=110, layout="constrained")
    axes = figure.subplots()
    for family, (colour, marker) in _STYLES.items():
        if members := [(one.speed, one.f1) for one in points if one.family == family]:
            speeds, scores = zip(*members, strict=True)
            axes.scatter(speeds, scores, c=colour, marker=marker, label=family, zorder=3)
    published = EXACT["Ensemble"][-1]
    label = f"Du et al. 2021, BERT ensemble, test split: {published:.3f}"
    axes.axhline(published, color="grey", linestyle="--", linewidth=1, label=label)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.set_xlabel("Tokens a second on one CPU core (log scale)")
    axes.set_ylabel(f"Exact F1, GBS {split} split")
    axes.margins(0.22, 0.12)
    axes.grid(alpha=0.2)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=4, frameon=False, fontsize=8, columnspacing=1.2)
    figure.draw_without_rendering()
    _name_points(axes, points)
    figure.savefig(path, metadata={"Software": None})


def _name_points(axes: Axes, points: Sequence[Point]) -> None:
    """Put each name on the first side of its point that is free."""
    centres = axes.transData.transform([(one.speed, one.f1) for one in points])
    taken = [Bbox(np.array([centre, centre])).padded(5) for centre in centres]
    for name, speed, f1, _ in points:
        text = axes.annotate(name, (speed, f1), (0, 0), textcoords="offset points", fontsize=9)
        for offset, across, down in _SIDES:
            text.set(position=offset, ha=across, va=down, in_layout=False)
            if not text.get_window_extent().count_overlaps(taken):
                break
        taken.append(text.get_window_extent())
