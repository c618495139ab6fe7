"""Options of the commands that print tables."""

from collections.abc import Iterable

import click

from aetagger.formats.views.result_tables import FORMATS, Table, render_tables

style_option = click.option(
    "--style",
    type=click.Choice(list(FORMATS)),
    default="terminal",
    show_default=True,
    help="How to print the tables.",
)
seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, show_default=True, help="Fixes what is drawn."
)


def show(tables: Iterable[Table], style: str) -> None:
    """Print tables on standard output."""
    click.echo(render_tables(tables, style))
