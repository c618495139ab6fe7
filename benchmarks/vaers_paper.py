"""Rebuilds Tables 2, 3, 4 and 6 of Du et al. 2021 beside the published figures.

    python -m benchmarks.vaers_paper run crf bilstm bert-base-cased roberta-base adapted=FOLDER
    python -m benchmarks.vaers_paper speed crf bilstm bert-base-cased roberta-base adapted=FOLDER
    python -m benchmarks.vaers_paper report

NAME=FOLDER adds an encoder, or gives a hub encoder's local copy. Each run leaves one small file in
the cache and is not repeated, so runs can be shared among processes and machines.
"""

import os
import time
from collections.abc import Sequence
from pathlib import Path

import click

from aetagger.cli.train import parse_settings
from aetagger.formats.datasets.catalogue import load_dataset
from aetagger.formats.views.result_tables import render_tables
from aetagger.taggers.base import Tagger
from aetagger.taggers.linear import CRFTagger
from aetagger.taggers.neural import DEFAULT_ENCODER, BiLSTMTagger, TransformerTagger
from aetagger.taggers.validation import score_model
from aetagger.text.batch import Batch
from benchmarks.vaers_runs import Recording
from benchmarks.vaers_tables import tables

HUB_ENCODERS = {"bert-base-cased": "google-bert/bert-base-cased", "roberta-base": DEFAULT_ENCODER}
_TIMING_SECONDS = 3

systems_argument = click.argument("systems", metavar="SYSTEM...", nargs=-1, required=True)
cache_option = click.option(
    "--cache", type=click.Path(file_okay=False, path_type=Path), default="build/vaers_paper"
)


def system_of(written: str) -> tuple[str, Tagger]:
    """Return a system's name, and its tagger with default settings."""
    name, _, folder = written.partition("=")
    if encoder := folder or HUB_ENCODERS.get(name):
        return name, TransformerTagger(encoder=encoder, steps=())
    if name in (plain := {"crf": CRFTagger, "bilstm": BiLSTMTagger}):
        return name, plain[name](steps=())
    raise click.BadParameter(f"choose from {', '.join([*plain, *HUB_ENCODERS])} and NAME=FOLDER")


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@systems_argument
@click.option("--seeds", default="0,1,2", show_default=True)
@click.option("--set", "settings", metavar="NAME=VALUE", multiple=True, help="As for train.")
@cache_option
def run(systems: Sequence[str], seeds: str, settings: Sequence[str], cache: Path) -> None:
    """Train on the training split alone, and record the answers on the other two."""
    train, validation, test = (
        load_dataset("vaers_gbs", s) for s in ("train", "validation", "test")
    )
    for name, tagger in map(system_of, systems):
        (cache / name).mkdir(parents=True, exist_ok=True)
        tagger.set_params(**parse_settings(settings))
        for seed in map(int, seeds.split(",")):
            if (path := cache / name / f"{seed}.npz").exists():
                continue
            start = time.monotonic()
            recording = Recording.of(
                tagger.set_params(seed=seed).fit(train).model_, [validation, test]
            )
            recording.save(path)
            f1 = score_model(recording, validation, drop_lone_times=True).f1
            click.echo(
                f"{path}: validation F1 {f1:.3f}, {time.monotonic() - start:.0f} s", err=True
            )


@main.command()
@systems_argument
@cache_option
def speed(systems: Sequence[str], cache: Path) -> None:
    """Record tokens a second on one CPU core, from the validation split's text to entities."""
    os.environ |= {"CUDA_VISIBLE_DEVICES": "", "TOKENIZERS_PARALLELISM": "false"}
    import torch

    torch.set_num_threads(1)
    train = load_dataset("vaers_gbs", "train")
    texts = [document.text for document in load_dataset("vaers_gbs", "validation")]
    for name, tagger in map(system_of, systems):
        if isinstance(tagger, TransformerTagger):
            # An encoder's speed does not depend on what it has learned.
            tagger.set_params(epochs=1).fit(train[:16])
        else:
            tagger.fit(train)
        tagger.predict(texts[:10])
        start, passes = time.process_time(), 0
        while (seconds := time.process_time() - start) < _TIMING_SECONDS:
            tagger.predict(texts)
            passes += 1
        (cache / name).mkdir(parents=True, exist_ok=True)
        (cache / name / "speed.txt").write_text(f"{passes * len(Batch(texts)) / seconds:.0f}\n")


@main.command()
@click.option("--split", type=click.Choice(["validation", "test"]), default="test")
@cache_option
def report(split: str, cache: Path) -> None:
    """Build the ensembles from the cached runs, and print the tables."""
    click.echo(render_tables(tables(cache, split), "markdown"))


if __name__ == "__main__":
    main()
