"""Reading reports to tag, and labelled corpora to train and score on."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.files import PathLike, as_path
from aetagger.formats.corpora.label_map import LabelMap, map_labels
from aetagger.formats.datasets.catalogue import DATASETS, fetched_folder, find_dataset, load_dataset
from aetagger.formats.inputs import read_paths
from aetagger.formats.io.source import Options, SkippedCounts, plain_name

_SPLIT_NAMES = {
    "train": "train|training",
    "validation": "validation|valid|val|dev|devel|development",
    "test": "test|testing",
}


def read_reports(
    source: PathLike | Iterable[PathLike],
    *,
    format: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    keep_columns: Sequence[str] = (),
    on_error: Callable[[InputError], None] | None = None,
    losses: SkippedCounts | None = None,
) -> Iterator[Document]:
    """Stream the reports of files, folders and zip archives, in order. `-` is standard input.

    Args:
        format: the reader to use, if a file's name and content do not show it.
        text_column, id_column: a table's columns, if they do not have usual names.
        keep_columns: other columns, to carry in `meta["columns"]`.
        on_error: called with the InputError of each malformed row, which is then left out.
            Without it the error is raised.
        losses: a Counter, in which whatever else is left out is counted.
    """
    paths = [source] if isinstance(source, str | os.PathLike) else source
    options = Options(
        format=format,
        text_column=text_column,
        id_column=id_column,
        keep_columns=[keep_columns] if isinstance(keep_columns, str) else keep_columns,
        on_error=on_error,
        losses=Counter() if losses is None else losses,
    )
    return read_paths(list(map(as_path, paths)), options)


def read_corpus(
    path: PathLike,
    *,
    split: str | None = None,
    default_split: str = "train",
    format: str | None = None,
    label_map: LabelMap | None = None,
    on_error: Callable[[InputError], None] | None = None,
    losses: SkippedCounts | None = None,
) -> list[Document]:
    """Return the labelled documents of a file, a folder, or a public corpus given by name.

    Args:
        split: "train", "validation" or "test". It is an error if the corpus has no splits.
        default_split: the split to read when `split` is not given and the corpus has splits.
        format, on_error, losses: as for `read_reports`.
    """
    location = _locate(path)
    losses = Counter() if losses is None else losses
    if dataset := find_dataset(location):
        name, folder, own_split = dataset
        split = split or own_split or default_split
        documents = load_dataset(name, split, folder=folder, losses=losses)
    else:
        parts = _split_paths(location)
        if (split or parts) and (split or default_split) not in parts:
            held = f"only {', '.join(parts)}" if parts else "no splits"
            raise InputError(f"{path} has no {split or default_split} split: it has {held}")
        options = Options(format=format, labelled=True, on_error=on_error, losses=losses)
        documents = list(read_paths(parts.get(split or default_split, [location]), options))
    if not documents:
        raise InputError(f"{path} holds no labelled documents")
    return list(map_labels(documents, label_map, losses)) if label_map else documents


def splits_of(path: PathLike) -> tuple[str, ...]:
    """Return the splits that `read_corpus` can choose between; none for a single corpus file."""
    location = _locate(path)
    if dataset := find_dataset(location):
        return () if dataset[2] else tuple(_SPLIT_NAMES)
    return tuple(_split_paths(location))


def _locate(path: PathLike) -> Path:
    location, name = as_path(path), str(path).replace("-", "_")
    return fetched_folder(name) if name in DATASETS and not location.exists() else location


def _split_paths(folder: Path) -> dict[str, list[Path]]:
    """Find the files or subfolders named like `train.jsonl`, `my_dev.conll` or `test/`."""
    children = sorted(folder.iterdir()) if folder.is_dir() else []
    # A brat document that happens to be called "test" is not a split.
    if any(child.suffix in (".ann", ".xmi", ".xml") for child in children):
        return {}
    parts = {
        split: [
            child
            for child in children
            if re.fullmatch(rf"([^.].*[-_. ])?({names})", plain_name(child).stem, re.IGNORECASE)
        ]
        for split, names in _SPLIT_NAMES.items()
    }
    found = {split: paths for split, paths in parts.items() if paths}
    return found if len(found) > 1 else {}
