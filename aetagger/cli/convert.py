"""aetagger convert"""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import click

from aetagger.cli.file_options import (
    RunReport,
    map_option,
    reading_options,
    refuse_overwriting,
    to_option,
)
from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.corpora.label_map import LabelMap, map_labels
from aetagger.formats.datasets.catalogue import SPLITS
from aetagger.formats.reading import read_corpus, read_reports, splits_of
from aetagger.formats.writing import write_documents


@click.command("convert")
@reading_options
@click.option("-o", "--output", default="-", metavar="PATH", help="A file, or a new folder.")
@to_option
@click.option("--split", type=click.Choice(SPLITS), help="The part to take, if there are splits.")
@map_option
def command(
    *,
    inputs: Sequence[str],
    output: str,
    to: str | None,
    split: str | None,
    label_map: LabelMap,
    **reading: Any,
) -> None:
    """Move a labelled corpus between formats, and count what the new one cannot hold.

    INPUT is anything that `tag` reads, or the name of a public corpus.
    """
    run_report = RunReport(progress=output != "-")
    handling: dict[str, Any] = {"on_error": run_report.reject, "losses": run_report.losses}
    documents: Iterable[Document]
    if split:
        corpora = (
            read_corpus(path, split=split, format=reading["format"], **handling) for path in inputs
        )
        documents = chain.from_iterable(corpora)
    elif splits := next(filter(None, map(splits_of, inputs)), None):
        raise InputError(f"the corpus has splits; choose with --split {'|'.join(splits)}")
    else:
        documents = read_reports(inputs, **reading, **handling)
    if label_map:
        documents = map_labels(documents, label_map, run_report.losses)
    refuse_overwriting(inputs, output)
    run_report.losses.update(write_documents(run_report.watch(documents), output, format=to))
    run_report.close()
