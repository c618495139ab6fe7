"""Runs one costly-to-send function over a stream of batches, through joblib."""

import gc
import pickle
import secrets
from collections.abc import Callable, Generator, Iterable
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np

from aetagger.errors import InputError
from aetagger.kernels import Bytes

Item = TypeVar("Item")
Result = TypeVar("Result")

# Results wait in memory until they are read, so work is handed out a round at a time.
_BATCHES_PER_ROUND_AND_JOB = 24
# Threads mostly wait for the GIL, but on a short input they are done before processes start.
_MOST_THREADS = 2
_FEWEST_BATCHES_FOR_PROCESSES = 12

# In a worker: the function that it last unpacked, by its ticket.
_unpacked: dict[str, Callable[[Any], Any]] = {}


def map_batches(
    function: Callable[[Item], Result], batches: Iterable[Item], jobs: int, *, slow: bool = False
) -> Generator[Result, None, None]:
    """Yield `function(batch)` in order. With one job, or one batch, no worker is started.

    `slow` says that even a few batches are worth starting processes for.
    """
    if jobs == 0:
        raise InputError("the number of jobs must be 1 or more, or -1 for one on each core")
    remaining = iter(batches)
    head = [] if jobs == 1 else list(islice(remaining, _FEWEST_BATCHES_FOR_PROCESSES))
    remaining, seen = chain(iter(head), remaining), len(head)
    del head  # so that these batches are freed once they are done
    if seen < 2:
        yield from map(function, remaining)
        return

    import cloudpickle
    import joblib

    workers = joblib.effective_n_jobs(jobs)
    is_short = seen < _FEWEST_BATCHES_FOR_PROCESSES and not slow
    prefer = "threads" if is_short and workers <= _MOST_THREADS else None
    if getattr(joblib.parallel.get_active_backend(prefer)[0], "uses_threads", False):
        task = joblib.delayed(function)
    else:
        # As an array, joblib shares it with local workers, and Dask scatters it, only once.
        packed = np.frombuffer(cloudpickle.dumps(function), np.uint8)
        task = partial(joblib.delayed(_apply), secrets.token_hex(), packed, gc.get_threshold())
    with joblib.Parallel(jobs, prefer=prefer, batch_size=1, return_as="generator") as parallel:
        for first in remaining:
            this_round = chain([first], islice(remaining, _BATCHES_PER_ROUND_AND_JOB * workers))
            yield from parallel(map(task, this_round))


def _apply(ticket: str, packed: Bytes, gc_threshold: tuple[int, ...], batch: Any) -> Any:
    function = _unpacked.get(ticket)
    if function is None:
        gc.set_threshold(*gc_threshold)  # the caller's, which the command raises for speed
        _unpacked.clear()
        function = _unpacked[ticket] = pickle.loads(packed.data)
    return function(batch)
