"""The errors that aetagger raises on purpose. None of their messages quotes a narrative."""

import importlib
from types import ModuleType


class AetaggerError(Exception):
    """The base of aetagger's errors, which the command reports as one line with exit status 1.

    Examples
    --------
    >>> from aetagger import AetaggerError, read_corpus
    >>> try:
    ...     read_corpus("missing.jsonl")
    ... except AetaggerError as error:
    ...     print(error)
    missing.jsonl: no such file or folder
    """


class InputError(AetaggerError, ValueError):
    """A file, document or setting that cannot be used as it is. It is also a ValueError.

    For a file, the message names the file and the line, but quotes no cell.

    Examples
    --------
    >>> from aetagger import Document, Entity, InputError
    >>> try:
    ...     Document("Rash", [Entity(0, 9, "AE")]).check()
    ... except InputError as error:
    ...     print(error)
    the document: the span 0-9 ends past the text, which has 4 characters
    """


class ModelError(AetaggerError, ValueError):
    """A model that is missing, damaged or too new, or needs something that was not supplied.

    It is also a ValueError.

    Examples
    --------
    >>> from aetagger import CRFTagger, ModelError
    >>> try:
    ...     tagger = CRFTagger.load("missing.model")
    ... except ModelError:
    ...     print("train it first")
    train it first
    """


class MissingDependencyError(AetaggerError, ImportError):
    """An extra, pipeline or index that is not installed. It is also an ImportError.

    The message says how to install it.

    Examples
    --------
    >>> from aetagger import MissingDependencyError
    >>> from aetagger.errors import require
    >>> try:
    ...     require("not_installed", extra="parquet")
    ... except MissingDependencyError as error:
    ...     print(str(error).partition(" (")[0])
    not_installed is not installed. Install the 'parquet' extra: pip install 'aetagger[parquet]'
    """


def require(module: str, *, extra: str) -> ModuleType:
    """Import an optional module, or name the command that installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingDependencyError(
            f"{error.name or module} is not installed. Install the '{extra}' extra: "
            f"pip install 'aetagger[{extra}]' (in a clone: pip install '.[{extra}]')"
        ) from error
