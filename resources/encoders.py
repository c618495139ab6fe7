"""Adapts the encoders that the shipped models' teachers start from.

    python -m resources.encoders base FOLDER

Each takes minutes on a GPU, and far longer without one.
"""

import logging
from pathlib import Path

import click

from aetagger import pretrain
from resources.recipe import Build, sample_option
from resources.unlabelled import literature, narratives

ENCODERS = {
    "small": ("sentence-transformers/all-MiniLM-L12-v2", 13_000, 160, 4e-4),
    "base": ("FacebookAI/roberta-base", 1_800, 256, 2.5e-4),
}


@click.command(help=__doc__)
@click.argument("size", type=click.Choice(list(ENCODERS)))
@click.argument("folder", type=Path)
@click.option("--start", help="A local copy of the encoder to start from.")
@sample_option
def main(size: str, folder: Path, start: str | None, build: Build) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("aetagger").setLevel(logging.INFO)
    encoder, steps, batch_size, rate = ENCODERS[size]
    texts = build.take(narratives(), 20) + build.take(literature(), 20)
    before, after = pretrain(
        texts,
        folder,
        encoder=start or encoder,
        steps=build.size(steps, 1),
        batch_size=build.size(batch_size, 2),
        learning_rate=rate,
    )
    click.echo(f"Held-out loss: {before:.3f} before, {after:.3f} after")


if __name__ == "__main__":
    main()
