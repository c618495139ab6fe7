"""Walks files, folders and zip archives, and hands each file to its format's reader."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import TypeVar

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.corpora import brat, doccano, knowtator
from aetagger.formats.detection import READERS, SUFFIXES, format_of
from aetagger.formats.io.archives import DAMAGE, open_archive
from aetagger.formats.io.source import (
    STDIN,
    Location,
    Options,
    folder_of,
    open_source,
    plain_name,
    shown,
)
from aetagger.formats.reports.table_reports import FILE_SETS

# Paths, each with the ID of a report that has none of its own.
Named = Sequence[tuple[Location, str]]
_Path = TypeVar("_Path", bound=Location)


def read_paths(paths: Sequence[Path], options: Options) -> Iterator[Document]:
    """Stream the documents. A missing input or an unknown format is refused at once."""
    if options.format not in (None, *READERS):
        raise InputError(f"unknown format {options.format!r}; choose from {', '.join(READERS)}")
    for path in paths:
        if path != STDIN and not path.exists():
            raise InputError(f"{shown(path)}: no such file or folder")
    return _read_each([(path, "") for path in paths], options)


def files_of(path: Path) -> list[Path]:
    """Return every file on disk that reading `path` may open."""
    files = [file for file in _walk(path) if _is_known(file)] if path.is_dir() else [path]
    found = [*files, *(companion for file in files for companion in _companions(file))]
    return [file for file in found if isinstance(file, Path)]


def without_companions(paths: Sequence[_Path]) -> list[_Path]:
    """Leave out the files that are read with another of these, such as a VAERS VAX file."""
    companions = {_place(other) for path in paths for other in _companions(path)}
    return [path for path in paths if _place(path) not in companions]


def independent_inputs(paths: Sequence[Path], options: Options) -> Named:
    """Return the paths, or a lone folder's files, if `read_all` may read each of them apart."""
    if STDIN in paths:
        return []
    inputs: Named = [(path, "") for path in paths]
    if len(paths) == 1 and paths[0].is_dir():
        inputs = _known_files(paths[0], _files_in(paths[0]), options)
    inputs = _main_files(inputs)
    return [] if any(_is_doccano(path, options) for path, _ in inputs) else inputs


def _main_files(inputs: Named) -> Named:
    kept = set(map(_place, without_companions([path for path, _ in inputs])))
    return [(path, id) for path, id in inputs if _place(path) in kept]


def _read_each(inputs: Named, options: Options) -> Iterator[Document]:
    inputs = _main_files(inputs)
    members = [(path, id) for path, id in inputs if len(inputs) > 1 and _is_doccano(path, options)]
    if len(members) > 1:
        yield from doccano.one_per_example(read_all(members, options), options.losses)
        yield from read_all([pair for pair in inputs if pair not in members], options)
    else:
        yield from read_all(inputs, options, among_others=len(inputs) > 1)


def read_all(inputs: Named, options: Options, *, among_others: bool = True) -> Iterator[Document]:
    """Read each in turn. Among others, a bad one is like a malformed row."""
    for path, id in inputs:
        try:
            if isinstance(path, Path) and path != STDIN and path.is_dir():
                yield from _read_each(_known_files(path, _files_in(path), options), options)
            elif isinstance(path, Path) and path.suffix.lower() == ".zip":
                yield from _read_archive(path, options)
            else:
                yield from _read_file(path, id, options)
        except (InputError, OSError) as error:
            if not among_others:
                raise
            options.report(InputError(str(error)))


def _read_file(path: Location, id: str, options: Options) -> Iterator[Document]:
    with open_source(path, options, id=id) as source:
        format = format_of(source)
        if format == "text" and options.labelled:
            options.losses["texts that nobody annotated"] += 1
        elif id and options.labelled and format in ("csv", "xlsx", "parquet"):
            # Found in a corpus's folder, its rows would be learned as holding no entity.
            options.losses["tables, which hold no labels"] += 1
        else:
            if READERS[format] not in (READERS["brat"], READERS["xml"]):  # the name is the ID
                source.id = _distinct(source.id, path, options)
            yield from READERS[format](source)


def _distinct(id: str, path: Location, options: Options) -> str:
    """Of two files with one name, the second makes its IDs from its folder's name too."""
    if options.default_ids[id]:
        id = f"{folder_of(path).name}/{id}".lstrip("/")
    options.default_ids[id] += 1
    return id if options.default_ids[id] == 1 else f"{id}~{options.default_ids[id]}"


def _is_doccano(path: Location, options: Options) -> bool:
    if plain_name(path).suffix.lower() == ".jsonl" and path.is_file():
        with suppress(InputError, OSError), open_source(path, options) as source:
            return doccano.is_export(source.head)
    return False  # any fault is reported when the file is read


def _read_archive(path: Path, options: Options) -> Iterator[Document]:
    with path.open("rb") as file:
        try:
            archive = open_archive(file, shown(path))
            names = sorted(name for name in archive.namelist() if not name.endswith("/"))
            visible = [name for name in names if not any(map(_is_hidden, name.split("/")))]
            members = [(zipfile.Path(archive, name), name) for name in visible]
            yield from _read_each(_known_files(path, members, options), options)
        except (*DAMAGE, OSError):
            raise InputError(f"{shown(path)}: the archive is cut or damaged") from None


def _files_in(folder: Path) -> Named:
    return [(file, file.relative_to(folder).as_posix()) for file in _walk(folder)]


def _known_files(path: Path, files: Named, options: Options) -> Named:
    """Choose among the files of a folder or an archive, given their names within it."""
    ids = []
    for file, name in files:
        if "/" in name and knowtator.is_side_file(file):
            options.losses[f"files in a labelling project's {folder_of(file).name} folder"] += 1
        elif _is_known(file, options.format):
            ids.append((file, str(PurePosixPath(name).parent / plain_name(file).stem)))
        elif (suffix := plain_name(file).suffix) != ".conf":  # brat's settings
            options.losses[f"files of an unknown type ({shown(suffix) or 'no suffix'})"] += 1
    if not ids:
        known = ", ".join(sorted(SUFFIXES))
        raise InputError(f"{shown(path)} holds no file of a known type ({known})")
    return ids


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Yield the files in order of name. A link back to a folder above is not followed."""
    above = (*above, folder.resolve())
    for path in sorted(path for path in folder.iterdir() if not _is_hidden(path.name)):
        if not path.is_dir():
            yield path
        elif path.resolve() not in above:
            yield from _walk(path, above)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX")) and name not in (".", "..")


def _is_known(file: Location, format: str | None = None) -> bool:
    suffix = plain_name(file).suffix.lower()
    if format in ("text", "lines"):
        return SUFFIXES.get(suffix) is None and suffix != ".conf"
    return suffix in SUFFIXES or (suffix == ".zip" and isinstance(file, Path))


def _companions(file: Location) -> list[Location]:
    """Return the files that are read with this one, and so are not inputs themselves."""
    name = plain_name(file).name.lower()
    if name.endswith((".ann", ".xmi")):
        return [brat.text_file(file)]
    if name.endswith(".knowtator.xml") or (
        name.endswith(".xml") and folder_of(file).name == "Annotations"
    ):
        return list(filter(None, [knowtator.text_file(file)]))
    found = (files.candidates(file).values() for files in FILE_SETS)
    return [companion for kinds in found for paths in kinds for companion in paths]


def _place(path: Location) -> str:
    return str(path.absolute() if isinstance(path, Path) else path)
