"""What `summarize` and `listing` share: from the inputs, tagged or not, to their cases."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from aetagger.cases.coding.coder import Coder
from aetagger.cli.file_options import Command, RunReport
from aetagger.formats.reading import read_reports
from aetagger.formats.views.case.reduction import ASSERTIONS
from aetagger.pipeline import Pipeline
from aetagger.summary.case_store import CaseStore

serious_option = click.option(
    "--serious", is_flag=True, help="Keep only reports that are serious by field or narrative."
)


def assertion_option(default: Sequence[str]) -> Callable[[Command], Command]:
    return click.option(
        "--assertion",
        "assertions",
        type=click.Choice([*ASSERTIONS, "all"]),
        multiple=True,
        default=default,
        show_default=True,
        callback=lambda _, __, chosen: ASSERTIONS if "all" in chosen else chosen,
        help="The mentions that count; may be repeated.",
    )


def read_cases(
    inputs: Sequence[str],
    reading: dict[str, Any],
    assertions: Sequence[str],
    pipeline: Pipeline,
    jobs: int,
) -> tuple[CaseStore, RunReport]:
    """Return the cases, and the account of what was left out, which the caller closes."""
    account = RunReport(progress=True)
    reports = read_reports(inputs, on_error=account.reject, losses=account.losses, **reading)
    coder = pipeline.terminology or Coder.load()
    return CaseStore(account.watch(reports), assertions, coder, pipeline, jobs), account
