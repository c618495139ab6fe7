"""`aetagger pretrain`."""

from collections.abc import Sequence
from typing import Any

import click

from aetagger.cli.file_options import RunReport, reading_options
from aetagger.distilling.pretraining import pretrain
from aetagger.files import format_by_suffix
from aetagger.formats.reading import read_corpus, read_reports
from aetagger.taggers.neural import DEFAULT_ENCODER

_SETTINGS = ("encoder", "steps", "batch_size", "window", "learning_rate", "seed")


@click.command("pretrain", context_settings={"show_default": True})
@reading_options
@click.option("-o", "--output", required=True, metavar="FOLDER", help="The encoder to write.")
@click.option("--encoder", default=DEFAULT_ENCODER, help="A folder or hub model to start from.")
@click.option(
    "--exclude",
    metavar="CORPUS",
    multiple=True,
    help="Evaluation data, which no report may overlap. Of a public corpus: validation and test.",
)
@click.option("--steps", type=int, help="[default: ten passes over the reports]")
@click.option("--batch-size", default=32, help="Sequences in each step.")
@click.option("--window", default=128, help="Word pieces in each sequence.")
@click.option("--learning-rate", type=float, help="[default: by the encoder's size]")
@click.option("--seed", default=0)
def command(*, inputs: Sequence[str], output: str, exclude: Sequence[str], **options: Any) -> None:
    """Adapt a transformer to raw reports, by masked-language-model training.

    Then train on the result, with --learner transformer --set encoder=FOLDER. A checkpoint is saved
    every five minutes; to resume a stopped run, repeat the command.
    """
    format_by_suffix(output, {"folder": []})
    settings = {name: options.pop(name) for name in _SETTINGS}
    excluded = [
        document
        for corpus in exclude
        for split in ("validation", "test")
        for document in read_corpus(corpus, default_split=split)
    ]
    account = RunReport(progress=True)
    reports = read_reports(inputs, on_error=account.reject, losses=account.losses, **options)
    before, after = pretrain(account.watch(reports), output, exclude=excluded, **settings)
    click.echo(f"Held-out loss went from {before:.3f} to {after:.3f}; wrote {output}", err=True)
    account.close()
