"""Runs one costly-to-send function over a stream of batches, through joblib."""

import pickle
import secrets
from collections.abc import Callable, Iterable, Iterator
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
# Two threads measure as fast as two processes and have no start-up. More would wait for the GIL.
_MOST_THREADS = 2

# In a worker: the function that it last unpacked, by its ticket.
_unpacked: dict[str, Callable[[Any], Any]] = {}


def map_batches(
    function: Callable[[Item], Result], batches: Iterable[Item], jobs: int
) -> Iterator[Result]:
    """Yield `function(batch)` in order. With one job, or one batch, no worker is started."""
    if jobs == 0:
        raise InputError("the number of jobs must be 1 or more, or -1 for one on each core")
    remaining = iter(batches)
    head = [] if jobs == 1 else list(islice(remaining, 2))
    remaining = chain(head, remaining)
    if len(head) < 2:
        yield from map(function, remaining)
        return

    import cloudpickle
    import joblib

    workers = joblib.effective_n_jobs(jobs)
    prefer = "threads" if workers <= _MOST_THREADS else None
    if getattr(joblib.parallel.get_active_backend(prefer)[0], "uses_threads", False):
        task = joblib.delayed(function)
    else:
        # As an array, joblib shares it with local workers, and Dask scatters it, only once.
        packed = np.frombuffer(cloudpickle.dumps(function), np.uint8)
        task = partial(joblib.delayed(_apply), secrets.token_hex(), packed)
    with joblib.Parallel(jobs, prefer=prefer, batch_size=1, return_as="generator") as parallel:
        for first in remaining:
            this_round = chain([first], islice(remaining, _BATCHES_PER_ROUND_AND_JOB * workers))
            yield from parallel(map(task, this_round))


def _apply(ticket: str, packed: Bytes, batch: Any) -> Any:
    function = _unpacked.get(ticket)
    if function is None:
        _unpacked.clear()
        function = _unpacked[ticket] = pickle.loads(packed.data)
    return function(batch)
