"""aetagger tag"""

import io
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from aetagger.cli.file_options import RunReport, reading_options, refuse_overwriting, to_option
from aetagger.cli.options import jobs_option, pipeline_options
from aetagger.document import Document
from aetagger.formats.reading import read_reports
from aetagger.formats.reports import jsonl
from aetagger.formats.views import terminal
from aetagger.formats.writing import new_file, output_format, write_documents
from aetagger.parallel import map_batches
from aetagger.pipeline import Pipeline, in_batches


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
    sources: Sequence[str],
    **reading: Any,
) -> None:
    """Find drugs, events and more in reports.

    INPUT is a text, a table, a file from VAERS, CDC WONDER, E2B, openFDA or MAUDE, a folder of
    those, or - for standard input. The output's suffix chooses its format: .jsonl, .csv, .xlsx,
    .parquet, .html and more. Without -o, a pipe gets JSON Lines and a terminal highlighted text.

    A malformed row is reported and skipped, and the exit status is then 3.
    """
    on_screen = output == "-" and sys.stdout.isatty()
    run_report = RunReport(progress=not on_screen)
    reports = read_reports(inputs, on_error=run_report.reject, losses=run_report.losses, **reading)
    refuse_overwriting([*inputs, *sources], output)
    reports = run_report.watch(reports)
    if on_screen and to is None:
        terminal.show(pipeline.stream(reports, jobs))
    elif output_format(output, format=to) == "jsonl":
        # Workers return finished lines: unpickling their entities would keep one core busy.
        with new_file(output) as file:
            for lines in map_batches(partial(_tagged_lines, pipeline), in_batches(reports), jobs):
                file.write(lines)
    else:
        run_report.losses.update(write_documents(pipeline.stream(reports, jobs), output, format=to))
    run_report.close()


def _tagged_lines(pipeline: Pipeline, documents: Sequence[Document]) -> bytes:
    lines = io.BytesIO()
    jsonl.write(pipeline.tag_batch(documents), lines, Counter())
    return lines.getvalue()
