"""Walks files, folders and zip archives, and hands each file to its format's reader."""

import os
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats import (
    brat,
    conll,
    delimited,
    jsonl,
    knowtator,
    parquet,
    plain,
    pubtator,
    vaers,
    xlsx,
    xml_records,
)
from aetagger.formats.source import (
    DAMAGE,
    STDIN,
    Location,
    Options,
    Source,
    check_archive,
    open_source,
    plain_name,
)

_read_json = partial(jsonl.read, one_per_line=False)
READERS: dict[str, Callable[[Source], Iterator[Document]]] = {
    "text": plain.read,
    "lines": plain.read_lines,
    **dict.fromkeys(("csv", "tsv", "vaers"), vaers.read),
    "xlsx": xlsx.read,
    "parquet": parquet.read,
    **dict.fromkeys(("jsonl", "doccano"), jsonl.read),
    **dict.fromkeys(("json", "openfda", "label-studio"), _read_json),
    **dict.fromkeys(("xml", "e2b", "knowtator", "clamp"), xml_records.read),
    "brat": brat.read,
    "conll": conll.read,
    "pubtator": pubtator.read,
}
# None: the content decides.
_SUFFIXES = {
    **{f".{name}": name for name in ("csv", "xlsx", "parquet", "jsonl", "json", "xml", "pubtator")},
    **dict.fromkeys((".conll", ".bio", ".iob", ".iob2", ".bioes"), "conll"),
    **dict.fromkeys((".txt", ".text", ".tsv", ".tab")),
    **dict.fromkeys((".xmi", ".ack"), "xml"),
    ".psv": "csv",
    ".xlsm": "xlsx",
    ".ndjson": "jsonl",
    ".ann": "brat",
}


def read_paths(paths: Sequence[Path], options: Options) -> Iterator[Document]:
    """Stream the documents. A missing input or an unknown format is refused at once."""
    if options.format not in (None, *READERS):
        raise InputError(f"unknown format {options.format!r}; choose from {', '.join(READERS)}")
    for path in paths:
        if path != STDIN and not path.exists():
            raise InputError(f"{path}: no such file or folder")
    chosen = _without_companions(paths)
    return (document for path in chosen for document in _read_path(path, options))


def files_of(path: Path) -> list[Path]:
    """Return every file on disk that reading `path` may open."""
    files = [file for file in _walk(path) if _is_known(file)] if path.is_dir() else [path]
    found = [*files, *(companion for file in files for companion in _companions(file))]
    return [file for file in found if isinstance(file, Path)]


def _read_path(path: Location, options: Options) -> Iterator[Document]:
    if isinstance(path, Path) and path != STDIN and path.is_dir():
        files = {file.relative_to(path).as_posix(): file for file in _walk(path)}
        return _read_collection(path, dict(files), options)
    if isinstance(path, Path) and path.suffix.lower() == ".zip":
        return _read_archive(path, options)
    return _read_file(path, options)


def _read_file(path: Location, options: Options, id: str = "") -> Iterator[Document]:
    with open_source(path, options, id=id) as source:
        suffix = plain_name(path).suffix.lower()
        format = options.format or _SUFFIXES.get(suffix) or _sniff(source, suffix)
        if format == "text" and options.labelled:
            options.losses["texts that nobody annotated"] += 1
        else:
            yield from READERS[format](source)


def _read_archive(path: Path, options: Options) -> Iterator[Document]:
    try:
        with zipfile.ZipFile(path) as archive:
            check_archive(path, archive)
            names = sorted(name for name in archive.namelist() if not name.endswith("/"))
            shown = [name for name in names if not any(map(_is_hidden, name.split("/")))]
            files = {name: zipfile.Path(archive, name) for name in shown}
            yield from _read_collection(path, dict(files), options)
    except (*DAMAGE, NotImplementedError):
        raise InputError(f"{path}: the archive is cut or damaged") from None


def _read_collection(
    path: Path, files: dict[str, Location], options: Options
) -> Iterator[Document]:
    """Read a folder or an archive, in which one unreadable file is like one malformed row."""
    known = [file for file in files.values() if _is_known(file, options.format)]
    if not known:
        raise InputError(f"{path} holds no file of a known type ({', '.join(sorted(_SUFFIXES))})")
    names = {str(file): name for name, file in files.items()}
    unknown = [name for name, file in files.items() if not _is_known(file, options.format)]
    for suffix in (PurePosixPath(name).suffix for name in unknown):
        if suffix != ".conf":  # brat's settings
            options.losses[f"files of an unknown type ({suffix or 'no suffix'})"] += 1
    chosen = _without_companions(known)
    for file in chosen:
        id = str(PurePosixPath(names[str(file)]).parent / plain_name(file).stem)
        is_archive = isinstance(file, Path) and file.suffix.lower() == ".zip"
        try:
            yield from _read_path(file, options) if is_archive else _read_file(file, options, id)
        except (InputError, OSError) as error:
            if len(chosen) == 1:
                raise
            options.report(InputError(str(error)))


def _sniff(source: Source, suffix: str) -> str:
    head = source.head
    if head.count("\0") > 1 + len(head) // 1000 or head.startswith(("%PDF", "{\\rtf", "\x1f‹")):
        raise source.error("not a text file that aetagger reads; save it as text, CSV or .xlsx")
    if re.match(r'\s*(\[\s*)?\{\s*"', head):
        return "json"
    if xml_records.recognises(head):
        return "xml"
    if pubtator.recognises(head):
        return "pubtator"
    if delimited.recognises(source):
        return "csv"
    if conll.recognises(head):
        return "conll"
    return "csv" if suffix in (".tsv", ".tab") else "text"


def _walk(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error

    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=False):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        files += [Path(parent, name) for name in names if not _is_hidden(name)]
    return sorted(files)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX")) and name not in (".", "..")


def _is_known(file: Location, format: str | None = None) -> bool:
    suffix = plain_name(file).suffix.lower()
    if format in ("text", "lines"):
        return _SUFFIXES.get(suffix) is None and suffix != ".conf"
    return suffix in _SUFFIXES or (suffix == ".zip" and isinstance(file, Path))


def _companions(file: Location) -> list[Location]:
    """Return the files that are read with this one, and so are not inputs themselves."""
    name = plain_name(file).name.lower()
    if name.endswith((".ann", ".xmi")):
        return [brat.text_file(file)]
    if name.endswith(".knowtator.xml") or (
        name.endswith(".xml") and file.parent.name == "Annotations"
    ):
        return list(filter(None, [knowtator.text_file(file)]))
    return list(vaers.companions(file).values())


def _without_companions(files: Sequence[Location]) -> list[Location]:
    companions = {os.path.abspath(str(other)) for file in files for other in _companions(file)}  # noqa: PTH100
    return [file for file in files if os.path.abspath(str(file)) not in companions]  # noqa: PTH100
