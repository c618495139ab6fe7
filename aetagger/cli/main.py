"""The `aetagger` command: finds a subcommand, and turns failures into one line."""

import atexit
import gc
import importlib
import logging
import os
import signal
import sys
import warnings
from typing import Any

import click

from aetagger.cli.commands import COMMANDS
from aetagger.errors import AetaggerError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = cmd_name.replace("-", "_")
        command: click.Command = importlib.import_module(f"aetagger.cli.{module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # The reader has what it wanted. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit()
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error
        except AetaggerError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="aetagger")
def main() -> None:
    """Find medications, doses, adverse events, tests and times in safety narratives."""
    # A run that is killed cleans up like one that is interrupted.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Tagging makes many objects and no cycles, so frequent collections would find nothing.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # joblib would warn of the work that a closed pipe or an error leaves unread.
    warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning, "joblib")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("aetagger").setLevel(logging.INFO)
