"""Decides whether each mention is present, or is negated, possible, past or someone else's."""

from typing import cast

import numpy as np

from aetagger.analysis.cues import Cues
from aetagger.analysis.scopes import CLOSING, OPENING, TOPIC_SHIFT, TOPICS
from aetagger.document import Assertion
from aetagger.labels import NON_CLINICAL_LABELS
from aetagger.text.batch import Batch
from aetagger.text.spans import Spans

# A test with a negative result was still done.
TEST_LABELS = frozenset({"Lab", "investigation"})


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
    if len(decided):
        topics, deciders = np.divmod(found.take(decided), 1 << TOPIC_SHIFT)
        texts = batch.slices(matches.first.take(deciders), matches.stop.take(deciders))
        for index, number, text in zip(decided.tolist(), topics.tolist(), texts, strict=True):
            topic = TOPICS[number - 1]
            if topic == "negative_result":
                if spans.labels[spans.label_ids[index]] in TEST_LABELS:
                    continue
                topic = "negated"
            if assertions[index]:
                assertions[index], cue_texts[index] = cast(Assertion, topic), text
    return assertions, cue_texts
