"""`aetagger stats`."""

from functools import partial
from pathlib import Path

import click

from aetagger.annotation.corpus_statistics import corpus_statistics
from aetagger.cli.file_options import map_option
from aetagger.cli.table_options import show, style_option
from aetagger.formats.corpora.label_map import LabelMap
from aetagger.formats.datasets.catalogue import find_dataset
from aetagger.formats.reading import read_corpus, splits_of

_SENTENCE_CORPORA = ("vaers_gbs", "phee")


@click.command("stats")
@click.argument("corpus")
@click.option("--sentences", is_flag=True, help="The documents are sentences, not whole reports.")
@map_option
@style_option
def command(*, corpus: str, sentences: bool, label_map: LabelMap, style: str) -> None:
    """Count the entities, reports, sentences and tokens of each split of a corpus."""
    read = partial(read_corpus, corpus, label_map=label_map)
    splits = {split: read(split=split) for split in splits_of(corpus)}
    name, *_ = find_dataset(Path(corpus)) or [Path(corpus).name.replace("-", "_")]
    whole_reports = not sentences and name not in _SENTENCE_CORPORA
    parts = splits or {"count": read()}
    show([corpus_statistics(parts, whole_reports=whole_reports)], style)
