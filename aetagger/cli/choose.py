"""`aetagger choose`."""

from collections.abc import Sequence
from typing import Any

import click

from aetagger.annotation.selection import choose_reports
from aetagger.cli.file_options import (
    RunReport,
    map_option,
    reading_options,
    refuse_overwriting,
    to_option,
)
from aetagger.cli.options import backend_option, model_option, plugin_option
from aetagger.formats.reading import read_corpus, read_reports
from aetagger.formats.writing import output_format, write_documents
from aetagger.linear.groups import FeatureGroup
from aetagger.taggers.base import Tagger


@click.command("choose")
@reading_options
@click.option("-o", "--output", default="-", metavar="PATH", help="A file, or a new folder.")
@to_option
@model_option
@click.option(
    "--labelled", metavar="CORPUS", multiple=True, help="The reports that are labelled so far."
)
@map_option
@click.option("--size", type=click.IntRange(1), default=30, show_default=True, help="How many.")
@backend_option
@plugin_option
def command(
    *,
    inputs: Sequence[str],
    output: str,
    to: str | None,
    model: str,
    labelled: Sequence[str],
    label_map: dict[str, str],
    size: int,
    backend: str | None,
    groups: Sequence[FeatureGroup],
    **reading: Any,
) -> None:
    """Choose the reports to label next: varied ones that the model is unsure of."""
    refuse_overwriting([*inputs, *labelled, model], output)
    output_format(output, format=to)
    report = RunReport(progress=True)
    reports = read_reports(inputs, **reading, on_error=report.reject, losses=report.losses)
    chosen = choose_reports(
        report.watch(reports),
        Tagger.load(model, groups=groups, backend=backend),
        size=size,
        labelled=[one for path in labelled for one in read_corpus(path, label_map=label_map)],
    )
    report.losses.update(write_documents(chosen, output, format=to))
    click.echo(f"Chose {len(chosen):,} reports, the most useful first.", err=True)
    report.close()
