"""Keeps the tables that are built from shipped files beside the compiled kernels.

A later process maps them into memory, so it starts at once, holds only the parts that it reads, and
shares those with other workers. Nothing of a user's is kept.
"""

import hashlib
import mmap
import os
import pickle
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from aetagger.errors import InputError
from aetagger.files import replacing
from aetagger.kernel_cache import KernelCache

Builder = TypeVar("Builder", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent
# A file ends with its stamp and where its list of parts begins.
_TRAILER = struct.Struct("32sQ")
_CACHE_LINE = 64  # bytes


def prepared(build: Builder) -> Builder:
    """Like `functools.cache`, across processes. The arguments, if any, are plain names."""

    @cache
    @wraps(build)
    def load(*names: str) -> Any:
        if (folder := _folder()) is None:
            return build(*names)
        path = folder / ".".join([build.__module__, build.__qualname__, *names, "tables"])
        stamp = hashlib.sha256(_SOURCES + _listing(_PACKAGE / "resources", "")).digest()
        with suppress(Exception):  # unpickling a damaged file can raise anything
            return _read(path, stamp)
        value = build(*names)
        with suppress(OSError, InputError):  # the disk may be full
            _write(path, stamp, value)
        return value

    return cast(Builder, load)


def _listing(folder: Path, suffix: str) -> bytes:
    """Return what changes when one of the files in a folder does."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__pycache__"]
        for name in names:
            if name.endswith(suffix):
                with suppress(FileNotFoundError):
                    status = os.stat(os.path.join(parent, name))  # noqa: PTH116, PTH118
                    found.append((name, status.st_size, status.st_mtime_ns))
    return repr((sys.version, np.__version__, sorted(found))).encode()


_SOURCES = _listing(_PACKAGE, ".py")


@cache
def _folder() -> Path | None:
    with suppress(RuntimeError):  # a read-only install with a read-only home
        return Path(KernelCache(prepared).cache_path)
    return None


def _write(path: Path, stamp: bytes, value: object) -> None:
    arrays: list[pickle.PickleBuffer] = []
    pickled = pickle.dumps(value, protocol=5, buffer_callback=arrays.append)
    with replacing(path) as draft, draft.open("wb") as file:
        parts = []
        for part in [memoryview(pickled), *(array.raw() for array in arrays)]:
            file.write(bytes(-file.tell() % _CACHE_LINE))
            parts.append((file.tell(), file.tell() + file.write(part)))
        trailer = _TRAILER.pack(stamp, file.tell())
        file.write(pickle.dumps(parts) + trailer)
        file.flush()
        os.fsync(file.fileno())  # kernels trust the tables, so a crash must not leave holes


def _read(path: Path, stamp: bytes) -> Any:
    with path.open("rb") as file:
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    own_stamp, start = _TRAILER.unpack(content[-_TRAILER.size :])
    if own_stamp != stamp:
        raise ValueError("the package has changed")
    pickled, *arrays = (content[first:stop] for first, stop in pickle.loads(content[start:]))
    return pickle.loads(pickled, buffers=arrays)
