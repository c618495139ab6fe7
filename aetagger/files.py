"""Checks an output's path, and writes it so that a failure leaves what was there before."""

import os
import secrets
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from aetagger.errors import InputError

PathLike = str | os.PathLike[str]

# Suffixes that tell a person, or the program that opens the file, what it holds.
_TELLING_SUFFIXES = """
    .txt .text .md .markdown .tex .rst .rtf .html .htm .xml .xmi .json .jsonl .ndjson .toml .yaml
    .yml .csv .tsv .tab .psv .xlsx .xlsm .xls .xlsb .ods .parquet .feather .arrow .sqlite .db .sav
    .dta .rds .sas7bdat .xpt .conll .bio .iob .iob2 .bioes .pubtator .ann .doc .docx .odt .ppt .pptx
    .pdf .ps .eps .svg .png .jpg .jpeg .gif .tif .tiff .webp .zip .gz .tgz .tar .bz2 .xz .zst .7z
    .model .coder .pkl .pickle .joblib .npy .npz .pt .pth .onnx .h5 .safetensors .crfsuite .py
    """.split()  # noqa: SIM905


def as_path(path: PathLike) -> Path:
    """Return a path with `~` expanded. An empty one, as from an unset variable, is refused."""
    if not os.fspath(path):
        raise InputError("a path is empty; write . for the current folder")
    return Path(path).expanduser()


def format_by_suffix(
    path: PathLike, formats: Mapping[str, Collection[str]], chosen: str | None = None
) -> str:
    """Return the format to write at `path`, or refuse a path whose suffix says something else.

    `formats` gives the suffixes that each format may have. The first format is the one for a
    path with no suffix, such as `-`. `chosen` is the one that the user asked for, if any. A
    suffix that says nothing, such as `.out`, is accepted where there is no choice left to make.

    >>> format_by_suffix("counts.CSV", {"terminal": [".txt"], "csv": [".csv"]})
    'csv'
    """
    suffix = as_path(path).suffix.lower()
    if chosen is not None and chosen not in formats:
        raise InputError(f"cannot write {path} as {chosen!r}; choose from {', '.join(formats)}")
    allowed = list(formats) if chosen is None else [chosen]
    for name in allowed:
        if not suffix or suffix in formats[name]:
            return name
    if len(allowed) == 1 and suffix not in _TELLING_SUFFIXES:
        return allowed[0]
    fitting = dict.fromkeys(other for name in allowed for other in formats[name])
    what = f" as {allowed[0]}" if len(allowed) == 1 else ""
    advice = f"use {', '.join(fitting)}" if fitting else "leave it out"
    raise InputError(f"cannot write {path}{what}: the suffix {suffix} does not fit; {advice}")


def check_writable(path: PathLike) -> None:
    """Raise InputError if `path` cannot become a file, so that long work is not begun in vain."""
    target = as_path(path)
    if target.is_dir():
        raise InputError(f"cannot write {target}: it is a folder")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {target}: the folder {target.parent} does not exist")
    # The draft goes beside the file. A device or a pipe needs none.
    needs_draft = str(path) != "-" and (target.is_file() or not target.exists())
    if needs_draft and not os.access(folder := target.resolve().parent, os.W_OK):
        raise InputError(f"cannot write {target}: the folder {folder} is not writable")


@contextmanager
def replacing(path: PathLike, *, folder: bool = False) -> Iterator[Path]:
    """Yield a draft to write to, which takes the place of `path` only if the block succeeds.

    With `folder`, the draft is a folder, and `path` must be new or empty.
    """
    target = as_path(path)
    if not folder:
        check_writable(path)
        if target.exists() and not target.is_file():
            yield target  # a device or a pipe cannot be replaced
            return
    target = target.resolve()
    draft = target.with_name(f".{secrets.token_hex(4)}.{target.name}")
    create, usual_mode = (draft.mkdir, 0o777) if folder else (draft.touch, 0o666)
    try:
        if target.exists():
            create(mode=usual_mode & 0o700)
            _copy_access(target, draft)
        else:
            create(mode=usual_mode)
        yield draft
        if folder and target.exists():
            target.rmdir()
        draft.replace(target)
    finally:
        if folder:
            shutil.rmtree(draft, ignore_errors=True)
        else:
            draft.unlink(missing_ok=True)


def _copy_access(old: Path, new: Path) -> None:
    """Narratives are sensitive: those who could read the old file, and no others, read the new."""
    status = old.stat()
    mode = status.st_mode
    if new.stat().st_gid != status.st_gid:
        try:
            os.chown(new, -1, status.st_gid)
        except OSError:  # we are not in that group, and ours must not gain its rights
            mode &= ~0o070
    with suppress(OSError):  # some file systems have no permissions
        new.chmod(mode)
