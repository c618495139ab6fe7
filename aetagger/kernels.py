"""The decorator for Numba kernels, and names for the arrays that they pass around."""

import functools
import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Index = int | np.integer[Any]

Function = TypeVar("Function", bound=Callable[..., Any])

# Reordering lets sums vectorise. Infinities keep their meaning, since they mark forbidden moves.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp", "nnan"}


def kernel(function: Function) -> Function:
    """Compile on first use, and cache the machine code wherever a folder is writable."""
    jit = functools.partial(
        numba.njit, nogil=True, no_cfunc_wrapper=True, fastmath=_FAST_MATH, error_model="numpy"
    )
    try:
        return cast(Function, jit(cache=True)(function))
    except RuntimeError:  # a read-only install with a read-only home
        return cast(Function, jit()(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says once why a first run pauses."""

    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"].py_func.__module__.startswith("aetagger"):
            self.given = True
            logging.getLogger(__name__).warning(
                "aetagger is compiling its kernels for this machine; later runs start quickly."
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
