"""`aetagger train-coder`."""

from collections.abc import Sequence
from typing import Any

import click

from aetagger.cli.file_options import RunReport, reading_options, refuse_overwriting
from aetagger.cli.options import model_option
from aetagger.files import check_writable, format_by_suffix
from aetagger.formats.reading import read_reports
from aetagger.taggers.report_coder import ReportCoder


@click.command("train-coder")
@reading_options
@click.option("-o", "--output", required=True, metavar="CODER", help="The coder file to write.")
@click.option(
    "--min-score",
    type=click.FloatRange(0, 1),
    default=ReportCoder.min_score,
    show_default=True,
    help="The lowest score at which the coder gives a term.",
)
@click.option(
    "--half-life",
    type=click.FloatRange(0),
    default=ReportCoder.half_life,
    show_default=True,
    metavar="YEARS",
    help="Halve the weight of reports for each such period of their age; 0 weighs all alike.",
)
@click.option(
    "--min-reports",
    type=click.IntRange(2),
    default=ReportCoder.min_reports,
    show_default=True,
    help="Keep no word that fewer reports hold.",
)
@model_option
def command(
    *,
    inputs: Sequence[str],
    output: str,
    min_score: float,
    half_life: float,
    min_reports: int,
    model: str,
    **reading: Any,
) -> None:
    """Learn a coder from reports and the terms that people gave them.

    INPUT is a VAERS zip, an E2B file, a table with a column of terms, or a folder of those. Use
    the coder with `tag --coder`, and score it with `evaluate --coder`.
    """
    format_by_suffix(output, {"coder": [".coder"]})
    check_writable(output)
    refuse_overwriting([*inputs, model], output)
    run = RunReport(progress=True)
    reports = run.watch(read_reports(inputs, on_error=run.reject, losses=run.losses, **reading))
    coder = ReportCoder(
        min_score=min_score, half_life=half_life or None, min_reports=min_reports, model=model
    )
    coder.fit(reports).save(output)
    click.echo(
        f"Learned {len(coder.classes_):,} terms from {coder.n_reports_:,} reports; wrote {output}",
        err=True,
    )
    run.close()
