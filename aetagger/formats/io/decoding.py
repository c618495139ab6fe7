"""Bytes to text. Each byte is judged where it stands, so that no row's bytes change another's."""

import codecs
import io
from typing import IO

# Windows-1252 leaves five bytes undefined. They keep their numbers, as in Latin-1.
_WINDOWS = [bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)]


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return _WINDOWS[error.object[error.start]], error.start + 1


codecs.register_error("aetagger.windows", _as_windows)


def text_reader(stream: IO[bytes], start: bytes) -> io.TextIOWrapper:
    """Read UTF-16 if `start` has its mark, and else UTF-8 with any other byte as Windows-1252."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return io.TextIOWrapper(stream, "utf-16", "replace", newline="")
    return io.TextIOWrapper(stream, "utf-8-sig", "aetagger.windows", newline="")
