"""Tells the products that a narrative blames from its remedies and concomitant drugs."""

import numpy as np

from aetagger.cases.times import word_marks as marked
from aetagger.cases.times.runs import (
    ACTUAL,
    DENIED,
    FIRST,
    ROLE,
    SENTENCE,
    SOME_EXPOSURE,
    STANDING,
    STOP,
    TEXT,
    VACCINATION,
    mark_at,
)
from aetagger.cases.times.word_marks import set_of
from aetagger.kernels import Bytes, Ints, kernel

# The events that a drug may be linked to: none, those after it in its sentence, any in its
# sentence, or also those of other sentences.
CLEARED, REMEDY, POSSIBLE, SUSPECT = range(4)
_LOOK_BACK, _LOOK_AHEAD = 30, 8

_BLAMING = set_of(marked.AFTER, marked.WHILE, marked.CAUSE)
_PROVIDING = set_of(marked.GIVING, marked.TREATING, marked.RELIEF, marked.ENDING)
_REPLACES = set_of(marked.CHANGING, marked.TO)
_CLAUSE_LIMITS = set_of(marked.EVENT, marked.EDGE, marked.ONSET)
_FILLERS = marked.ATTRIBUTES | set_of(
    marked.DRUG, marked.PLAIN, marked.AND, marked.COMMA, marked.BE, marked.THE, marked.DASH
)


@kernel
def _judge(
    marks: Bytes, drug: Ints, low: int, high: int, had_event: bool, had_suspect: bool
) -> int:
    """Read the clause of a drug that is no vaccine, within the sentence from `low` to `high`."""
    before = nearest = 0  # the marks back to the clause's start, and the first cue among them
    for token in range(drug[FIRST] - 1, drug[FIRST] - _LOOK_BACK, -1):
        mark = 1 << mark_at(marks, token, low, high)
        if mark & _CLAUSE_LIMITS:
            break
        # "who was treated with", "had received" and "in a man given" tell what came first.
        if nearest & _PROVIDING and (
            mark & (_BLAMING | 1 << marked.WHO | 1 << marked.HAD)
            or (mark == 1 << marked.IN and before >> marked.PERSON & 1)
        ):
            nearest = 1 << marked.AFTER
        if nearest and mark & (1 << marked.AND | 1 << marked.COMMA | 1 << marked.BREAK):
            break
        nearest = nearest or mark & (_BLAMING | _PROVIDING | 1 << marked.ALONGSIDE)
        before |= mark

    after = 0  # the marks up to the next event
    treats = given = meets_event = False
    for token in range(drug[STOP], drug[STOP] + _LOOK_AHEAD):
        mark = 1 << mark_at(marks, token, low, high)
        if mark & (1 << marked.EVENT | 1 << marked.EDGE):
            links = after & ~(_FILLERS | 1 << marked.GIVING | 1 << marked.TO)
            meets_event = mark == 1 << marked.EVENT
            treats = meets_event and links in (
                1 << marked.FOR,
                1 << marked.RELIEF,
                1 << marked.TREATING,
            )
            break
        given |= bool(mark & _PROVIDING & ~(1 << marked.ENDING)) and not after & ~_FILLERS
        after |= mark

    replaces = before & _REPLACES == _REPLACES and (had_event or meets_event)
    if replaces and not after >> marked.ONSET & 1:  # "switched to X because of a cough"
        return CLEARED
    if after >> marked.CAUSE & 1 and not after & (1 << marked.FOR | 1 << marked.DRUG):
        return REMEDY if had_event and nearest & _PROVIDING else SUSPECT
    if treats or (nearest == 1 << marked.ALONGSIDE and not after >> marked.ONSET & 1):
        return CLEARED
    # "Rash. She started X 12 days ago" goes back to what came first.
    if not had_event or (after >> marked.BEFORE & 1 and not had_suspect):
        return SUSPECT
    if nearest & _BLAMING or (not nearest and before == 1 << marked.ON):
        relieved = before & (1 << marked.RELIEF | 1 << marked.ENDING)
        return CLEARED if relieved else POSSIBLE if had_suspect else SUSPECT
    if after >> marked.ONSET & 1:
        return REMEDY
    stopped = nearest == 1 << marked.ENDING and not before >> marked.WITH & 1
    return CLEARED if had_suspect or given or (nearest and not stopped) else SUSPECT


@kernel
def judge_drugs(
    marks: Bytes, exposures: Bytes, word_ids: Ints, sentences: Ints, mentions: Ints
) -> Bytes:
    """Return a verdict for each mention. All but drugs are CLEARED.

    The tokens of suspects, wherever they are named again, are marked in `exposures`.
    """
    verdicts = np.zeros(len(mentions), np.uint8)
    suspect_in = np.zeros(
        len(marks), np.int32
    )  # for each word, the last text to suspect it, plus 1
    text = sentence = -1
    had_event = had_suspect = named_suspect = False
    for row in range(len(mentions)):
        mention = mentions[row]
        if mention[TEXT] != text:
            text, had_event, named_suspect = mention[TEXT], False, False
        if mention[SENTENCE] != sentence or mention[ROLE] == marked.EVENT:  # a list of drugs ends
            sentence, had_suspect = mention[SENTENCE], named_suspect
        if mention[ROLE] == marked.EVENT and mention[STANDING] == ACTUAL:
            had_event = True
        if mention[ROLE] != marked.DRUG or mention[STANDING] == DENIED:
            continue
        if mention[FIRST] == mention[STOP]:  # a labelled span over no token
            continue
        low, high = sentences[mention[SENTENCE]], sentences[mention[SENTENCE] + 1]
        verdict = _judge(marks, mention, low, high, bool(had_event), bool(had_suspect))
        for token in range(mention[FIRST], mention[STOP]):
            if exposures[token] == VACCINATION:
                verdict = SUSPECT
        if mention[STANDING] != ACTUAL:
            verdict = min(verdict, POSSIBLE)
        word = word_ids[mention[FIRST]]
        if verdict == SUSPECT:
            named_suspect, suspect_in[word] = True, text + 1
        if suspect_in[word] == text + 1:
            verdict = max(verdict, POSSIBLE)
            for token in range(mention[FIRST], mention[STOP]):
                exposures[token] = max(exposures[token], SOME_EXPOSURE)
        verdicts[row] = verdict
    return verdicts
