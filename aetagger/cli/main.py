"""The `aetagger` command: finds a subcommand, and turns failures into one line."""

import atexit
import gc
import importlib
import logging
import os
import sys
import warnings
from contextlib import suppress
from typing import Any

import click

from aetagger.cli import interrupts
from aetagger.cli.commands import COMMANDS
from aetagger.errors import AetaggerError

# How libraries say that memory ran out, where they raise no MemoryError.
_OUT_OF_MEMORY = (
    "can't allocate memory",  # PyTorch
    "Cannot allocate memory",
    "can't start new thread",
    "failed to map segment",  # an import
    "excessive memory usage",  # joblib, for a worker that was killed
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        # Imports and tagging make many objects and few cycles, so collections would find little.
        gc.set_threshold(50_000)
        module = cmd_name.replace("-", "_")
        command: click.Command = importlib.import_module(f"aetagger.cli.{module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        if "" in ctx.args:
            # As a path it would mean the current folder, and as an option, none.
            raise click.UsageError("an argument is empty; is a shell variable not set?", ctx)
        message: str | None
        try:
            with interrupts.as_keyboard_interrupt():
                return super().invoke(ctx)
        except BrokenPipeError:
            # The reader has what it wanted. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit()
        except KeyboardInterrupt:
            with suppress(OSError):  # the terminal may be gone
                click.echo("Interrupted.", err=True)
            ctx.exit(130)
        except click.ClickException as error:
            if (message := _inert(error.format_message())) == error.format_message():
                raise
        except Exception as error:
            if (message := _one_line(error)) is None:
                raise
        # Raised here, so that the failed work's memory is free again.
        raise click.ClickException(message)


class _InertFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        clear_progress = "\r\x1b[K" if sys.stderr.isatty() and "tqdm" in sys.modules else ""
        return clear_progress + _inert(super().format(record))


def _one_line(error: Exception) -> str | None:
    """Return what to tell the user, or None for a fault of ours, which keeps its traceback."""
    is_ours = isinstance(error, AetaggerError)
    causes = (error, error.__cause__, error.__context__)
    says_so = not is_ours and any(sign in str(one) for one in causes for sign in _OUT_OF_MEMORY)
    if says_so or any(isinstance(one, MemoryError) for one in causes):
        return "out of memory; close other programs, or use fewer jobs or a smaller input"
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return _inert(f"{place}{error.strerror or error}")
    return _inert(str(error)) if is_ours else None


def _inert(message: str) -> str:
    """Messages hold names of files and labels, which must do nothing to a terminal."""
    if message.isprintable():
        return message
    from aetagger.formats.io.characters import inert

    return inert(message)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="aetagger")
def main() -> None:
    """Find medications, doses, adverse events, tests and times in safety narratives."""
    atexit.register(gc.freeze)
    # joblib would warn of the work that a closed pipe or an error leaves unread.
    warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning, "joblib")
    handler = logging.StreamHandler()
    handler.setFormatter(_InertFormatter())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("aetagger").setLevel(logging.INFO)
