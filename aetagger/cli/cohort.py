"""`aetagger cohort`."""

from collections.abc import Sequence
from typing import Any

import click

from aetagger.annotation.cohort import select_cohort
from aetagger.cli.file_options import RunReport, reading_options, refuse_overwriting, to_option
from aetagger.cli.table_options import seed_option
from aetagger.formats.reading import read_reports
from aetagger.formats.writing import write_documents


@click.command("cohort")
@reading_options
@click.option("-o", "--output", default="-", metavar="PATH", help="A file, or a new folder.")
@to_option
@click.option(
    "--vaccine", "vaccines", multiple=True, help="A vaccine type or name, such as FLU3 or 'FLU*'."
)
@click.option(
    "--symptom", "symptoms", multiple=True, help="A coded symptom; * stands for any text."
)
@click.option(
    "--min-length", type=click.IntRange(0), default=1, help="The fewest characters of narrative."
)
@click.option("--keep-duplicates", is_flag=True, help="Do not remove near-duplicates.")
@click.option("--size", type=click.IntRange(1), help="How many reports to draw.  [default: all]")
@seed_option
def command(
    *,
    inputs: Sequence[str],
    output: str,
    to: str | None,
    vaccines: Sequence[str],
    symptoms: Sequence[str],
    min_length: int,
    keep_duplicates: bool,
    size: int | None,
    seed: int,
    **reading: Any,
) -> None:
    """Choose reports to annotate. Repeat --vaccine or --symptom to accept any of several."""
    refuse_overwriting(inputs, output)
    account = RunReport(progress=True)
    reports = read_reports(inputs, **reading, on_error=account.reject, losses=account.losses)
    cohort = select_cohort(
        account.watch(reports),
        vaccines=vaccines,
        symptoms=symptoms,
        min_length=min_length,
        keep_duplicates=keep_duplicates,
        size=size,
        seed=seed,
    )
    account.losses.update(write_documents(cohort.documents, output, format=to))
    click.echo(cohort.table(), err=True)
    account.close()
