"""`aetagger listing`: from reports to a table with one row for each."""

from collections.abc import Sequence
from typing import Any

import click

from aetagger.cli.case_options import assertion_option, read_cases, serious_option
from aetagger.cli.file_options import reading_options, refuse_overwriting
from aetagger.cli.options import jobs_option, pipeline_options
from aetagger.formats.views.case.listing_rows import LISTED_ASSERTIONS
from aetagger.pipeline import Pipeline
from aetagger.summary.listing import LISTING_SUFFIXES, listing_format, write_listing


@click.command()
@reading_options
@click.option(
    "-o", "--output", default="-", metavar="PATH", help="A .csv, .tsv, .xlsx or .parquet file."
)
@click.option(
    "--to",
    type=click.Choice(list(LISTING_SUFFIXES)),
    help="The output's format, if it has no suffix.  [default: csv]",
)
@serious_option
@assertion_option(LISTED_ASSERTIONS)
@jobs_option
@pipeline_options
def command(
    *,
    inputs: Sequence[str],
    output: str,
    to: str | None,
    serious: bool,
    assertions: Sequence[str],
    jobs: int,
    pipeline: Pipeline,
    sources: Sequence[str],
    **reading: Any,
) -> None:
    """Write a line listing: one row for each report.

    A row gives the patient, the drugs with their doses, the events with their codes and onset,
    seriousness and outcome, and where the report's own fields and its narrative disagree.

    INPUT is anything that `tag` reads, or its JSON Lines, which are not tagged again.
    """
    refuse_overwriting([*inputs, *sources], output)
    format = listing_format(output, to)
    store, account = read_cases(inputs, reading, assertions, pipeline, jobs)
    account.losses.update(write_listing(store, output, format, serious=serious))
    account.close()
