"""A batch's mentions, times and linking words as flat arrays, shared by links and the timeline."""

from typing import NamedTuple

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.times import word_marks as marked
from aetagger.cases.times.finding import FoundTimes, classify_words, find_times
from aetagger.cases.times.runs import (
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
from aetagger.cases.times.suspects import judge_drugs
from aetagger.cases.times.word_marks import DOSE, DRUG, PLAIN, SITE, TIME, VACCINE
from aetagger.kernels import Bytes, Ints, kernel
from aetagger.labels import Meaning
from aetagger.text.batch import Batch

_STANDINGS = {
    None: ACTUAL,
    "present": ACTUAL,
    "possible": ACTUAL,
    "negated": DENIED,
} | dict.fromkeys(("hypothetical", "historical", "other_person"), REMOTE)
_ROLES: dict[Meaning | None, int] = {
    "drug": DRUG,
    "vaccine": VACCINE,
    "event": marked.EVENT,
    "dosage": marked.DOSAGE,
    "route": marked.ROUTE,
    "frequency": marked.FREQUENCY,
    "duration": marked.DURATION,
    "indication": marked.INDICATION,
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
    def of(cls, cases: CaseBatch) -> "Scene":
        """Mentions with no assertion count as present."""
        batch, spans = cases.batch, cases.spans
        times = find_times(batch)
        standings = bytearray(map(_STANDINGS.__getitem__, cases.assertions))
        roles = [_ROLES.get(cases.scheme.meaning(label), PLAIN) for label in spans.labels]
        mentions = tabulate_runs(
            spans.first,
            spans.stop,
            np.array(roles, np.uint8).take(spans.label_ids),
            np.frombuffer(standings, np.uint8),
            batch.sentence_bounds,
            batch.document_bounds,
        )
        words = batch.get(classify_words)[1]
        marks, exposures = _mark(words, batch.document_bounds, mentions, times.first, times.stop)
        verdicts = judge_drugs(marks, exposures, batch.words.ids, batch.sentence_bounds, mentions)
        return cls(batch, mentions, verdicts, times, marks, exposures)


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
