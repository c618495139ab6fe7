"""aetagger tag"""

import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from aetagger.cli.file_options import RunReport, reading_options, refuse_overwriting, to_option
from aetagger.cli.options import jobs_option, pipeline_options
from aetagger.document import Document
from aetagger.files import as_path
from aetagger.formats.inputs import read_paths
from aetagger.formats.io.source import Options
from aetagger.formats.reports import jsonl
from aetagger.formats.shares import encoded_shares, share_out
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
    terms_column: Sequence[str],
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
    paths = list(map(as_path, inputs))
    options = Options(
        on_error=run_report.reject, losses=run_report.losses, terms_columns=terms_column, **reading
    )
    reports = run_report.watch(read_paths(paths, options))
    refuse_overwriting([*inputs, *sources], output)
    if on_screen and to is None:
        terminal.show(pipeline.stream(reports, jobs), pipeline.terminology)
    elif output_format(output, format=to) != "jsonl":
        run_report.losses.update(write_documents(pipeline.stream(reports, jobs), output, format=to))
    else:
        # Workers return finished lines: unpickling their entities would keep one core busy.
        encode = partial(_tagged_lines, pipeline)
        with new_file(output) as file:
            if jobs != 1 and (shares := share_out(paths, options)):
                with encoded_shares(encode, shares, options, jobs) as encoded:
                    for share in run_report.watch(encoded, lambda share: share.reports):
                        share.move_to(file)
            else:
                for lines in map_batches(encode, in_batches(reports), jobs):
                    file.write(lines)
    run_report.close()


def _tagged_lines(pipeline: Pipeline, documents: Sequence[Document]) -> bytes:
    return jsonl.encode_lines(pipeline.tag_batch(documents))
