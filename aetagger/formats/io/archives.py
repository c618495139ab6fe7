"""Opens zip and gzip files, unless they expand far enough to exhaust memory or time."""

import gzip
import io
import zipfile
import zlib
from typing import IO, Any

from aetagger.errors import InputError

MAX_EXPANSION = 500  # real archives expand about six times
_EXPANSION_ALLOWANCE = 10_000_000
_MAX_READ = 1 << 16

# What the standard library raises for cut or damaged archives and text.
DAMAGE = (
    EOFError,
    NotImplementedError,
    UnicodeError,
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    zlib.error,
)


def open_archive(file: IO[bytes], name: str) -> zipfile.ZipFile:
    """Open a zip file, unless it expands too far or cannot be unpacked."""
    archive = zipfile.ZipFile(file)
    members = archive.infolist()
    packed = sum(member.compress_size for member in members)
    _check_expansion(name, packed, sum(member.file_size for member in members))
    if any(member.flag_bits & 1 for member in members):
        raise InputError(f"{name}: the archive is encrypted; unpack it first")
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise InputError(f"{name}: the archive uses an unusual compression; unpack it first")
    return archive


class Gunzipped(io.RawIOBase):
    """A gzip stream that watches its expansion, which the format does not declare."""

    def __init__(self, packed: Any, name: str) -> None:
        self._packed, self._name = packed, name
        self._file = gzip.GzipFile(fileobj=packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(memoryview(buffer)[:_MAX_READ])
        if self._packed.seekable():
            _check_expansion(self._name, self._packed.tell(), self._file.tell())
        return count


def _check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(_EXPANSION_ALLOWANCE, MAX_EXPANSION * packed):
        raise InputError(f"{name}: the limit for an archive's expansion is {MAX_EXPANSION} times")
