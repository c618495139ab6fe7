"""Decides whether each mention is present, or is negated, possible, past or someone else's."""

from typing import get_args

import numpy as np

from aetagger.analysis.cues import Cues
from aetagger.analysis.scopes import CLOSING, OPENING, TOPIC_SHIFT, TOPICS
from aetagger.document import Assertion
from aetagger.labels import CONDITION_LABELS, NON_CLINICAL_LABELS
from aetagger.text.batch import Batch
from aetagger.text.spans import Spans

# A test with a negative result was still done.
TEST_LABELS = frozenset({"Lab", "investigation"})

_ASSERTIONS: dict[str, Assertion] = {name: name for name in get_args(Assertion)}
_ASSERTIONS |= {"normal": "negated", "negative_result": "negated"}


def assert_spans(
    batch: Batch, spans: Spans, *, cues: Cues | None = None
) -> tuple[list[Assertion | None], list[str | None]]:
    """Return each span's assertion, and the cue that made it other than present.

    Both are None for doses, times and the other labels that are not clinical.
    """
    matches, _, verdicts = (cues or Cues.load()).scopes(batch)
    defaults: list[Assertion | None] = [
        None if label in NON_CLINICAL_LABELS else "present" for label in spans.labels
    ]
    assertions = list(map(defaults.__getitem__, spans.label_ids.tolist()))
    cue_texts: list[str | None] = [None] * len(assertions)

    found = np.maximum(verdicts[OPENING].take(spans.first), verdicts[CLOSING].take(spans.stop - 1))
    decided = found.nonzero()[0]
    for index, verdict in zip(decided.tolist(), found.take(decided).tolist(), strict=True):
        number, cue = divmod(verdict, 1 << TOPIC_SHIFT)
        topic, label = TOPICS[number - 1], spans.labels[spans.label_ids[index]]
        first, stop = matches.first[cue], matches.stop[cue]
        if topic == "normal":
            # "Afebrile" is no event, but is true as a status; an "afebrile seizure" happened.
            if label not in CONDITION_LABELS or spans.stop[index] != stop:
                continue
        elif label in NON_CLINICAL_LABELS or (topic == "negative_result" and label in TEST_LABELS):
            continue
        assertions[index] = _ASSERTIONS[topic]
        cue_texts[index] = batch.text[batch.starts[first] : batch.ends[stop - 1]]
    return assertions, cue_texts
