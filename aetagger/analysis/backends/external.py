"""What the adapters for outside tools share."""

import hashlib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from aetagger.errors import MissingDependencyError, require
from aetagger.text.batch import Batch

_PIECE_TOKENS = 5_000
_PIECE_CHARACTERS = 500_000  # spaCy refuses a million
_SAMPLE_BYTES = 1 << 20


def load_spacy(pipeline: str, *, extra: str) -> Any:
    """Open an installed spaCy pipeline or a folder, and never any other package."""
    spacy = require("spacy", extra=extra)
    if pipeline in spacy.util.get_installed_models():
        return spacy.load(pipeline)
    if (Path(pipeline) / "config.cfg").is_file():
        return spacy.load(Path(pipeline))
    command = f"python -m spacy download {pipeline}"
    if pipeline.startswith(("en_core_sci", "en_ner_")):
        command = "pip install URL, with its URL from https://github.com/allenai/scispacy"
    raise MissingDependencyError(
        f"the spaCy pipeline {pipeline} is neither installed nor a folder; run: {command}"
    )


def pieces(batch: Batch) -> Iterator[tuple[int, str]]:
    """Yield each text, a long one in parts, with its offset into `batch.text`."""
    bounds = batch.sentence_bounds
    for first, limit in pairwise(batch.document_bounds.tolist()):
        while first < limit:
            stop = min(first + _PIECE_TOKENS, limit)
            boundary = int(bounds[bounds.searchsorted(stop, side="right") - 1])
            stop = boundary if boundary > first else stop
            start, end = int(batch.starts[first]), int(batch.ends[stop - 1])
            for offset in range(start, end, _PIECE_CHARACTERS):
                text = batch.text[offset : min(offset + _PIECE_CHARACTERS, end)]
                # Compiled libraries fail on a lone surrogate or a NUL. Offsets stay as they were.
                yield offset, text.encode(errors="replace").decode().replace("\0", " ")
            first = stop


def folder_digest(folder: Path) -> str:
    """Hash the name, size and two ends of each file: an index has gigabytes."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_file() and not any(part.startswith((".", "__")) for part in name.parts):
            size = path.stat().st_size
            with path.open("rb") as file:
                digest.update(f"{name.as_posix()} {size}".encode() + file.read(_SAMPLE_BYTES))
                file.seek(max(size - _SAMPLE_BYTES, 0))
                digest.update(file.read())
    return digest.hexdigest()[:16]
