"""Reads the words around a time: what it counts from, and whether something starts or ends then."""

import numpy as np

from aetagger.cases.times import word_marks as marked
from aetagger.cases.times.pairs import DATE, HEADS_PER_SIDE
from aetagger.cases.times.runs import (
    DENIED,
    FIRST,
    REMOTE,
    ROLE,
    SENTENCE,
    STANDING,
    STOP,
    TEXT,
    VACCINATION,
    mark_at,
    marks_in,
)
from aetagger.cases.times.word_marks import set_of
from aetagger.kernels import Bytes, Floats, Ints, kernel

(
    DATES_EXPOSURE,  # "vaccinated on 3 May", "On 3 May she started X"
    DATES_REPORT,  # "Information was received from a nurse on 3 May"
    NAMES_EXPOSURE,  # "2 days after" goes on "her second dose"
    NAMES_NOTHING,  # "2 days after" goes on ", she had a rash"
    FOLLOWS_EXPOSURE,  # the story has reached the exposure, and no time since
    FOLLOWS_TIME,  # the time before is close enough to count from
    RESTATES,  # "On 5 May, two days later," names one day twice
    NAMES_CHANGE,  # "2 days after" goes on "the drug was stopped"
    FOLLOWS_CHANGE,  # "X was stopped. Two days later"
) = (1 << bit for bit in range(9))

_REACH, _OBJECT_REACH = 14, 7
_FOLLOWING_SENTENCES = 2
# Below even odds, since the annotators left many events with no time. Chosen on validation data.
_LEAST_SCORE = -0.5
_ENDS = set_of(marked.ENDING, marked.RELIEF)
_OTHER_MATTERS = _ENDS | set_of(
    marked.EVENT, marked.ONSET, marked.REPORTING, marked.BUT, marked.BEFORE
)
_REPORTS = set_of(marked.REPORTING)
_OPENS_CLAUSE = set_of(
    marked.COMMA, marked.BREAK, marked.EDGE, marked.CLOSER, marked.PERSON, marked.ONSET,
    marked.EVENT, marked.HAD, marked.AND, marked.COLON,
)  # fmt: skip
_OPENS_DATED = set_of(marked.BREAK, marked.WHO, marked.COMMA)  # "who on 3 May was vaccinated"
_LISTS_DATES = set_of(marked.COMMA, marked.AND, marked.ON)
_FOLLOWS_DATES = _LISTS_DATES | set_of(marked.TIME, marked.BREAK)
# What parts a time from an exposure before it, an exposure after it, or the object of its "after".
_NOT_AFTER_EXPOSURE = _OTHER_MATTERS | set_of(marked.AND, marked.BREAK, marked.THEN)
_NOT_BEFORE_EXPOSURE = _OTHER_MATTERS | set_of(marked.AFTER, marked.TREATING, marked.BREAK)
_LEAVES_OBJECT = _ENDS | set_of(marked.COMMA, marked.BREAK, marked.EVENT, marked.ONSET)
_CHANGES = set_of(marked.ENDING, marked.CHANGING)
_BESIDE_DRUG = marked.ATTRIBUTES | set_of(
    marked.DRUG, marked.DOSE, marked.THERAPY, marked.THE, marked.OF, marked.BE, marked.HAD
)
_STARTS = set_of(marked.ONSET, marked.GIVING)  # GIVING has "began" and "started"
_TELLS_START = _STARTS | set_of(marked.WHO, marked.HAD, marked.COMMA, marked.ON)


@kernel
def _is_changed(marks: Bytes, exposures: Bytes, token: int, low: int, high: int) -> bool:
    """Say whether the exposure at `token` is a drug that is being stopped or altered."""
    if not exposures[token] or exposures[token] == VACCINATION:
        return False
    for end in (max(token - _OBJECT_REACH, low) - 1, min(token + _OBJECT_REACH, high)):
        step = 1 if end > token else -1
        for near in range(token + step, end, step):
            if _CHANGES >> marks[near] & 1:
                return True
            if not _BESIDE_DRUG >> marks[near] & 1:
                break
    return False


@kernel
def _reaches_exposure(
    marks: Bytes, exposures: Bytes, start: int, end: int, low: int, stops: int
) -> bool:
    """Walk from `start` towards `end`, and say whether an exposure comes before any of `stops`."""
    for token in range(start, end, 1 if end > start else -1):
        if stops >> marks[token] & 1:
            return False
        if exposures[token]:
            return not marks_in(marks, max(token - 3, low), token) & _ENDS  # "stopped X"
    return False


@kernel
def read_contexts(
    marks: Bytes, exposures: Bytes, sentences: Ints, texts: Ints, times: Ints
) -> Ints:
    """Return each time's flags."""
    flags = np.zeros(len(times), np.int32)
    previous = -1
    for row in range(len(times)):
        first, stop, sentence = times[row, FIRST], times[row, STOP], times[row, SENTENCE]
        if times[row, ROLE] == marked.PLAIN:
            continue
        if previous >= 0 and times[previous, TEXT] != times[row, TEXT]:
            previous = -1
        low, high = sentences[sentence], sentences[sentence + 1]
        if times[row, ROLE] == DATE:
            back, onward = max(first - _REACH, low), min(stop + _REACH, high)
            if previous >= 0:
                back = max(back, times[previous, STOP])
            for later in range(row + 1, min(row + 3, len(times))):
                if times[later, ROLE] != marked.PLAIN:
                    onward = min(onward, times[later, FIRST])
            # "on 3 May, 4 June and 5 July.", but not "on 3 May and on 4 May, she had a rash"
            listed = (
                previous >= 0
                and flags[previous] & DATES_EXPOSURE
                and back == times[previous, STOP]
                and not marks_in(marks, back, first) & ~_LISTS_DATES
                and not marks_in(marks, stop, min(stop + 2, high)) & ~_FOLLOWS_DATES
            )
            # "On the morning of 3 May", but not "Report received on 3 May"
            opens = first - low <= 4 and not marks_in(marks, low, first) & _OTHER_MATTERS
            opens |= first - low >= 2 and _OPENS_DATED >> marks[first - 2] & 1 == 1
            if (
                _reaches_exposure(marks, exposures, first - 1, back - 1, low, _NOT_AFTER_EXPOSURE)
                or (
                    opens
                    and _reaches_exposure(marks, exposures, stop, onward, low, _NOT_BEFORE_EXPOSURE)
                )
                or listed
            ):
                flags[row] |= DATES_EXPOSURE
            elif marks_in(marks, max(first - 2 * _REACH, low), first) & _OTHER_MATTERS == _REPORTS:
                flags[row] |= DATES_REPORT
        elif _OPENS_CLAUSE >> mark_at(marks, stop, low, high) & 1:
            flags[row] |= NAMES_NOTHING
        elif _reaches_exposure(
            marks, exposures, stop, min(stop + _OBJECT_REACH, high), low, _LEAVES_OBJECT
        ):
            flags[row] |= NAMES_EXPOSURE
        if times[row, ROLE] != DATE:
            for token in range(stop - 1, min(stop + _OBJECT_REACH, high)):
                if exposures[token]:
                    flags[row] |= NAMES_CHANGE * _is_changed(marks, exposures, token, low, high)
                if exposures[token] or _OPENS_CLAUSE >> marks[token] & 1:
                    break

        text_start = texts[times[row, TEXT]]
        since = max(text_start, sentences[max(sentence - _FOLLOWING_SENTENCES, 0)])
        if previous >= 0 and times[previous, FIRST] >= since:
            flags[row] |= FOLLOWS_TIME
            if times[previous, ROLE] == DATE and times[previous, STOP] + 1 == first > low:
                opens = times[previous, FIRST] - low <= 1 and marks[first - 1] == marked.COMMA
                flags[row] |= RESTATES * (opens or marks[first - 1] == marked.OPENER)
            since = sentences[times[previous, SENTENCE] + 1]
        elif low == text_start:
            flags[row] |= FOLLOWS_EXPOSURE
        if times[row, ROLE] != DATE:
            for token in range(first - 1, max(since, first - 6 * _REACH) - 1, -1):
                if exposures[token]:
                    changed = _is_changed(marks, exposures, token, text_start, first)
                    flags[row] |= FOLLOWS_CHANGE if changed else FOLLOWS_EXPOSURE
                    break
        previous = row
    return flags


@kernel
def choose_times(
    marks: Bytes,
    texts: Ints,
    mentions: Ints,
    times: Ints,
    flags: Ints,
    candidates: Ints,
    scores: Floats,
) -> Ints:
    """Return three rows: the events that have a time, that time, and whether they began then."""
    chosen = np.empty((3, len(mentions)), np.int32)
    count = 0
    for row in range(len(mentions)):
        time, best = -1, _LEAST_SCORE
        for column in range(candidates.shape[1]):
            if scores[row, column] > best:
                time, best = candidates[row, column], scores[row, column]
        # "a rash that began 3 days earlier" outranks any other time.
        following = candidates[row, HEADS_PER_SIDE]
        if following >= 0:
            between = marks_in(marks, mentions[row, STOP], times[following, FIRST])
            if between & _STARTS and not between & ~_TELLS_START:
                time = following
        if time < 0:
            continue
        # A past, imagined or other person's event does not follow on from the story's last time.
        stands_apart = flags[time] & DATES_REPORT != 0 or mentions[row, STANDING] == REMOTE
        if stands_apart and times[time, SENTENCE] < mentions[row, SENTENCE]:
            continue
        # "Vaccinated on 3 May and had a rash" does not say when the rash began.
        began = mentions[row, STANDING] != DENIED and not flags[time] & DATES_EXPOSURE
        first, stop, told = mentions[row, FIRST], mentions[row, STOP], times[time, FIRST]
        low, high = texts[mentions[row, TEXT]], texts[mentions[row, TEXT] + 1]
        if told - 2 >= low and marks[told - 2] == marked.ON and marks[told - 1] == marked.OF:
            began = False  # "as of"
        for token in range(stop, min(stop + 3, high)):  # "on 3 May the rash had gone"
            if marks[token] != marked.BE and marks[token] != marked.HAD:
                began &= not _ENDS >> marks[token] & 1
                break
        start, end = max(min(first, told) - 2, low), max(first, told)
        # Nor do "the rash resolved on 3 May" and "admitted on 3 May with a rash".
        older, visit = False, flags[time] & DATES_REPORT != 0
        for token in range(start, end):
            mark = marks[token]
            visit |= mark == marked.REPORTING
            if _ENDS >> mark & 1 or (visit and told < first and mark in (marked.WITH, marked.FOR)):
                older = True
            elif mark in (marked.ONSET, marked.BREAK):
                older = visit = False
        chosen[0, count], chosen[1, count], chosen[2, count] = row, time, began and not older
        count += 1
    return chosen[:, :count]
