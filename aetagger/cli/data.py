"""aetagger data"""

import sys
from collections.abc import Sequence

import click

from aetagger.formats.datasets.catalogue import DATASETS
from aetagger.formats.datasets.fetching import fetch_dataset


@click.group("data")
def command() -> None:
    """Download the public corpora."""


@command.command()
@click.argument("names", nargs=-1, required=True, type=click.Choice(list(DATASETS)))
@click.option("--mirror", metavar="URL", help="A folder that serves the same files.")
def fetch(names: Sequence[str], mirror: str | None) -> None:
    """Download corpora, check their SHA-256, and print their folders.

    They go under AETAGGER_DATA if that is set, and otherwise in your cache folder.
    """
    for name in names:
        click.echo(fetch_dataset(name, mirror=mirror, progress=sys.stderr.isatty()))
