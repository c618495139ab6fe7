"""Reading reports to tag, and labelled corpora to train and score on."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import get_args

from aetagger.document import DateOrder, Document
from aetagger.errors import InputError
from aetagger.files import PathLike, as_path
from aetagger.formats.corpora.label_map import LabelMap, map_labels
from aetagger.formats.datasets.catalogue import DATASETS, fetched_folder, find_dataset, load_dataset
from aetagger.formats.inputs import read_paths
from aetagger.formats.io.source import Options, SkippedCounts, plain_name, shown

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
    keep_columns: str | Sequence[str] = (),
    terms_column: str | Sequence[str] | None = None,
    date_order: DateOrder | None = None,
    on_error: Callable[[InputError], None] | None = None,
    losses: SkippedCounts | None = None,
) -> Iterator[Document]:
    """Stream the reports of files, folders and zip archives, in order.

    The format and the columns that are chosen go to the ``aetagger`` logger, at level INFO.

    Parameters
    ----------
    source : str, path, or an iterable of them
        What to read. ``-`` is standard input.
    format : str, optional
        The reader to use, such as ``csv``, ``text`` or ``lines``. By default the suffix chooses,
        or else the content.
    text_column : str, optional
        The narrative's column in a table, or its key in JSON, if it has no usual name.
    id_column : str, optional
        The same for the report's ID.
    keep_columns : str or sequence of str, default=()
        Other columns, to carry as text in ``meta["columns"]``.
    terms_column : str or sequence of str, optional
        The columns of coded events, for ``meta["coded_events"]``, if they have no usual names.
    date_order : {"month_first", "day_first"}, optional
        How a table's dates, and those in its narratives, are to be read where 03/04/2021 could
        be either. By default such a date is left out and counted, except in VAERS.
    on_error : callable, optional
        Called with the InputError of each malformed row, which is then left out. By default the
        error is raised.
    losses : collections.Counter, optional
        Counts whatever else is left out, by description.

    Returns
    -------
    reports : iterator of Document
        Each with its narrative unaltered, and its coded fields in ``meta``.

    Raises
    ------
    InputError
        At once if a path is empty or missing. While reading, if a file cannot be read or has two
        plausible readings, or if a row is malformed and there is no ``on_error``.
    MissingDependencyError
        For Parquet without the ``parquet`` extra.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from aetagger import read_reports
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "cases.csv")
    ...     _ = path.write_text("Case ID;Narrative\\n007;Rash after aspirin.\\n")
    ...     [(report.id, report.text) for report in read_reports(path)]
    [('007', 'Rash after aspirin.')]
    """
    if date_order not in (None, *get_args(DateOrder)):
        raise InputError(f"date_order must be month_first or day_first, not {date_order!r}")
    paths = [source] if isinstance(source, str | os.PathLike) else source
    options = Options(
        format=format,
        text_column=text_column,
        id_column=id_column,
        keep_columns=_names(keep_columns),
        terms_columns=_names(terms_column),
        date_order=date_order,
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

    Parameters
    ----------
    path : str or path
        A file, a folder or a zip archive in any corpus format, or a name such as ``phee``.
    split : {"train", "validation", "test"}, optional
        The part to read. It is an error if the corpus has no splits.
    default_split : str, default="train"
        The part to read when ``split`` is not given and the corpus has splits.
    format : str, optional
        The reader to use, such as ``brat``. By default the suffix chooses, or else the content.
    label_map : dict, optional
        New names for labels, such as ``{"ADR": "AE", "WD": "AE", "Severity": None}``. Labels may
        merge, and None drops one. ``annotated_labels``, relations and facts follow.
    on_error : callable, optional
        Called with the InputError of each malformed record, which is then left out. By default
        the error is raised.
    losses : collections.Counter, optional
        Counts the annotations and files that are left out, by description.

    Returns
    -------
    documents : list of Document
        The texts with their entities, overlapping ones included.

    Raises
    ------
    InputError
        If the corpus is missing, empty or malformed, or lacks the split.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from aetagger import read_corpus
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "notes.conll")
    ...     _ = path.write_text("Severe O\\nskin B-ADR\\nrash I-ADR\\n")
    ...     [document] = read_corpus(path, label_map={"ADR": "AE"})
    >>> [(entity.text, entity.label) for entity in document.entities]
    [('skin rash', 'AE')]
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
            raise InputError(f"{shown(path)} has no {split or default_split} split: it has {held}")
        options = Options(format=format, labelled=True, on_error=on_error, losses=losses)
        documents = list(read_paths(parts.get(split or default_split, [location]), options))
    if not documents:
        raise InputError(f"{shown(path)} holds no labelled documents")
    return list(map_labels(documents, label_map, losses)) if label_map else documents


def splits_of(path: PathLike) -> tuple[str, ...]:
    """Return the splits that `read_corpus` can choose between; none for a single corpus file."""
    location = _locate(path)
    if dataset := find_dataset(location):
        return () if dataset[2] else tuple(_SPLIT_NAMES)
    return tuple(_split_paths(location))


def _names(given: str | Sequence[str] | None) -> Sequence[str]:
    return [given] if isinstance(given, str) else given or ()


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
