"""Works out how far each cue reaches. What the cues are is data: see `analysis.cues`."""

import numpy as np

from aetagger.kernels import Bytes, Ints, kernel
from aetagger.text.tokens import GLUED, NEW_LINE

# Where scopes overlap, the later topic wins.
TOPICS = ("historical", "possible", "hypothetical", "other_person", "negative_result", "negated")
HISTORY, HEDGE, NEGATION = range(3)
_STATE_ROWS = (HISTORY, HEDGE, HEDGE, HISTORY, NEGATION, NEGATION)
STATES = ("", "scope", "cue")
_IN_SCOPE, _IN_CUE = 1, 2

# What a phrase is to one topic. From FALSE on, it is a cue or looks like one.
KINDS = (
    *("", "stop", "dash", "colon", "comma", "or", "open", "close"),
    *("terminator", "clause", "detail", "cancel"),
    *("false", "marker", "next", "item", "before", "list", "within", "after", "after_list"),
)
NOTHING, STOP, DASH, COLON, COMMA, OR, OPEN, CLOSE = range(8)
TERMINATOR, CLAUSE, DETAIL, CANCEL = range(8, 12)
FALSE, MARKER, NEXT, ITEM, BEFORE, LIST, WITHIN, AFTER, AFTER_LIST = range(12, 21)

# A verdict is (topic + 1) << TOPIC_SHIFT | match, so the greater of two wins; 0 is none.
TOPIC_SHIFT = 28
OPENING, CLOSING = range(2)

# Lengths in tokens: of any item in a list, of one that only names a finding, and of a clause.
_LONGEST_ITEM = 12
_BARE_ITEM = 4
_LONGEST_CLAUSE = 40
_NONE = 1 << 30


@kernel
def _reach(first: Ints, stop: Ints, kinds: Bytes, cue: int, start: int, limit: int) -> int:
    """Return where the scope of a cue that precedes it ends. `start` is where it begins."""
    kind = kinds[cue]
    listed = cue > 0 and kinds[cue - 1] == COMMA and stop[cue - 1] == first[cue]
    # "Rash, no fever, headache" denies one thing; "no fever, chills" denies both.
    runs_on = kind == LIST or (kind == BEFORE and not listed)
    longest = _LONGEST_ITEM * (2 if kind == LIST else 1)
    item = start  # where the current item begins
    comma = _NONE  # the comma before it, unless "or" has tied it to the list
    doubt = _NONE  # where the scope ends, unless "or" is still to come
    detailed = False
    depth = 0
    for match in range(cue + 1, len(first) + 1):
        place = min(first[match], limit) if match < len(first) else limit
        role = kinds[match] if place < limit else STOP
        if place < start or role == NOTHING:
            continue
        if depth and role != STOP:
            depth += (role == OPEN) - (role == CLOSE)
            item = stop[match]
            continue
        if place - item > longest:
            return min(doubt, comma, item + longest)
        if role == DETAIL or (place - item > _BARE_ITEM and kind != LIST):
            doubt = min(doubt, comma)
            detailed = role == DETAIL and comma != _NONE and place > item
        if role == COMMA:
            if not runs_on:
                doubt = min(doubt, place)
            item, comma, detailed = stop[match], place, False
        elif role == OR:
            if not detailed:  # "no fever, rash on arms or legs" is not one list
                doubt = comma = _NONE
                runs_on = kind == LIST
            item = stop[match]
        elif role == OPEN:
            depth = 1
        elif role == CANCEL:
            return start if comma == _NONE else min(doubt, comma)
        elif role in (CLAUSE, COLON) or role >= FALSE:
            return min(doubt, comma, place)
        elif role != DETAIL:
            return min(doubt, place)
    return limit


@kernel
def _reach_back(
    first: Ints, stop: Ints, kinds: Bytes, cue: int, limit: int, closing: Ints, verdict: int
) -> int:
    """Give the verdict to the items that a cue follows, and return where they begin."""
    end, match = first[cue], cue - 1
    while match >= 0 and stop[match] == end > limit and kinds[match] in (CLAUSE, COLON, DASH):
        end, match = first[match], match - 1
    while True:
        while match >= 0 and kinds[match] == NOTHING:
            match -= 1
        begin = max(stop[match], limit) if match >= 0 else limit
        if begin < end:
            closing[end - 1] = max(closing[end - 1], verdict)
        if begin == limit or end - begin > _BARE_ITEM:
            return max(begin, end - _LONGEST_ITEM)
        if kinds[match] != OR and (kinds[match] != COMMA or kinds[cue] != AFTER_LIST):
            return begin
        end, match = first[match], match - 1


@kernel
def find_scopes(
    first: Ints, stop: Ints, values: Ints, roles: Bytes, bounds: Ints, gaps: Bytes
) -> tuple[Ints, Ints]:
    """Return the states, of shape (3, tokens), and the verdicts, of shape (2, tokens).

    The first three arguments are the matches of all phrases, and `roles[topic, value]` is a
    match's kind. A mention takes the OPENING verdict of its first token or the CLOSING verdict
    of its last.
    """
    states = np.zeros((3, len(gaps)), np.int32)
    verdicts = np.zeros((2, len(gaps)), np.int32)
    kinds = np.empty(len(first), np.uint8)
    for topic in range(len(roles)):
        for match in range(len(first)):
            kinds[match] = roles[topic, values[match]]
            if kinds[match] == DASH and stop[match] < len(gaps):
                hyphen = gaps[first[match]] == GLUED and gaps[stop[match]] == GLUED
                kinds[match] = NOTHING if hyphen else DASH
        sentence = 0
        for cue in range(len(first)):
            kind = kinds[cue]
            if kind <= FALSE:
                continue
            while bounds[sentence + 1] <= first[cue]:
                sentence += 1
            opener, limit = np.int64(bounds[sentence]), np.int64(bounds[sentence + 1])
            verdict = (topic + 1) << TOPIC_SHIFT | cue
            begin, start = np.int64(first[cue]), np.int64(stop[cue])
            end = start
            following, distance = STOP, limit - start
            if cue + 1 < len(first) and first[cue + 1] < limit:
                following, distance = kinds[cue + 1], first[cue + 1] - start
            asked = cue > 0 and stop[cue - 1] == begin and kinds[cue - 1] in (COLON, DASH)

            if kind in (MARKER, NEXT):
                end = min(limit, start + _LONGEST_CLAUSE)
                for match in range(cue + 1, len(first)):
                    if first[match] >= end or kinds[match] in (STOP, COLON, CLOSE):
                        end = min(end, first[match])
                        break
                if kind == NEXT and _reach(first, stop, kinds, cue, start, limit) > start:
                    verdicts[OPENING, start] = verdict
            elif kind == WITHIN:
                verdicts[OPENING, begin] = verdict
            elif (
                kind >= AFTER
                or (distance == 0 and following in (STOP, COMMA, CLOSE))
                # A form: "Fever: No  Rash: Yes".
                or (asked and following == COLON and 0 < distance < _BARE_ITEM)
            ):
                if asked and begin == opener and gaps[begin] < NEW_LINE:  # "Fever? No"
                    opener = np.int64(bounds[sentence - 1])
                begin = _reach_back(first, stop, kinds, cue, opener, verdicts[CLOSING], verdict)
                verdicts[CLOSING, start - 1] = verdict
                if kind < AFTER:
                    verdicts[OPENING, first[cue]] = verdict
            else:
                if distance == 0 and following in (COLON, DASH):  # a heading
                    start += 1
                    if start == limit < len(gaps) and gaps[start] == NEW_LINE:
                        limit = np.int64(bounds[sentence + 2])
                end = _reach(first, stop, kinds, cue, start, limit)
                for token in range(begin, end):
                    verdicts[OPENING, token] = verdict
            row = states[_STATE_ROWS[topic]]
            for token in range(begin, end):
                state = _IN_CUE if first[cue] <= token < stop[cue] else _IN_SCOPE
                row[token] = max(row[token], state)
    return states, verdicts
