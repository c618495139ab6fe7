"""Writing files so that a failure leaves what was there before."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from aetagger.errors import InputError

PathLike = str | os.PathLike[str]


def check_writable(path: PathLike) -> None:
    """Raise InputError if `path` cannot become a file, so that long work is not begun in vain."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"cannot write {target}: it is a folder")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {target}: the folder {target.parent} does not exist")
    # The draft goes beside the file. A device or a pipe needs none.
    needs_draft = str(path) != "-" and (target.is_file() or not target.exists())
    if needs_draft and not os.access(folder := target.resolve().parent, os.W_OK):
        raise InputError(f"cannot write {target}: the folder {folder} is not writable")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only if the block succeeds."""
    check_writable(path)
    if Path(path).exists() and not Path(path).is_file():
        yield Path(path)  # a device or a pipe cannot be replaced
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(4)}.{target.name}")
    try:
        # Narratives are sensitive: keep the permissions of the file being replaced.
        draft.touch(mode=target.stat().st_mode if target.exists() else 0o666)
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
