"""One open input, as every reader sees it: its bytes, its lines and where its faults go."""

import io
import logging
import shutil
import sys
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import chain
from pathlib import Path, PurePath
from tempfile import TemporaryFile
from typing import Any, cast

from msgspec.structs import replace

from aetagger.document import DateOrder, Document
from aetagger.errors import InputError
from aetagger.formats.io.archives import DAMAGE, Gunzipped
from aetagger.formats.io.decoding import text_reader

MAX_UNBROKEN_LENGTH = 256_000_000  # characters in one line, or in a file that is not streamed
BLOCK = 1 << 16
# How these files start. Both keep their index at the end.
PARQUET_START, _WORKBOOK_START = b"PAR1\x15", b"PK\x03\x04"

STDIN = Path("-")
Location = Path | zipfile.Path
# What a format could not hold, by description.
SkippedCounts = Counter[str]


@dataclass(frozen=True, kw_only=True, eq=False)
class Options:
    """How to read. See `read_reports` for the fields."""

    format: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    keep_columns: Sequence[str] = ()
    terms_columns: Sequence[str] = ()
    date_order: DateOrder | None = None
    labelled: bool = False  # a folder's texts without annotations are then not reports
    on_error: Callable[[InputError], None] | None = None
    losses: SkippedCounts = field(default_factory=Counter)
    # What one run has said and used so far.
    choices_said: set[str] = field(default_factory=set)
    default_ids: Counter[str] = field(default_factory=Counter)

    def report(self, error: InputError) -> None:
        """Hand the error to the caller's handler, or raise it if there is none."""
        if self.on_error is None:
            raise error
        self.on_error(error)

    def say(self, name: str, choice: str) -> None:
        """Log how an input is read. Of many files that are read alike, the first is named."""
        if choice not in self.choices_said:
            self.choices_said.add(choice)
            logging.getLogger(__name__).info("%s: %s", name, choice)


@dataclass
class Source:
    """An open input. `id` names a report that has no ID of its own."""

    path: Location
    stream: io.BufferedReader
    options: Options
    id: str

    @property
    def name(self) -> str:
        return "standard input" if self.path == STDIN else shown(self.path)

    @cached_property
    def head(self) -> str:
        """The start of the text, without consuming it."""
        start = self.stream.peek()
        return text_reader(io.BytesIO(start), start).read()

    def require_text(self) -> None:
        """Refuse a file that holds no plain text."""
        head = self.head
        if head.count("\0") > 1 + len(head) // 1000 or head.startswith(("%PDF", "{\\rtf")):
            raise self.error(
                "not a text file that aetagger reads; save it as .xlsx, or as text or CSV in UTF-8"
            )

    def text(self) -> str:
        """Return the whole text, with its line ends as they are."""
        with text_reader(self.stream, self.stream.peek()) as reader:
            return self._bounded(reader.read)

    def blocks(self) -> Iterator[str]:
        """Stream the text in pieces of whole lines."""
        with text_reader(self.stream, self.stream.peek()) as reader:
            while block := reader.read(BLOCK):
                yield block + self._bounded(reader.readline)

    def lines(self) -> Iterator[str]:
        """Stream the lines, with their ends."""
        return lines_of(self.blocks())

    def say(self, choice: str) -> None:
        """Log how this input is read."""
        self.options.say(self.name, choice)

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
        except InputError:
            try:
                replace(document, id="").check()  # the ID may be a patient's number
            except InputError as error:
                self.reject(str(error).removeprefix("the document: "), place)
            return False
        return True

    def _bounded(self, read: Callable[[int], str]) -> str:
        content = read(MAX_UNBROKEN_LENGTH + 1)
        if len(content) > MAX_UNBROKEN_LENGTH:
            limit = f"{MAX_UNBROKEN_LENGTH:,} characters"
            raise self.error(f"the limit for one line or record is {limit}")
        return content


def shown(name: object) -> str:
    """Return a file's name for a message, with anything that a terminal acts on spelled out."""
    text = str(name)
    return text if text.isprintable() else repr(text)[1:-1]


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
    return _without_gz(path.name)


@lru_cache(maxsize=1 << 12)
def _without_gz(name: str) -> PurePath:
    return PurePath(name[:-3] if name.lower().endswith(".gz") else name)


@contextmanager
def open_source(path: Location, options: Options, *, id: str = "") -> Iterator[Source]:
    """Open a file, an archive's member or standard input, gzipped or not."""
    with ExitStack() as stack:
        raw: Any = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        if path.name.lower().endswith(".gz"):
            raw = Gunzipped(raw, shown(path))
        name = id or ("stdin" if path == STDIN else plain_name(path).stem)
        source = Source(path, io.BufferedReader(raw, BLOCK), options, name)
        try:
            if not raw.seekable() and source.stream.peek().startswith(
                (PARQUET_START, _WORKBOOK_START)
            ):
                copy = stack.enter_context(TemporaryFile())
                shutil.copyfileobj(source.stream, copy)
                copy.seek(0)
                source.stream = cast(io.BufferedReader, copy)
            yield source
        except DAMAGE as error:
            raise source.error(f"the file is cut or damaged ({type(error).__name__})") from None
