"""aetagger tag"""

import sys
from collections.abc import Sequence
from typing import Any

import click

from aetagger.cli.file_options import Account, reading_options, refuse_overwriting, to_option
from aetagger.cli.options import jobs_option, pipeline_options
from aetagger.formats import terminal
from aetagger.formats.reading import read_reports
from aetagger.formats.writing import write_documents
from aetagger.pipeline import Pipeline


@click.command("tag")
@reading_options
@click.option("-o", "--output", default="-", metavar="PATH", help="A file, or a folder for brat.")
@to_option
@jobs_option
@pipeline_options
def command(
    *,
    inputs: Sequence[str],
    output: str,
    to: str | None,
    jobs: int,
    pipeline: Pipeline,
    model: str,
    **reading: Any,
) -> None:
    """Find drugs, events and more in reports.

    INPUT is a text, a table, a VAERS zip, an E2B or openFDA file, a folder of those, or - for
    standard input. The output's suffix chooses its format: .jsonl, .csv, .xlsx, .parquet, .html
    and more. Without -o, a pipe gets JSON Lines and a terminal gets highlighted text.

    A malformed row is reported and skipped, and the exit status is then 3.
    """
    on_screen = output == "-" and sys.stdout.isatty()
    account = Account(progress=not on_screen)
    reports = read_reports(inputs, on_error=account.reject, losses=account.losses, **reading)
    refuse_overwriting([*inputs, model], output)
    tagged = account.watch(pipeline.stream(reports, jobs))
    if on_screen and to is None:
        terminal.show(tagged)
    else:
        account.losses.update(write_documents(tagged, output, format=to))
    account.close()
