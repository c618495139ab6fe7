"""Writing documents in any format, so that a failure leaves earlier output as it was."""

import gzip
import os
import secrets
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.files import PathLike, check_writable, replacing
from aetagger.formats.corpora import brat, clamp, conll, doccano, knowtator, label_studio, pubtator
from aetagger.formats.io.source import SkippedCounts, plain_name
from aetagger.formats.reports import jsonl
from aetagger.formats.tables import entity_rows, parquet, xlsx

# What a document may hold besides text and spans, and how to count it.
_EXTRAS: dict[str, Callable[[Document], int]] = {
    "scores": lambda document: sum(entity.score is not None for entity in document.entities),
    "assertions": lambda document: sum(bool(entity.assertion) for entity in document.entities),
    "concepts": lambda document: sum(bool(entity.concept) for entity in document.entities),
    "relations": lambda document: len(document.relations),
    "times": lambda document: len(document.times),
    "reports' metadata": lambda document: bool(document.meta),
    "groups": lambda document: bool(document.group),
    "lists of annotated labels": lambda document: document.annotated_labels is not None,
}


class _Writer(NamedTuple):
    write: Callable[[Iterable[Document], Any, SkippedCounts], None]
    # The extras that a corpus format holds. None: it holds all, or is a view and not a corpus.
    holds: tuple[str, ...] | None = None
    is_folder: bool = False


def _write_review(documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts) -> None:
    from aetagger.formats.views.review.page import write_review

    write_review(documents, file)


WRITERS = {
    "jsonl": _Writer(jsonl.write),
    "json": _Writer(jsonl.write_array),
    "csv": _Writer(entity_rows.write_csv),
    "tsv": _Writer(partial(entity_rows.write_csv, separator="\t")),
    "xlsx": _Writer(xlsx.write),
    "parquet": _Writer(parquet.write),
    "html": _Writer(_write_review),
    "brat": _Writer(brat.write, ("assertions", "concepts", "relations"), is_folder=True),
    "conll": _Writer(conll.write, ()),
    "pubtator": _Writer(pubtator.write, ("concepts",)),
    "knowtator": _Writer(knowtator.write, ("relations",), is_folder=True),
    "clamp": _Writer(clamp.write, ("assertions", "relations"), is_folder=True),
    "label-studio": _Writer(label_studio.write, ("relations",)),
    "doccano": _Writer(doccano.write, ("relations",)),
}
_OTHER_SUFFIXES = {"": "jsonl", "ndjson": "jsonl", "htm": "html", "bio": "conll", "iob": "conll"}


def write_documents(
    documents: Iterable[Document], path: PathLike, *, format: str | None = None
) -> SkippedCounts:
    """Stream documents to a file or a new folder, and return counts of what it could not hold.

    The format follows the suffix, which may end in `.gz`. A folder means brat, and `-` means
    standard output. Nothing appears at `path` until all is written.
    """
    writer = WRITERS[output_format(path, format=format)]
    losses: SkippedCounts = Counter()
    if writer.holds is not None:
        documents = _counted(documents, writer.holds, losses)
    with (_new_folder if writer.is_folder else new_file)(Path(path)) as target:
        writer.write(documents, target, losses)
    return +losses


def output_format(path: PathLike, *, format: str | None = None) -> str:
    """Return the format to write, or refuse the path before any document is made."""
    target = Path(path)
    if format is None:
        suffix = plain_name(target).suffix.lower().removeprefix(".")
        is_folder = target.is_dir() or str(path).endswith(("/", os.sep))
        format = "brat" if is_folder else _OTHER_SUFFIXES.get(suffix, suffix)
    if format not in WRITERS:
        raise InputError(
            f"cannot write {path} as {format!r}; change the suffix, or use --to with one of "
            f"{', '.join(WRITERS)}"
        )
    if WRITERS[format].is_folder:
        if str(path) == "-":
            raise InputError(f"{format} is a folder of files; name a new folder with -o")
        # Such a folder may hold hours of corrections.
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"cannot write {format} to {path}: name a new or empty folder")
    if not (WRITERS[format].is_folder and target.is_dir()):
        check_writable(target)
    return format


def _counted(
    documents: Iterable[Document], holds: tuple[str, ...], losses: SkippedCounts
) -> Iterator[Document]:
    for position, document in enumerate(documents):
        document.check(position)
        losses.update(
            {name: count(document) for name, count in _EXTRAS.items() if name not in holds}
        )
        yield document


@contextmanager
def new_file(path: Path) -> Iterator[Any]:
    """Open a draft of `path` for bytes, gzipped if its name says so. `-` is standard output."""
    with ExitStack() as stack:
        file: Any = sys.stdout.buffer
        if str(path) != "-":
            file = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        if path.suffix.lower() == ".gz":
            file = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
        yield file
        file.flush()


@contextmanager
def _new_folder(path: Path) -> Iterator[Path]:
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(4)}.{target.name}")
    draft.mkdir(mode=target.stat().st_mode if target.exists() else 0o777)
    try:
        yield draft
        if target.exists():
            target.rmdir()
        draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
