"""What the commands that read users' files share: their options, and a report on the run."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from stat import S_ISREG
from typing import Any, TypeVar, get_args

import click

from aetagger.document import DateOrder
from aetagger.errors import InputError
from aetagger.files import as_path
from aetagger.formats.corpora.label_map import LabelMap
from aetagger.formats.detection import READERS
from aetagger.formats.inputs import files_of
from aetagger.formats.io.characters import inert
from aetagger.formats.io.source import STDIN, SkippedCounts, shown
from aetagger.formats.writing import WRITERS

# Apart from 1 (nothing was written) and 2 (the command line was wrong).
EXIT_INCOMPLETE = 3

Command = Callable[..., Any]
_Item = TypeVar("_Item")

to_option = click.option(
    "--to",
    type=click.Choice(list(WRITERS)),
    help="The output's format, if its suffix is not enough.",
)


def _label_map(_: click.Context, __: click.Parameter, pairs: Sequence[str]) -> LabelMap:
    label_map: dict[str, str] = {}
    for pair in pairs:
        old, equals, new = map(str.strip, pair.partition("="))
        if not (old and equals) or "=" in new:
            raise click.BadParameter(f"expected one OLD=NEW, or OLD= to drop a label, not {pair!r}")
        if label_map.setdefault(old, new) != new:
            raise click.BadParameter(f"{old!r} is given two new names")
    return label_map


map_option = click.option(
    "--map",
    "label_map",
    metavar="OLD=NEW",
    multiple=True,
    callback=_label_map,
    help="Rename a label of the corpus; may be repeated. OLD= drops the label.",
)


def reading_options(command: Command) -> Command:
    """Add INPUT... and the options that `read_reports` takes, under its names for them."""
    options = [
        click.argument("inputs", metavar="INPUT...", nargs=-1, required=True),
        click.option("--format", type=click.Choice(list(READERS)), help="The inputs' format."),
        click.option("--text-column", metavar="NAME", help="The column that holds the narrative."),
        click.option("--id-column", metavar="NAME", help="The column that holds the report's ID."),
        click.option(
            "--keep-column",
            "keep_columns",
            metavar="NAME",
            multiple=True,
            help="A column to carry.",
        ),
        click.option(
            "--terms-column", metavar="NAME", multiple=True, help="A column of coded events."
        ),
        click.option(
            "--date-order",
            type=click.Choice(get_args(DateOrder)),
            help="How to read a table's dates such as 03/04/2021.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def refuse_overwriting(inputs: Sequence[str], output: str) -> None:
    """Raise InputError if the output is one of the files to be read, under any name."""
    written = _identity(output, sys.stdout)
    for file in (file for path in inputs for file in files_of(as_path(path)) if written):
        if _identity(str(file), sys.stdin) == written:
            raise InputError(f"the output is also an input ({shown(file)}); write to another file")


class RunReport:
    """Reports malformed rows as they come, and at the end all that was left out."""

    def __init__(self, *, progress: bool) -> None:
        self.losses: SkippedCounts = Counter()
        self._faults = 0
        self._progress = progress and sys.stderr.isatty()

    def reject(self, error: InputError) -> None:
        """The handler for `on_error`."""
        self._faults += 1
        clear_progress = "\r\x1b[K" if self._progress else ""
        click.echo(f"{clear_progress}Skipped {inert(str(error))}", err=True)

    def watch(
        self, items: Iterable[_Item], reports_in: Callable[[_Item], int] = lambda _: 1
    ) -> Iterator[_Item]:
        """Pass the reports on. Fail if every row was malformed, so that nothing is replaced."""
        empty = True
        with ExitStack() as stack:
            if self._progress:
                from tqdm import tqdm

                # With a size of its own, it also shows on terminals that declare none.
                bar = stack.enter_context(tqdm(unit=" reports", ncols=79, nrows=24))
            for item in items:
                empty = empty and not reports_in(item)
                yield item
                if self._progress:
                    bar.update(reports_in(item))
        if empty and self._faults:
            raise InputError("no report could be read")
        if empty:
            click.echo("The input holds no reports.", err=True)

    def close(self) -> None:
        """Print the counts, and exit with EXIT_INCOMPLETE if any row was skipped."""
        for what, count in (+self.losses).items():
            click.echo(f"Not kept: {inert(what)}: {count:,}", err=True)
        if self._faults:
            click.echo(
                f"Malformed records skipped: {self._faults:,}. The rest were written.", err=True
            )
            sys.exit(EXIT_INCOMPLETE)


def _identity(path: str, standard: Any) -> tuple[int, int] | None:
    """Identify a regular file, which for `-` is whatever the shell redirected."""
    with suppress(OSError, ValueError):
        status = os.fstat(standard.fileno()) if Path(path) == STDIN else as_path(path).stat()
        if S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None
