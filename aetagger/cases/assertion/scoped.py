"""What the cues alone say of each mention."""

from typing import NamedTuple

import numpy as np

from aetagger.analysis.cue_kinds import TOPICS
from aetagger.analysis.cues import Cues
from aetagger.analysis.scopes import CLOSING, OPENING, TOPIC_SHIFT
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.context import ASSERTIONS
from aetagger.kernels import Ints
from aetagger.labels import CONDITIONS
from aetagger.text.column import Column

_TOPIC_KEYS = ("none", *TOPICS)
_NORMAL, _NEGATIVE_RESULT = map(_TOPIC_KEYS.index, ("normal", "negative_result"))
_RENAMED = {"none": "present", "normal": "negated", "negative_result": "negated"}
_ASSERTION_OF = np.array([ASSERTIONS.index(_RENAMED.get(key, key)) for key in _TOPIC_KEYS])


class Scoped(NamedTuple):
    """For each mention, the topic of the cue that governs it, and that cue's tokens."""

    topics: Column
    first: Ints
    stop: Ints

    @property
    def assertions(self) -> Ints:
        """Each mention's index in ASSERTIONS."""
        return _ASSERTION_OF.take(self.topics.ids)


def scope_mentions(cases: CaseBatch, cues: Cues | None = None) -> Scoped:
    """Apply cues, by default the shipped ones, which the classifiers were trained with."""
    spans = cases.spans
    matches, _, claims = (cues or Cues.load()).scopes(cases.batch)
    claim = np.maximum(claims[OPENING].take(spans.first), claims[CLOSING].take(spans.stop - 1))
    topics, cue = np.divmod(claim, 1 << TOPIC_SHIFT)
    # Where there is no claim, the tokens mean nothing.
    first, stop = (matches.first[cue], matches.stop[cue]) if len(matches.first) else (cue, cue)
    # "Afebrile" is no event, but is true as a status; an "afebrile seizure" happened.
    topics[(topics == _NORMAL) & ~(cases.having(*CONDITIONS) & (spans.stop == stop))] = 0
    # A test with a negative result was still done.
    topics[(topics == _NEGATIVE_RESULT) & cases.having("test")] = 0
    return Scoped(Column(topics, _TOPIC_KEYS), first, stop)
