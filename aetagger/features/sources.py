"""What the built-in feature groups draw on."""

from dataclasses import dataclass

from aetagger.analysis.backends.loading import Backend
from aetagger.analysis.cues import Cues


@dataclass(frozen=True)
class Sources:
    """A back end for concepts and syntax, and cues for scopes. A model records both."""

    backend: Backend
    cues: Cues
