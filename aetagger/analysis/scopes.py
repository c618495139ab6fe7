"""Works out how far each cue reaches. What the cues are is data: see `analysis.cues`."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from aetagger.kernels import Bytes, Ints, kernel
from aetagger.text.tokens import GLUED, NEW_LINE

# Where scopes overlap, the later topic wins.
TOPICS = (
    *("normal", "historical", "possible", "hypothetical", "other_person"),
    *("negative_result", "negated"),
)
HISTORY, HEDGE, NEGATION = range(3)
_STATE_ROWS = (NEGATION, HISTORY, HEDGE, HEDGE, HISTORY, NEGATION, NEGATION)
STATES = ("", "scope", "cue")
_IN_SCOPE, _IN_CUE = 1, 2

# What a phrase is to one topic. From FALSE on, it is a cue or looks like one.
KINDS = (
    *("", "exempt", "stop", "dash", "colon", "comma", "or", "open", "close"),
    *("terminator", "clause", "detail", "cancel", "false", "marker", "next"),
    *("item", "either", "before", "list", "within", "after", "after_list"),
)
NOTHING, EXEMPT, STOP, DASH, COLON, COMMA, OR, OPEN, CLOSE = range(9)
TERMINATOR, CLAUSE, DETAIL, CANCEL, FALSE, MARKER, NEXT = range(9, 16)
ITEM, EITHER, BEFORE, LIST, WITHIN, AFTER, AFTER_LIST = range(16, 23)

# A verdict is (topic + 1) << TOPIC_SHIFT | match, so the greater of two wins; 0 is none.
TOPIC_SHIFT = 27
OPENING, CLOSING = range(2)

# Lengths in tokens. A bare item of a list only names a finding; a label is a field's, in a form.
_LONGEST_ITEM = 12
_BARE_ITEM = 4
_LONGEST_LABEL = 6
_LONGEST_CLAUSE = 40
_NONE = 1 << 30
# Places share one integer type, so that each kernel is compiled once.
_wide = cast(Callable[[Any], int], np.int64)


@kernel
def _reach(first: Ints, stop: Ints, kinds: Bytes, cue: int, start: int, limit: int) -> int:
    """Return the end of the scope that begins at `start`, or 0 if the cue turns out to be void."""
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
        if place == start and role == EXEMPT:
            return 0
        if place < start or role <= EXEMPT:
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
            runs_on = kind == LIST
        if role == COMMA:
            if place == start and kind == LIST:  # "no history, rash ..."
                return start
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
            return 0 if comma == _NONE else min(doubt, comma)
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
    end, match = _wide(first[cue]), cue - 1
    # "A link to the stroke cannot be excluded" leaves no doubt about the stroke.
    for earlier in range(max(cue - _LONGEST_CLAUSE, 0), cue):
        if kinds[earlier] == CANCEL and first[earlier] >= limit:
            return end
    while match >= 0 and stop[match] == end > limit and kinds[match] in (CLAUSE, COLON, DASH):
        end, match = first[match], match - 1
    while True:
        while match >= 0 and kinds[match] in (NOTHING, EXEMPT, DETAIL):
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
def _next_pause(first: Ints, kinds: Bytes, cue: int, limit: int) -> tuple[int, int]:
    """Return the place and kind of the first mark that ends a clause, or else the limit."""
    for match in range(cue + 1, len(first)):
        if first[match] >= limit:
            break
        if kinds[match] in (STOP, COLON, CLOSE):
            return first[match], kinds[match]
    return limit, NOTHING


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
            opener, limit = _wide(bounds[sentence]), _wide(bounds[sentence + 1])
            verdict = (topic + 1) << TOPIC_SHIFT | cue
            begin, start = _wide(first[cue]), _wide(stop[cue])
            end = start
            following, distance = STOP, limit - start
            if cue + 1 < len(first) and first[cue + 1] < limit:
                following, distance = kinds[cue + 1], first[cue + 1] - start
            asked = cue > 0 and stop[cue - 1] == begin and kinds[cue - 1] == COLON
            # With nothing after it, a cue may answer what came before: "fever denied".
            if kind == EITHER:
                reverses = distance == 0 and STOP <= following <= DETAIL
            elif start - begin > 1:
                reverses = False
            elif distance == 0 and following in (STOP, COMMA, CLOSE):
                reverses = True
            else:  # "Fever: No  Rash: Yes", where both colons are spaced alike, unlike "10:30"
                pause, mark = _next_pause(first, kinds, cue, min(limit, start + _LONGEST_LABEL))
                labelled = asked and mark == COLON and start < pause
                reverses = labelled and (pause + 1 == limit or gaps[pause + 1] == gaps[begin])

            if kind in (MARKER, NEXT):
                end = _next_pause(first, kinds, cue, min(limit, start + _LONGEST_CLAUSE))[0]
                if kind == NEXT and _reach(first, stop, kinds, cue, start, limit) > start:
                    verdicts[OPENING, start] = verdict
                    if following == OR and distance == 1 and stop[cue + 1] < limit:
                        verdicts[OPENING, stop[cue + 1]] = verdict
            elif kind == WITHIN:
                verdicts[OPENING, begin:start] = verdict
            elif kind >= AFTER or reverses:
                if asked and begin == opener and gaps[begin] <= NEW_LINE:  # "Fever? No"
                    opener = _wide(bounds[sentence - 1])
                begin = _reach_back(first, stop, kinds, cue, opener, verdicts[CLOSING], verdict)
                verdicts[CLOSING, start - 1] = verdict
                if kind < AFTER:
                    verdicts[OPENING, first[cue]] = verdict
            else:
                if distance == 0 and following in (COLON, DASH):  # a heading
                    start += 1
                    if start == limit < len(gaps) and gaps[start] == NEW_LINE:
                        limit = _wide(bounds[sentence + 2])
                end = _reach(first, stop, kinds, cue, start, limit)
                for token in range(begin, end):
                    verdicts[OPENING, token] = verdict
            row = states[_STATE_ROWS[topic]]
            for token in range(begin, end):
                state = _IN_CUE if first[cue] <= token < stop[cue] else _IN_SCOPE
                row[token] = max(row[token], state)
    return states, verdicts
