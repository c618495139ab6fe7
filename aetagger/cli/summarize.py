"""`aetagger summarize`: from reports to counts of events by drug."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click

from aetagger.cli.file_options import RunReport, reading_options, refuse_overwriting
from aetagger.cli.options import jobs_option, pipeline_options
from aetagger.document import Document
from aetagger.files import check_writable, replacing
from aetagger.formats.inputs import without_companions
from aetagger.formats.reading import read_reports
from aetagger.formats.views.result_tables import render_tables
from aetagger.pipeline import Pipeline
from aetagger.summary.counts import ASSERTIONS, summarize

_TABLES = ("events", "gaps", "gaps-by-report")
_SUFFIXES = {".csv": "csv", ".md": "markdown"}
_DEFAULT_TOP = 10
# An input is taken as tagged if any of its first reports has an entity.
_REPORTS_PEEKED = 1000


@click.command()
@reading_options
@click.option("-o", "--output", default="-", help="A .csv, .md or text file to write.")
@click.option(
    "--to", type=click.Choice(["terminal", "markdown", "csv"]), help="The output's format."
)
@click.option(
    "--table",
    type=click.Choice(_TABLES),
    help="Give only this table. CSV holds one: events, unless you choose another.",
)
@click.option(
    "--assertion",
    "assertions",
    type=click.Choice([*ASSERTIONS, "all"]),
    multiple=True,
    default=["present"],
    show_default=True,
    help="The mentions that count; may be repeated.",
)
@click.option(
    "--top",
    type=click.IntRange(0),
    help=f"Rows for each drug or kind of gap; 0 for all.  [default: {_DEFAULT_TOP}; all in CSV]",
)
@jobs_option
@pipeline_options
def command(
    *,
    inputs: Sequence[str],
    output: str,
    to: str | None,
    table: str | None,
    assertions: Sequence[str],
    top: int | None,
    jobs: int,
    pipeline: Pipeline,
    sources: Sequence[str],
    **reading: Any,
) -> None:
    """Count the events of each drug or vaccine, by report, with their onset.

    INPUT is anything that `tag` reads, or its JSON Lines, which are not tagged again. For VAERS
    and E2B reports, the gaps tables list what narratives mention and coded fields lack.
    """
    refuse_overwriting([*inputs, *sources], output)
    if output != "-":
        check_writable(output)
    to = to or _SUFFIXES.get(Path(output).suffix.lower(), "terminal")
    if to == "csv":
        table = table or "events"
    elif top is None:
        top = _DEFAULT_TOP

    account = RunReport(progress=True)
    # Each input is read apart, as some may be tagged already and others not.
    streams = [
        read_reports(path, on_error=account.reject, losses=account.losses, **reading)
        for path in without_companions([Path(path).expanduser() for path in inputs])
    ]
    summary = summarize(
        account.watch(chain.from_iterable(_tagged(stream, pipeline, jobs) for stream in streams)),
        assertions=ASSERTIONS if "all" in assertions else assertions,
        top=top or None,
        terminology=pipeline.terminology,
    )
    text = render_tables([summary[_TABLES.index(table)]] if table else summary.tables, to)
    if output == "-":
        click.echo(text)
    else:
        with replacing(output) as draft:
            draft.write_text(f"{text}\n", encoding="utf-8")
    account.close()


def _tagged(reports: Iterator[Document], pipeline: Pipeline, jobs: int) -> Iterable[Document]:
    peeked = list(islice(reports, _REPORTS_PEEKED))
    if not any(document.entities for document in peeked):
        yield from pipeline.stream(chain(peeked, reports), jobs)
        return
    for document in chain(peeked, reports):
        if pipeline.terminology:
            pipeline.terminology.code_documents([document])
        yield document
