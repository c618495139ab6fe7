"""A batch's mentions, times and linking words as flat arrays, shared by links and the timeline."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from aetagger.cases import word_marks as marked
from aetagger.cases.runs import (
    ACTUAL,
    DENIED,
    FIRST,
    NO_EXPOSURE,
    REMOTE,
    ROLE,
    SOME_EXPOSURE,
    STOP,
    VACCINATION,
    tabulate_runs,
)
from aetagger.cases.suspects import judge_drugs
from aetagger.cases.times import FoundTimes, classify_words, find_times
from aetagger.cases.word_marks import DOSE, DRUG, PLAIN, SITE, TIME, VACCINE
from aetagger.document import Assertion
from aetagger.kernels import Bytes, Ints, kernel
from aetagger.labels import DRUG_LABELS, EVENT_LABELS
from aetagger.text.batch import Batch
from aetagger.text.spans import Spans

_STANDINGS = {
    None: ACTUAL,
    "present": ACTUAL,
    "possible": ACTUAL,
    "negated": DENIED,
} | dict.fromkeys(("hypothetical", "historical", "other_person"), REMOTE)
_ROLES = {
    **dict.fromkeys(DRUG_LABELS, DRUG),
    **dict.fromkeys(EVENT_LABELS, marked.EVENT),
    "Dosage": marked.DOSAGE,
    "Route": marked.ROUTE,
    "Frequency": marked.FREQUENCY,
    "Duration": marked.DURATION,
    "Indication": marked.INDICATION,
    "Vaccine": VACCINE,
}


class Scene(NamedTuple):
    """`mentions` and `verdicts` follow the spans; `marks` and `exposures` follow the tokens."""

    batch: Batch
    mentions: Ints
    verdicts: Bytes
    times: FoundTimes
    marks: Bytes
    exposures: Bytes

    @classmethod
    def of(
        cls, batch: Batch, spans: Spans, assertions: Sequence[Assertion | None] | None = None
    ) -> "Scene":
        """`spans` must be sorted by their first token. Without `assertions`, all are present."""
        times = find_times(batch)
        standings = bytearray(map(_STANDINGS.__getitem__, assertions) if assertions else len(spans))
        mentions = tabulate_runs(
            spans.first,
            spans.stop,
            _roles(spans.labels).take(spans.label_ids),
            np.frombuffer(standings, np.uint8),
            batch.sentence_bounds,
            batch.document_bounds,
        )
        words = batch.get(classify_words)[1]
        marks, exposures = _mark(words, batch.document_bounds, mentions, times.first, times.stop)
        verdicts = judge_drugs(marks, exposures, batch.words.ids, batch.sentence_bounds, mentions)
        return cls(batch, mentions, verdicts, times, marks, exposures)


@lru_cache(maxsize=64)
def _roles(labels: tuple[str, ...]) -> Bytes:
    return np.array([_ROLES.get(label, PLAIN) for label in labels], np.uint8)


@kernel
def _mark(
    words: Bytes, texts: Ints, mentions: Ints, time_first: Ints, time_stop: Ints
) -> tuple[Bytes, Bytes]:
    """Return each token's mark and exposure, and give vaccines the role of other drugs."""
    marks = np.empty(len(words), np.uint8)
    exposures = np.empty(len(words), np.uint8)
    for text in range(len(texts) - 1):
        for token in range(texts[text], texts[text + 1]):
            marks[token] = word = words[token]
            exposures[token] = VACCINATION * (word == VACCINE) + SOME_EXPOSURE * (word == DOSE)
            if word == SITE and token > texts[text]:
                exposures[token - 1] = NO_EXPOSURE
    for time in range(len(time_first)):
        for token in range(time_first[time], time_stop[time]):
            if marks[token] != marked.BEFORE:
                marks[token] = TIME
    for row in range(len(mentions)):
        first, role, exposure = mentions[row, FIRST], mentions[row, ROLE], NO_EXPOSURE
        if role == VACCINE:
            role, exposure = DRUG, VACCINATION
            mentions[row, ROLE] = DRUG
        if role == PLAIN or first == mentions[row, STOP]:
            continue
        for token in range(first, mentions[row, STOP]):
            marks[token] = role
            exposures[token] = max(exposure, exposures[token]) if role == DRUG else NO_EXPOSURE
    return marks, exposures
