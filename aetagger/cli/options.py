"""Options that several commands share."""

import functools
import importlib
import runpy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from aetagger.cases.steps import STEPS
from aetagger.cli.file_options import Command
from aetagger.errors import InputError
from aetagger.formats.pipeline_files import PIPELINE_FILES, open_pipeline_files
from aetagger.linear.groups import FeatureGroup
from aetagger.pipeline import Pipeline
from aetagger.resources.loader import DEFAULT_MODEL, SHIPPED_MODELS


def _plugin_groups(
    _: click.Context, __: click.Parameter, names: Sequence[str]
) -> list[FeatureGroup]:
    groups = []
    for name in names:
        file = Path(name if name.endswith(".py") else f"{name}.py")
        try:
            members = (
                runpy.run_path(str(file)) if file.is_file() else vars(importlib.import_module(name))
            )
        except (ImportError, TypeError) as error:
            raise InputError(f"cannot import the plugin {name}: {error}") from error
        found = [member for member in members.values() if isinstance(member, FeatureGroup)]
        if not found:
            raise InputError(f"the plugin {name} defines no FeatureGroup")
        groups += found
    return groups


plugin_option = click.option(
    "--plugin",
    "groups",
    metavar="MODULE",
    multiple=True,
    callback=_plugin_groups,
    help="A module or .py file that defines custom feature groups.",
)
backend_option = click.option(
    "--backend", help="Where concepts and syntax come from: umls:INDEX or scispacy:PIPELINE."
)
cues_option = click.option(
    "--cues", metavar="FILE", help="Cues to use in place of the shipped ones."
)
lexicon_option = click.option(
    "--lexicon",
    metavar="FILE",
    help="A table of phrases to tag always, with the columns term and label. The label O is never.",
)
coder_option = click.option(
    "--coder", metavar="FILE", help="A coder from train-coder, which gives each report its terms."
)
jobs_option = click.option(
    "-j", "--jobs", default=1, show_default=True, help="Workers to use; -1 for one on each core."
)
model_option = click.option(
    "-m",
    "--model",
    default=DEFAULT_MODEL,
    show_default=True,
    help=f"{', '.join(SHIPPED_MODELS)}, or a model file.",
)
min_score_option = click.option(
    "--min-score",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="Leave out lower-scoring entities.",
)


def pipeline_options(command: Command) -> Command:
    """Add the options that shape tagging. The command receives `pipeline` and its `sources`."""

    @model_option
    @min_score_option
    @click.option("--skip", type=click.Choice(STEPS), multiple=True, help="A step to leave out.")
    @click.option(
        "--terminology", metavar="PATH", help="MedDRA, RRF files or a table to code with."
    )
    @cues_option
    @lexicon_option
    @coder_option
    @backend_option
    @plugin_option
    @functools.wraps(command)
    def with_pipeline(
        *,
        model: str,
        min_score: float,
        skip: Sequence[str],
        backend: str | None,
        groups: Sequence[FeatureGroup],
        **others: Any,
    ) -> Any:
        files = {name: others.pop(name) for name in PIPELINE_FILES}
        pipeline = Pipeline.load(
            model,
            groups=groups,
            backend=backend,
            min_score=min_score,
            steps=[step for step in STEPS if step not in skip],
            **open_pipeline_files(**files),
        )
        sources = [path for path in (model, *files.values()) if path]
        return command(pipeline=pipeline, sources=sources, **others)

    return with_pipeline
