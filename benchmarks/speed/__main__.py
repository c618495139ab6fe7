"""Times aetagger beside other taggers.

With no SECTION, all but `scale` run. Times are one thread's CPU time unless a table says
otherwise. The shipped word lists were drawn from these VAERS years, so new reports will hold
more unknown words, which cost more.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from aetagger.errors import MissingDependencyError
from aetagger.resources.loader import DEFAULT_MODEL
from benchmarks.speed import commands, library
from benchmarks.speed.measuring import CHILD_ENVIRONMENT
from benchmarks.speed.setting import Setting

SECTIONS = {
    section.__name__: section
    for section in (
        library.predict,
        library.steps,
        library.others,
        library.interfaces,
        library.single,
        library.length,
        commands.archive,
        commands.formats,
        commands.startup,
        commands.jobs,
        commands.memory,
        commands.training,
        commands.tools,
        commands.scale,
    )
}


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option("-m", "--model", default=DEFAULT_MODEL, show_default=True)
@click.option("--tuning", is_flag=True, help="Use other reports than the published figures do.")
@click.option("--repeats", type=click.IntRange(1), default=3, help="Runs to take the median of.")
@click.option("--encoder", help="A transformer's folder or name, to time its training too.")
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    default="build/rivals",
    help="Where the trained baseline is kept.",
)
def main(sections: Sequence[str], **options: Any) -> None:
    os.environ |= CHILD_ENVIRONMENT  # all timing is done in child processes
    for name in sections or [name for name in SECTIONS if name != "scale"]:
        try:
            click.echo(SECTIONS[name](Setting(**options)).render("markdown") + "\n")
        except MissingDependencyError as error:
            click.echo(f"Skipped {name}: {error}\n")


if __name__ == "__main__":
    main()
