"""`aetagger summarize`: from reports to counts and signals for each drug."""

from collections.abc import Sequence
from typing import Any

import click

from aetagger.cli.case_options import assertion_option, read_cases, serious_option
from aetagger.cli.file_options import reading_options, refuse_overwriting
from aetagger.cli.options import jobs_option, pipeline_options
from aetagger.pipeline import Pipeline
from aetagger.summary.grouping import POOLS, STRATA
from aetagger.summary.outputs import SUFFIXES, TEXT_FORMATS, summary_format, write_summary
from aetagger.summary.tables import TABLES, SummaryTables

_ROWS_TO_READ = 10


@click.command()
@reading_options
@click.option(
    "-o",
    "--output",
    default="-",
    metavar="PATH",
    help="A .txt, .md or .csv file, an .xlsx workbook, or a .png or .svg forest plot.",
)
@click.option(
    "--to", type=click.Choice(list(SUFFIXES)), help="The output's format, if it has no suffix."
)
@click.option(
    "--table",
    type=click.Choice(list(TABLES)),
    help="Give only this table. CSV holds one: events, unless you choose another.",
)
@serious_option
@click.option("--by", type=click.Choice(list(STRATA)), help="Split by age band, sex or year.")
@click.option(
    "--pool", type=click.Choice(POOLS), help="Pool products by ingredient, or vaccines by type."
)
@assertion_option(["present"])
@click.option(
    "--top",
    type=click.IntRange(0),
    help=f"Rows for each drug or ranked table; 0 for all.  [default: {_ROWS_TO_READ} in text, "
    "20 in a plot, all in CSV and xlsx]",
)
@jobs_option
@pipeline_options
def command(
    *,
    inputs: Sequence[str],
    output: str,
    to: str | None,
    table: str | None,
    serious: bool,
    by: str | None,
    pool: str | None,
    assertions: Sequence[str],
    top: int | None,
    jobs: int,
    pipeline: Pipeline,
    sources: Sequence[str],
    **reading: Any,
) -> None:
    """Count the events of each suspect drug or vaccine, with their onset and signals.

    INPUT is anything that `tag` reads, or its JSON Lines, which are not tagged again. The table
    `reports` gives the IDs behind each count. The gaps tables list what narratives mention and
    coded fields lack. PRR, ROR and IC show reporting, not risk.
    """
    refuse_overwriting([*inputs, *sources], output)
    format = summary_format(output, to, table)
    if top is None and format in TEXT_FORMATS:
        top = _ROWS_TO_READ
    store, account = read_cases(inputs, reading, assertions, pipeline, jobs)
    summary = SummaryTables(store, top=top or None, pool=pool, serious=serious, by=by)
    account.losses.update(write_summary(summary, output, format, table))
    if format == "csv" and output != "-":  # CSV has no place for a note
        click.echo(summary.note, err=True)
    account.close()
