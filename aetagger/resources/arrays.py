"""Shipped tables as plain NumPy archives, in which a list of strings is stored as UTF-8 lines."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aetagger.kernels import Bytes
from aetagger.resources.loader import resource_path


def read_arrays(name: str, *keys: str) -> list[NDArray[Any]]:
    """Read the named arrays of a shipped archive, leaving the rest on disk."""
    with np.load(resource_path(name), allow_pickle=False) as archive:
        return [archive[key] for key in keys]


def pack_lines(lines: Iterable[str]) -> Bytes:
    """Join strings, none of which holds a line break."""
    return np.frombuffer("".join(f"{line}\n" for line in lines).encode(), np.uint8)


def unpack_lines(packed: Bytes) -> list[str]:
    """Undo `pack_lines`."""
    return packed.tobytes().decode().split("\n")[:-1]
