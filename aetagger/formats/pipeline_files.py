"""Opens the files that a pipeline takes beside its model."""

import os
from collections.abc import Mapping
from typing import Any

from aetagger.analysis.cues import Cues
from aetagger.cases.terms.term_model import TermModel
from aetagger.errors import InputError
from aetagger.files import PathLike
from aetagger.formats.lexicons import read_lexicon
from aetagger.formats.terminologies import read_terminology

PIPELINE_FILES = "terminology", "cues", "lexicon", "coder"


def open_pipeline_files(
    *,
    terminology: Any = None,
    cues: PathLike | None = None,
    lexicon: PathLike | Mapping[str, str] | None = None,
    coder: Any = None,
) -> dict[str, Any]:
    """Return the Pipeline fields of these names, each opened from its path. None is the default."""
    return {
        "terminology": None if terminology is None else read_terminology(terminology),
        "cues": open_cues(cues),
        "lexicon": None if lexicon is None else read_lexicon(lexicon),
        "coder": TermModel.of(coder),
    }


def open_cues(path: PathLike | None) -> Cues:
    """Return the cues of a file, or the shipped ones."""
    if not isinstance(path, str | os.PathLike | None):
        raise InputError(f"cues must be the path of a cue file, not {path!r}")
    return Cues.load(path)
