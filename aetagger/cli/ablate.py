"""`aetagger ablate`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from aetagger.cli.file_options import map_option, refuse_overwriting
from aetagger.cli.options import backend_option, cues_option, jobs_option, plugin_option
from aetagger.cli.table_options import seed_option, style_option
from aetagger.cli.train import parse_settings
from aetagger.experiments.ablation import ablate
from aetagger.experiments.results import output_format
from aetagger.formats.corpora.label_map import LabelMap
from aetagger.formats.datasets.catalogue import SPLITS
from aetagger.formats.reading import read_corpus


@click.command("ablate", context_settings={"default_map": {"jobs": -1}})
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option("--folds", type=click.IntRange(2), default=10, show_default=True)
@click.option("--experiment", metavar="FILE", help="A TOML file.  [default: the FAERS paper's]")
@click.option(
    "--split",
    "splits",
    type=click.Choice(SPLITS),
    multiple=True,
    help="A part to use, if there are splits; repeat it to pool them.  [default: train]",
)
@click.option(
    "-o",
    "--output",
    "outputs",
    metavar="FILE",
    multiple=True,
    help="Also write tables (.md, .csv, .tex, .txt) or a plot (.png, .svg, .pdf).",
)
@click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    help="A parameter for every tagger that has it, such as c2=1.",
)
@click.option("--cache", metavar="FOLDER", help="Keep finished folds here, so a run can resume.")
@map_option
@style_option
@seed_option
@jobs_option
@backend_option
@cues_option
@plugin_option
def command(
    *,
    corpora: Sequence[str],
    splits: Sequence[str],
    outputs: Sequence[str],
    settings: Sequence[str],
    label_map: LabelMap,
    style: str,
    jobs: int,
    backend: str | None,
    cues: str | None,
    **options: Any,
) -> None:
    """Cross-validate the FAERS paper's taggers and feature groups on each CORPUS."""
    for output in outputs:
        output_format(output)
        refuse_overwriting([path for path in corpora if Path(path).exists()], output)
    short = {path: Path(path).stem or path for path in corpora}
    distinct = len(set(short.values())) == len(short)
    documents = {
        name if distinct else path: [
            document
            for split in dict.fromkeys(splits) or [None]
            for document in read_corpus(path, split=split, label_map=label_map)
        ]
        for path, name in short.items()
    }
    sources = {name: value for name, value in (("backend", backend), ("cues", cues)) if value}
    ablation = ablate(
        documents,
        settings=sources | parse_settings(settings),
        n_jobs=jobs,
        progress=sys.stderr.isatty(),
        **options,
    )
    for output in outputs:
        ablation.save(output)
    click.echo(ablation.render(style))
    click.echo(ablation.timing(), err=True)
