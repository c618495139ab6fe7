"""Times calls and commands, each in a process that has seen no text before."""

import gc
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

import click
import numpy as np
from numpy.typing import NDArray

from aetagger.document import Document
from benchmarks.baseline import TOKEN
from benchmarks.speed import meter

Reports = Sequence[Document]
Run = Callable[[Reports], object]
Loader = Callable[[], Run]

# One thread, and bytecode kept after a first run, as a user has it.
CHILD_ENVIRONMENT = {
    **{
        f"{name}_NUM_THREADS": "1"
        for name in (
            "OMP",
            "OPENBLAS",
            "MKL",
            "BLIS",
        )
    },
    "PYTHONDONTWRITEBYTECODE": "",
}
# Invented, to reach every step of the pipeline.
WARM_UP = Document(
    "On 03/04/2021 she took lisinopril 20 mg by mouth daily for hypertension. Two days later she "
    "had a rash and possible angioedema (AE), but no fever. History of asthma. Had a headahce.",
    meta={"start_date": "2021-03-04"},
)


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def time_calls(loaders: Sequence[Loader], inputs: Sequence[Reports], repeats: int) -> NDArray[Any]:
    """Return median CPU seconds, of shape (inputs, systems). Loading and warm-up are not timed.

    Each repeat is a new process, in which the systems take turns on each input.
    """
    runs = []
    for _ in range(repeats):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            runs.append(pool.submit(_take_turns, loaders, inputs).result())
    return np.asarray(np.median(runs, axis=0))


def time_python(*arguments: object, repeats: int = 1) -> Cost:
    """Return the median cost of running Python, start-up included."""
    line = [sys.executable, "-I", meter.__file__, sys.executable, *map(str, arguments)]
    runs = []
    for _ in range(repeats):
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        if done.returncode:
            raise click.ClickException(f"{' '.join(line[3:])} failed:\n{done.stderr}")
        runs.append(list(map(float, done.stdout.split())))
    return Cost(*np.median(runs, axis=0).tolist())


def time_command(*arguments: object, repeats: int = 1) -> Cost:
    return time_python("-m", "aetagger", *arguments, repeats=repeats)


def count_tokens(reports: Iterable[Document]) -> int:
    """Count by the baseline's rule, so that every system's speed has one unit."""
    return sum(len(TOKEN.findall(report.text)) for report in reports)


def rate(count: int, seconds: float) -> int:
    """Return the count a second, to three figures."""
    return round(float(f"{count / seconds:.3g}"))


def times(ratio: float) -> str:
    return f"{ratio:.0f}x" if ratio >= 20 else f"{ratio:.2f}x"


def _take_turns(loaders: Sequence[Loader], inputs: Sequence[Reports]) -> list[list[float]]:
    systems = [load() for load in loaders]
    for system in systems:
        system([WARM_UP])
        system([WARM_UP] * 3)
    # No system should pay for collections that walk the libraries and inputs of the others.
    gc.collect()
    gc.freeze()
    return [[_seconds(system, reports) for system in systems] for reports in inputs]


def _seconds(system: Run, reports: Reports) -> float:
    start = time.process_time()
    results = system(reports)
    seconds = time.process_time() - start
    del results  # only now, as a caller would keep them
    return seconds
