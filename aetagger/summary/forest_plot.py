"""Draws the strongest signals, each as a reporting odds ratio with its interval."""

import warnings
from textwrap import fill
from typing import Any, BinaryIO

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from aetagger.formats.io.characters import inert
from aetagger.summary.reading_layout import Row, named_rows, with_interval
from aetagger.summary.tables import SummaryTables

PLOTTED_SIGNALS, MOST_PLOTTED_SIGNALS = 20, 200
_STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9,
    "svg.fonttype": "none",
}
_OVER_THE_AXIS = {"color": "white", "pad": 0.5}
_INK = "#1f4e79"
# Places across the figure, and heights in inches.
_PLOT_LEFT, _PLOT_RIGHT = 0.45, 0.75
_REPORTS_PLACE, _RATIO_PLACE, _IC_PLACE = 0.43, 0.915, 0.98
_ROW_HEIGHT, _ABOVE, _BELOW = 0.23, 0.7, 1.0


def plot_signals(summary: SummaryTables, file: BinaryIO, format: str) -> None:
    """Write a line for each signal, under its drug. The drug with the strongest comes first."""
    signals = summary.signals(min(summary.top or PLOTTED_SIGNALS, MOST_PLOTTED_SIGNALS))
    by_drug: dict[str, list[Row]] = {}
    for row in named_rows(signals):
        split = f", {summary.stratum.lower()} {row[summary.stratum]}" if summary.stratum else ""
        title = f"{_short(row['Drug'], 60)}{split} (n = {row['Drug reports']:,})"
        by_drug.setdefault(title, []).append(row)
    lines: list[str | Row] = [] if by_drug else ["No signal"]
    for title, rows in by_drug.items():
        lines += [title, *rows]
    height = _ROW_HEIGHT * len(lines) + _ABOVE + _BELOW

    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(figsize=(9, height))
        box = _PLOT_LEFT, _BELOW / height, _PLOT_RIGHT - _PLOT_LEFT, 1 - (_ABOVE + _BELOW) / height
        axes = figure.add_axes(box, xscale="log", yticks=[], ylim=(len(lines) - 0.5, -0.5))

        def write(across: float, line: int, text: str, side: str = "right", **style: Any) -> None:
            place = (across - _PLOT_LEFT) / (_PLOT_RIGHT - _PLOT_LEFT), line
            axes.text(
                *place, text, transform=axes.get_yaxis_transform(), ha=side, va="center", **style
            )

        write(0.02, -2, signals.title, "left", weight="bold", size=11)
        for across, name in (
            (_REPORTS_PLACE, "Reports"),
            (_RATIO_PLACE, "ROR (95% CI)"),
            (_IC_PLACE, "IC025"),
        ):
            write(across, -1, name, weight="bold")
        for number, line in enumerate(lines):
            if isinstance(line, str):
                write(0.02, number, line, "left", weight="bold", bbox=_OVER_THE_AXIS)
                continue
            write(0.035, number, _short(line["Event"], 42), "left")
            write(_REPORTS_PLACE, number, f"{line['Reports']:,}")
            write(_RATIO_PLACE, number, with_interval(line, "ROR") or "")
            write(_IC_PLACE, number, f"{line['IC025']:.2f}")
            axes.plot([line["ROR lower"], line["ROR upper"]], [number] * 2, color=_INK, lw=1.2)
            axes.plot(line["ROR"], number, "s", color=_INK, markersize=4.5)
        axes.axvline(1, color="grey", linestyle="--", linewidth=0.8)
        axes.set_xlim(min(0.7, axes.get_xlim()[0]), max(10, axes.get_xlim()[1]))
        axes.xaxis.set_major_locator(LogLocator(numticks=6))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.set_xlabel("Reporting odds ratio (log scale)")
        axes.spines[["left", "right", "top"]].set_visible(False)
        figure.text(0.02, 0.12 / height, fill(signals.note, 140), size=8, color="#444444")
        figure.savefig(file, format=format, dpi=200)


def _short(name: str, length: int) -> str:
    name = inert(" ".join(name.split()))
    return name if len(name) <= length else f"{name[: length - 1]}…"
