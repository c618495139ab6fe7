"""Writing documents in any format, so that a failure leaves earlier output as it was."""

import gzip
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.files import PathLike, as_path, check_writable, format_by_suffix, replacing
from aetagger.formats.corpora import brat, clamp, conll, doccano, knowtator, label_studio, pubtator
from aetagger.formats.io.source import SkippedCounts, plain_name
from aetagger.formats.reports import jsonl
from aetagger.formats.tables import entity_rows, parquet, xlsx_writing

# What a document may hold besides text and spans, and how to count it.
_EXTRAS: dict[str, Callable[[Document], int]] = {
    "scores": lambda document: sum(entity.score is not None for entity in document.entities),
    "assertions": lambda document: sum(bool(entity.assertion) for entity in document.entities),
    "roles": lambda document: sum(bool(entity.role) for entity in document.entities),
    "concepts": lambda document: sum(bool(entity.concept) for entity in document.entities),
    "relations": lambda document: len(document.relations),
    "times": lambda document: len(document.times),
    "facts": lambda document: len(document.facts),
    "terms": lambda document: len(document.terms),
    "reports' metadata": lambda document: bool(document.meta.keys() - {"no_id"}),
    "groups": lambda document: bool(document.group),
    "lists of annotated labels": lambda document: document.annotated_labels is not None,
}


class _Writer(NamedTuple):
    write: Callable[[Iterable[Document], Any, SkippedCounts], None]
    # The suffixes that its file may have. A format with none is a folder.
    suffixes: tuple[str, ...] = ()
    # The extras that a corpus format holds. None: it holds all, or is a view and not a corpus.
    holds: tuple[str, ...] | None = None

    @property
    def is_folder(self) -> bool:
        return not self.suffixes


def _write_review(documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts) -> None:
    from aetagger.formats.views.review.page import write_review

    write_review(documents, file)


WRITERS = {
    "jsonl": _Writer(jsonl.write, (".jsonl", ".ndjson")),
    "json": _Writer(jsonl.write_array, (".json",)),
    "csv": _Writer(entity_rows.write_csv, (".csv",)),
    "tsv": _Writer(partial(entity_rows.write_csv, separator="\t"), (".tsv", ".tab")),
    "xlsx": _Writer(xlsx_writing.write, (".xlsx",)),
    "parquet": _Writer(parquet.write, (".parquet",)),
    "html": _Writer(_write_review, (".html", ".htm")),
    "brat": _Writer(brat.write, holds=("assertions", "concepts", "relations")),
    "conll": _Writer(conll.write, (".conll", ".bio", ".iob", ".iob2"), ()),
    "pubtator": _Writer(pubtator.write, (".pubtator",), ("concepts",)),
    "knowtator": _Writer(knowtator.write, holds=("relations",)),
    "clamp": _Writer(clamp.write, holds=("assertions", "relations")),
    "label-studio": _Writer(label_studio.write, (".json",), ("relations",)),
    "doccano": _Writer(doccano.write, (".jsonl", ".ndjson"), ("relations",)),
}
# These are plain text too, so they may be named .txt when they are asked for by name.
_PLAIN_TEXT = ("jsonl", "csv", "tsv", "conll", "pubtator")


def write_documents(
    documents: Iterable[Document], path: PathLike, *, format: str | None = None
) -> SkippedCounts:
    """Stream documents to a file or a new folder. Nothing appears there until all is written.

    Parameters
    ----------
    documents : iterable of Document
        The reports, with or without entities.
    path : str or path
        A file, whose name may end in ``.gz``; a new or empty folder; or ``-`` for standard output.
    format : str, optional
        One of ``jsonl``, ``json``, ``csv``, ``tsv``, ``xlsx``, ``parquet``, ``html``, ``brat``,
        ``conll``, ``pubtator``, ``knowtator``, ``clamp``, ``label-studio`` and ``doccano``. By
        default the suffix chooses: no suffix means JSON Lines, and a folder means brat.

    Returns
    -------
    losses : collections.Counter
        What the format could not hold, by description.

    Raises
    ------
    InputError
        If the suffix is unknown or says another format, the path cannot be written, or a span
        does not fit its text.
    MissingDependencyError
        For Parquet without the ``parquet`` extra.

    Examples
    --------
    >>> import tempfile
    >>> from aetagger import Document, Entity, write_documents
    >>> report = Document("Rash after aspirin.", [Entity(0, 4, "AE", score=0.9)], id="1")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_documents([report], f"{folder}/reports.pubtator")
    Counter({'scores': 1})
    """
    writer = WRITERS[output_format(path, format=format)]
    losses: SkippedCounts = Counter()
    if writer.holds is not None:
        documents = _counted(documents, writer.holds, losses)
    with replacing(path, folder=True) if writer.is_folder else new_file(path) as target:
        writer.write(documents, target, losses)
    return +losses


def output_format(path: PathLike, *, format: str | None = None) -> str:
    """Return the format to write, or refuse the path before any document is made."""
    target = as_path(path)
    suffixes = {name: writer.suffixes for name, writer in WRITERS.items()}
    if format in _PLAIN_TEXT:
        suffixes[format] += (".txt",)
    if target.is_dir() or str(path).endswith(("/", os.sep)):
        format = format_by_suffix("folder", suffixes, format or "brat")
        if not WRITERS[format].is_folder:
            raise InputError(f"cannot write {path} as {format}: it is a folder")
    else:
        is_folder = format in WRITERS and WRITERS[format].is_folder
        format = format_by_suffix(target if is_folder else plain_name(target), suffixes, format)
    if WRITERS[format].is_folder:
        if str(path) == "-":
            raise InputError(f"{format} is a folder of files; name a new folder with -o")
        # Such a folder may hold hours of corrections.
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"cannot write {format} to {path}: name a new or empty folder")
    if not target.is_dir():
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


class _GzipStream(gzip.GzipFile):
    """Refuses every seek, so that a workbook's zip is written in one pass."""

    def seek(self, offset: int, whence: int = 0) -> int:
        raise OSError("a gzip stream cannot seek")


@contextmanager
def new_file(path: PathLike) -> Iterator[Any]:
    """Open a draft of `path` for bytes, gzipped if its name says so. `-` is standard output."""
    with ExitStack() as stack:
        file: Any
        if str(path) == "-":
            file = sys.stdout.buffer
        else:
            file = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        if Path(path).suffix.lower() == ".gz":
            file = stack.enter_context(_GzipStream("", "wb", 6, file, mtime=0))
        yield file
        file.flush()
