"""`aetagger explain`."""

from collections.abc import Sequence

import click
from tabulate import tabulate

from aetagger.cli.options import backend_option, model_option, plugin_option
from aetagger.linear.groups import FeatureGroup
from aetagger.models.linear.explanations import (
    Contribution,
    as_linear,
    explain_entity,
    opening_tag,
    top_features,
)
from aetagger.pipeline import Pipeline


@click.command("explain")
@click.argument("text", required=False)
@model_option
@click.option("--label", "labels", multiple=True, help="Only this label.")
@click.option("--top", type=click.IntRange(1), default=8, show_default=True, help="Rows to show.")
@backend_option
@plugin_option
def command(
    text: str | None,
    model: str,
    labels: Sequence[str],
    top: int,
    backend: str | None,
    groups: Sequence[FeatureGroup],
) -> None:
    """Show the features behind each entity of TEXT or, without it, behind each label."""
    pipeline = Pipeline.load(model, groups=groups, backend=backend, steps=())
    linear = as_linear(pipeline.saved.model)
    for label in labels:
        opening_tag(linear, label)  # so that a misspelt label is not taken for an absent one
    if text is None:
        for label in labels or linear.labels:
            _show(label, top_features(linear, label, top))
        return
    for entity in pipeline.run([text])[0].entities:
        if not labels or entity.label in labels:
            title = f"{entity.text!r}: {entity.label}, score {entity.score}"
            _show(title, explain_entity(linear, text, entity)[:top])


def _show(title: str, rows: Sequence[Contribution]) -> None:
    click.echo(f"{title}\n{tabulate(rows, Contribution._fields, floatfmt='+.2f')}\n")
