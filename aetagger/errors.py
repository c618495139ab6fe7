"""The errors that aetagger raises on purpose. None of their messages quotes a narrative."""

import importlib
from types import ModuleType


class AetaggerError(Exception):
    """Base of every error that the command reports as one line, without a traceback."""


class InputError(AetaggerError, ValueError):
    """A file, document or setting that cannot be used as it is."""


class ModelError(AetaggerError, ValueError):
    """A model file that is damaged, too new, or needs something that was not supplied."""


class MissingDependencyError(AetaggerError, ImportError):
    """An extra, pipeline or index that is not installed."""


def require(module: str, *, extra: str) -> ModuleType:
    """Import an optional module, or name the command that installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingDependencyError(
            f"{error.name or module} is not installed. Install the '{extra}' extra: "
            f"pip install 'aetagger[{extra}]' (in a clone: pip install '.[{extra}]')"
        ) from error
