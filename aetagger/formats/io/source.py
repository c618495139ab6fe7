"""One open input, as every reader sees it: its bytes, its lines and where its faults go."""

import codecs
import gzip
import io
import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, Any, cast

from aetagger.document import Document
from aetagger.errors import InputError

MAX_UNBROKEN_BYTES = 256_000_000  # one line, or one file that cannot be streamed
MAX_EXPANSION = 500  # real archives expand about six times
_EXPANSION_ALLOWANCE = 10_000_000
BLOCK = 1 << 16

STDIN = Path("-")
Location = Path | zipfile.Path
# What a format could not hold, by description.
SkippedCounts = Counter[str]
# What the standard library raises for cut or damaged archives and text.
DAMAGE = (
    EOFError,
    NotImplementedError,
    UnicodeError,
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    zlib.error,
)


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to read. See `read_reports` for the fields."""

    format: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    keep_columns: Sequence[str] = ()
    labelled: bool = False  # a folder's texts without annotations are then not reports
    on_error: Callable[[InputError], None] | None = None
    losses: SkippedCounts = field(default_factory=Counter)

    def report(self, error: InputError) -> None:
        """Hand the error to the caller's handler, or raise it if there is none."""
        if self.on_error is None:
            raise error
        self.on_error(error)


@dataclass
class Source:
    """An open input. `id` names a report that has no ID of its own."""

    path: Location
    stream: io.BufferedReader
    options: Options
    id: str

    @property
    def name(self) -> str:
        return "standard input" if self.path == STDIN else str(self.path)

    @cached_property
    def head(self) -> str:
        """The start of the text, without consuming it."""
        return decode(self.stream.peek())

    def text(self) -> str:
        """Return the whole text, with its line ends as they are."""
        return decode(self._bounded(self.stream.read))

    def blocks(self) -> Iterator[str]:
        """Stream the text in pieces of whole lines."""
        # Only the first block has UTF-16's mark, and its lines do not end at a byte.
        if self.stream.peek().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            with io.TextIOWrapper(self.stream, "utf-16", newline="") as wide:
                while text := wide.read(BLOCK):
                    yield text + self._bounded(wide.readline)
            return
        while block := self.stream.read(BLOCK):
            yield decode(block + self._bounded(self.stream.readline))

    def lines(self) -> Iterator[str]:
        """Stream the lines, with their ends."""
        return lines_of(self.blocks())

    def error(self, cause: object, place: int | str | None = None) -> InputError:
        """Return an error that names this input and a place in it; a number is a line."""
        where = f"line {place}" if isinstance(place, int) else place
        return InputError(f"{self.name}, {where}: {cause}" if where else f"{self.name}: {cause}")

    def reject(self, cause: object, place: int | str | None = None) -> None:
        """Report a record that is left out. Reading goes on if the caller has a handler."""
        self.options.report(self.error(cause, place))

    def accepts(self, document: Document, place: int | str | None = None) -> bool:
        """Say whether the document is sound, and report it if not."""
        try:
            document.check()
        except InputError as error:
            self.reject(error, place)
            return False
        return True

    def _bounded(self, read: Callable[[int], Any]) -> Any:
        content = read(MAX_UNBROKEN_BYTES + 1)
        if len(content) > MAX_UNBROKEN_BYTES:
            raise self.error(f"the limit for one line or record is {MAX_UNBROKEN_BYTES:,} bytes")
        return content


def decode(content: bytes) -> str:
    """Read UTF-8, UTF-16 or Windows-1252."""
    from ftfy import guess_bytes

    return guess_bytes(content)[0].removeprefix("\ufeff")


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """Cut at CR, LF and CRLF only, which `str.splitlines` does not."""
    return chain.from_iterable(map(partial(io.StringIO, newline=""), blocks))


def read_text(path: Location) -> str:
    """Return a whole file's text."""
    with open_source(path, Options()) as source:
        return source.text()


def folder_of(path: Location) -> Location:
    """Return the folder that holds a file, on disk or in an archive."""
    if isinstance(path, Path):
        return path.absolute().parent
    return cast(zipfile.Path, path.parent) if path.at else path  # never outside the archive


def plain_name(path: Location) -> PurePath:
    """Return the file's name without `.gz`."""
    return PurePath(path.name[:-3] if path.name.lower().endswith(".gz") else path.name)


def _check_expansion(name: object, packed: int, unpacked: int) -> None:
    """Refuse an archive that is made to exhaust memory or time."""
    if unpacked > max(_EXPANSION_ALLOWANCE, MAX_EXPANSION * packed):
        raise InputError(f"{name}: the limit for an archive's expansion is {MAX_EXPANSION} times")


def open_archive(file: IO[bytes], name: object) -> zipfile.ZipFile:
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


class _Gunzipped(io.RawIOBase):
    """A gzip stream that watches its expansion, which the format does not declare."""

    def __init__(self, packed: Any, name: object) -> None:
        self._packed, self._name = packed, name
        self._file = gzip.GzipFile(fileobj=packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(memoryview(buffer)[:BLOCK])
        if self._packed.seekable():
            _check_expansion(self._name, self._packed.tell(), self._file.tell())
        return count


@contextmanager
def open_source(path: Location, options: Options, *, id: str = "") -> Iterator[Source]:
    """Open a file, an archive's member or standard input, gzipped or not."""
    with ExitStack() as stack:
        raw: Any = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        if path.name.lower().endswith(".gz"):
            raw = _Gunzipped(raw, path)
        name = id or ("stdin" if path == STDIN else plain_name(path).stem)
        source = Source(path, io.BufferedReader(raw, BLOCK), options, name)
        try:
            yield source
        except DAMAGE as error:
            raise source.error(f"the file is cut or damaged ({type(error).__name__})") from None
