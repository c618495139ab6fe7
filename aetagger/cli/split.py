"""`aetagger split`."""

from pathlib import Path

import click

from aetagger.annotation.corpus_statistics import corpus_statistics
from aetagger.cli.file_options import RunReport, map_option
from aetagger.cli.table_options import seed_option, show, style_option
from aetagger.errors import InputError
from aetagger.evaluation.folds import split_corpus
from aetagger.files import format_by_suffix
from aetagger.formats.corpora.label_map import LabelMap
from aetagger.formats.reading import read_corpus
from aetagger.formats.writing import write_documents


def _ratio(_: click.Context, __: click.Parameter, ratio: str) -> list[float]:
    return [click.FLOAT(share) for share in ratio.split(":")]


@click.command("split")
@click.argument("corpus")
@click.option("-o", "--output", required=True, metavar="FOLDER", help="A new or empty folder.")
@click.option(
    "--ratio", default="7:1:2", show_default=True, callback=_ratio, help="Train:validation:test."
)
@map_option
@seed_option
@style_option
def command(
    *, corpus: str, output: str, ratio: list[float], label_map: LabelMap, seed: int, style: str
) -> None:
    """Write train.jsonl, validation.jsonl and test.jsonl, keeping near-duplicates together."""
    format_by_suffix(output, {"folder": []})
    folder = Path(output)
    # A model may have been scored on the splits that are there.
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"cannot write to {output}: name a new or empty folder")
    account = RunReport(progress=False)
    documents = read_corpus(corpus, label_map=label_map, losses=account.losses)
    splits = split_corpus(documents, ratio=ratio, seed=seed)
    folder.mkdir(exist_ok=True)
    for name, split in splits.items():
        account.losses.update(write_documents(split, folder / f"{name}.jsonl"))
    show([corpus_statistics(splits)], style)
    account.close()
