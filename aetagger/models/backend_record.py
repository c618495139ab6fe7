"""How a model records its back end, so that loading a file opens no path that the file chose.

QuickUMLS indexes and scispaCy linkers hold pickles, and opening one runs whatever is in them.
"""

import logging

from aetagger.analysis.backends.loading import EMBEDDED, Backend, load_backend
from aetagger.errors import ModelError


class _CallersOwn(str):
    """A name that the caller gave. A pickle keeps this type; a model file's JSON cannot."""


def record_backend(backend: Backend) -> str:
    """Return the setting that `restore_backend` reads."""
    return _CallersOwn(backend.name)


def restore_backend(recorded: str, supplied: str | None) -> Backend:
    """Return the back end of a model. An outside one must be named by the caller."""
    if recorded == EMBEDDED:
        # No error, since another member of an ensemble may need the supplied one.
        if supplied not in (None, EMBEDDED):
            logging.getLogger(__name__).warning(
                "A model trained with the embedded back end keeps it, and ignores %s.", supplied
            )
        return load_backend()
    if supplied:
        return load_backend(supplied)
    if isinstance(recorded, _CallersOwn):
        return load_backend(recorded)
    raise ModelError(
        f"it was trained with the back end {recorded!r}, whose files can run code when opened: "
        "name your own copy with load(path, backend=...) or --backend"
    )
