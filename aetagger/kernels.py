"""The decorator for Numba kernels, and names for the arrays that they pass around."""

import gc
import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import ArrayLike, NDArray

from aetagger.kernel_cache import KernelCache, allocates
from aetagger.kernel_compiler import KernelCompiler

Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Objects = NDArray[np.object_]
Index = int | np.integer[Any]
# A kernel is compiled again for each type of integer that it is called with, so callers widen them.
wide = cast(Callable[[Any], int], np.int64)

Function = TypeVar("Function", bound=Callable[..., Any])

# Reordering lets sums vectorise. Infinities keep their meaning: they mark forbidden transitions.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp", "nnan"}
_OPTIONS = {
    "no_cfunc_wrapper": True,
    "fastmath": _FAST_MATH,
    "error_model": "numpy",
    "pipeline_class": KernelCompiler,
}


def as_ints(values: ArrayLike) -> Ints:
    """Return the one type of integer array that kernels take, so that each is compiled once."""
    return np.asarray(values, np.int32, "C")


def kernel(function: Function) -> Function:
    """Compile on first use, and cache the machine code wherever a folder is writable.

    It may make arrays only with `np.empty` or `np.zeros`, and compiles sooner if it makes none.
    Only Python may call one that does.
    """
    compiled = numba.njit(function, nogil=True, _nrt=allocates(function), **_OPTIONS)
    with suppress(RuntimeError):  # a read-only install with a read-only home
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def inner_kernel(function: Function) -> Function:
    """Compile a part that only kernels call, and that allocates nothing. It costs no call."""
    options = {"no_cpython_wrapper": True, "forceinline": True, "_nrt": False}
    return cast(Function, numba.njit(function, **options, **_OPTIONS))


@kernel
def gather(values: Ints, ids: Ints, out: Ints) -> None:
    """Write `values[ids]`. NumPy's `take` would first copy the ids to a wider type."""
    for index in range(len(ids)):
        out[index] = values[np.uint32(ids[index])]


@kernel
def index_in(ordered: Longs, key: int) -> int:
    """Return where a key first is in a sorted array, or -1.

    A kernel that calls `np.searchsorted` imports SciPy whenever it is loaded.
    """
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) >> 1
        if ordered[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low if low < len(ordered) and ordered[low] == key else -1


class _CompileListener(event.Listener):  # type: ignore[misc]
    """Says once why a first run pauses, and spares it a tenth by not collecting garbage."""

    def __init__(self) -> None:
        self._has_spoken, self._pauses = False, ExitStack()
        self._outermost: object = None

    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        if self._outermost or not dispatcher.py_func.__module__.startswith("aetagger"):
            return
        self._outermost = dispatcher
        self._pauses.enter_context(collector_paused())
        if not self._has_spoken:
            self._has_spoken = True
            logging.getLogger(__name__).warning(
                "aetagger is compiling its kernels for this machine; later runs start quickly."
            )

    def on_end(self, ended: Any) -> None:
        if ended.data["dispatcher"] is self._outermost:
            self._outermost = None
            self._pauses.close()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Collect no garbage meanwhile, for work that makes many objects and frees few."""
    pausing = gc.isenabled()
    if pausing:
        gc.disable()
    try:
        yield
    finally:
        if pausing:
            gc.enable()


event.register("numba:compile", _CompileListener())
