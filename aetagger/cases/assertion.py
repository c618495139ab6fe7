"""Decides whether each mention is present, or is negated, possible, past or someone else's."""

from typing import get_args

import numpy as np

from aetagger.analysis.cue_kinds import TOPICS
from aetagger.analysis.scopes import CLOSING, OPENING, TOPIC_SHIFT
from aetagger.cases.case_batch import CaseBatch
from aetagger.document import Assertion
from aetagger.labels import CONDITIONS, NON_CLINICAL

_ASSERTIONS: dict[str, Assertion] = {name: name for name in get_args(Assertion)}
_ASSERTIONS |= {"normal": "negated", "negative_result": "negated"}


def assert_mentions(cases: CaseBatch) -> None:
    """The assertion step: set each clinical mention's assertion, and the cue that decided it."""
    batch, spans = cases.batch, cases.spans
    matches, _, verdicts = cases.cues.scopes(batch)
    cases.assertions[~cases.having(*NON_CLINICAL)] = "present"

    found = np.maximum(verdicts[OPENING].take(spans.first), verdicts[CLOSING].take(spans.stop - 1))
    decided = found.nonzero()[0]
    for index, verdict in zip(decided.tolist(), found.take(decided).tolist(), strict=True):
        number, cue = divmod(verdict, 1 << TOPIC_SHIFT)
        topic = TOPICS[number - 1]
        meaning = cases.scheme.meaning(spans.labels[spans.label_ids[index]])
        first, stop = matches.first[cue], matches.stop[cue]
        if topic == "normal":
            # "Afebrile" is no event, but is true as a status; an "afebrile seizure" happened.
            if meaning not in CONDITIONS or spans.stop[index] != stop:
                continue
        elif meaning in NON_CLINICAL or (topic == "negative_result" and meaning == "test"):
            continue
        cases.assertions[index] = _ASSERTIONS[topic]
        cases.assertion_cues[index] = batch.text[batch.starts[first] : batch.ends[stop - 1]]
