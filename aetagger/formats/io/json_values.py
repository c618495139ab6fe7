"""Streams the records of JSON files, however they are laid out, and writes JSON."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

import msgspec
import numpy as np

from aetagger.formats.io.source import BLOCK, MAX_UNBROKEN_LENGTH, Source, lines_of

_WRAPPER_KEYS = ("results", "data", "records", "reports", "documents")
_WRAPPER_EXTRAS = {"meta", "schema", "count", "total"}
_ONE_PER_LINE = re.compile(r"\s*\{[^\r\n]*(\}[ \t]*([\r\n]|$)|[\r\n]+\{)")
_LAID_OUT = re.compile(r"\s*(\[\s*\{|\{\s*\n)")
# An array, or openFDA's array of results, whose files are too large to parse whole.
_ARRAY = re.compile(r'\s*(\[|\{\s*"meta"\s*:.*?"results"\s*:\s*\[)', re.DOTALL)
_NEXT_VALUE = re.compile(r"[^\s,]")
# C1 controls and the Unicode line separators: valid in JSON, but terminals and tools act on them.
_UNSAFE = re.compile(rb"\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")


def read_records(source: Source, *, one_per_line: bool) -> Iterator[tuple[int, Any]]:
    """Yield each record with its line: from JSON Lines, an array or an object that wraps one."""
    blocks = source.blocks()
    first = next(blocks, "")
    if _ONE_PER_LINE.match(first) or (one_per_line and not _LAID_OUT.match(first)):
        values = _by_line(source, chain([first], blocks))
    else:
        values = _in_sequence(source, first, blocks)
    return ((line, record) for line, value in values for record in _unwrapped(value))


def without_values(error: Exception) -> str:
    """Return the message of an error in a record, less any value that msgspec quotes."""
    return re.sub(r"(?<=Invalid enum value) .*(?= - at)", "", str(error), flags=re.DOTALL)


def encode(value: object) -> bytes:
    """Return one line of JSON, without its end. Lone surrogates survive as escapes."""
    try:
        line = _ENCODER.encode(value)
    except UnicodeEncodeError:
        builtins = msgspec.to_builtins(value, enc_hook=_plain)
        return json.dumps(builtins, separators=(",", ":")).encode()
    if line.isascii():
        return line
    return _UNSAFE.sub(lambda match: b"\\u%04x" % ord(match[0].decode()), line)


def write_lines(values: Iterable[object], file: BinaryIO) -> None:
    """Write JSON Lines."""
    for value in values:
        file.write(encode(value) + b"\n")


def write_array(values: Iterable[object], file: BinaryIO) -> None:
    """Write one array, an item to a line."""
    file.write(b"[")
    for index, value in enumerate(values):
        file.write((b",\n" if index else b"\n") + encode(value))
    file.write(b"\n]\n")


def _plain(value: object) -> object:
    """NumPy's numbers stay numbers; whatever else JSON lacks becomes text."""
    return value.tolist() if isinstance(value, np.number | np.bool_ | np.ndarray) else str(value)


_ENCODER = msgspec.json.Encoder(enc_hook=_plain)


def _by_line(source: Source, blocks: Iterable[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines_of(blocks), 1):
        if not line.isspace():
            try:
                value = json.loads(line.removeprefix("\ufeff"), strict=False)
            except (ValueError, RecursionError) as error:
                source.reject(_cause(error), number)
            else:
                yield number, value


def _in_sequence(source: Source, text: str, blocks: Iterator[str]) -> Iterator[tuple[int, Any]]:
    """Yield an array's items, or values that follow one another, holding few of them at once."""
    array = _ARRAY.match(text)
    position = array.end() if array else 0
    line = 1 + text.count("\n", 0, position)
    decoder = json.JSONDecoder()
    while True:
        start = found.start() if (found := _NEXT_VALUE.search(text, position)) else len(text)
        line += text.count("\n", position, start)
        if array and text.startswith("]", start):
            if any(rest.strip("} \t\r\n") for rest in chain([text[start + 1 :]], blocks)):
                source.reject("the rest of the file follows the end of the JSON array", line)
            return
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            unfinished = isinstance(error, json.JSONDecodeError) and error.pos >= len(text.rstrip())
            rest = text[start:]
            more = "".join(islice(blocks, 1 + len(rest) // BLOCK)) if unfinished else ""
            if not (rest or more or array):
                return
            if not more or len(rest) > MAX_UNBROKEN_LENGTH:
                raise source.error(_cause(error), line) from None
            text, position = rest + more, 0
        else:
            yield line, value
            line += text.count("\n", start, position)


def _unwrapped(value: Any) -> Iterable[Any]:
    if not isinstance(value, dict) or isinstance(value.get("text"), str):
        return [value]
    for key in _WRAPPER_KEYS:
        if isinstance(items := value.get(key), list) and value.keys() <= {key, *_WRAPPER_EXTRAS}:
            return items
    # By default pandas writes {column: {row number: cell}}.
    rows = next(iter(value.values()), None)
    by_column = isinstance(rows, dict) and rows and all(map(str.isdecimal, rows))
    if by_column and all(isinstance(cells, dict) for cells in value.values()):
        return ({name: cells.get(row) for name, cells in value.items()} for row in rows or ())
    return [value]


def _cause(error: Exception) -> str:
    detail = error.msg if isinstance(error, json.JSONDecodeError) else "too deep or too long"
    return f"not valid JSON ({detail.removesuffix(' at').lower()})"
