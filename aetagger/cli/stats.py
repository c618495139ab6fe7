"""`aetagger stats`."""

from pathlib import Path

import click

from aetagger.annotation.corpus_statistics import corpus_statistics
from aetagger.cli.table_options import show, style_option
from aetagger.formats.datasets.catalogue import find_dataset
from aetagger.formats.reading import read_corpus, splits_of

_SENTENCE_CORPORA = ("vaers_gbs", "phee")


@click.command("stats")
@click.argument("corpus")
@click.option("--sentences", is_flag=True, help="The documents are sentences, not whole reports.")
@style_option
def command(*, corpus: str, sentences: bool, style: str) -> None:
    """Count the entities, reports, sentences and tokens of each split of a corpus."""
    splits = {split: read_corpus(corpus, split=split) for split in splits_of(corpus)}
    name, *_ = find_dataset(Path(corpus)) or [Path(corpus).name.replace("-", "_")]
    whole_reports = not sentences and name not in _SENTENCE_CORPORA
    parts = splits or {"count": read_corpus(corpus)}
    show([corpus_statistics(parts, whole_reports=whole_reports)], style)
