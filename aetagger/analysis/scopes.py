"""Works out how far each cue reaches. What the cues are is data: see `analysis.cues`.

The kernels take the matches of all phrases as `first` and `stop` tokens, with their `kinds` for
one topic. `cue` is the index of one match, and `limit` the token where its sentence ends.
"""

import numpy as np

from aetagger.analysis.cue_kinds import (
    CANNOT_START_MENTION,
    ENDS_CLAUSE,
    ENDS_HEADING,
    ENDS_ITEM,
    IS_IGNORED,
    JOINS_ANSWER,
    LOOKS_BACK,
    OPENS_SCOPE,
    SCOPES_ITS_CLAUSE,
    STARTS_CLAUSE,
    STAYS_IN_ITEM,
    CueKind,
)
from aetagger.kernels import Bytes, Ints, inner_kernel, kernel, wide
from aetagger.text.tokens import GLUED, NEW_LINE

# The rows of states that the feature groups read, and the row of each topic.
HISTORY, HEDGE, NEGATION = range(3)
_STATE_ROWS = (NEGATION, HISTORY, HEDGE, HEDGE, HISTORY, NEGATION, NEGATION)
STATES = ("", "scope", "cue")
_IN_SCOPE, _IN_CUE = 1, 2

# A claim on a token is (topic + 1) << TOPIC_SHIFT | cue, so the greater of two wins; 0 is none.
TOPIC_SHIFT = 27
OPENING, CLOSING = range(2)

# Lengths in tokens. A bare item of a list only names a finding; a label is a field's, in a form.
_LONGEST_ITEM = 12
_BARE_ITEM = 4
_LONGEST_LABEL = 6
_LONGEST_CLAUSE = 40
_NONE = 1 << 30


@inner_kernel
def _reach(first: Ints, stop: Ints, kinds: Bytes, cue: int, start: int, limit: int) -> int:
    """Return the end of the scope that begins at `start`, or 0 if the cue turns out to be void."""
    takes_list = kinds[cue] == CueKind.LIST
    listed = cue > 0 and kinds[cue - 1] == CueKind.COMMA and stop[cue - 1] == first[cue]
    # "Rash, no fever, headache" denies one thing; "no fever, chills" denies both.
    runs_on = takes_list or (kinds[cue] == CueKind.BEFORE and not listed)
    longest = _LONGEST_ITEM * (2 if takes_list else 1)
    item = start  # where the current item begins
    comma = _NONE  # the comma before it, unless "or" has tied it to the list
    doubt = _NONE  # where the scope ends, unless "or" is still to come
    detailed = False
    depth = 0
    for match in range(cue + 1, len(first) + 1):
        place = min(first[match], limit) if match < len(first) else limit
        kind = kinds[match] if place < limit else CueKind.STOP.value
        if place == start and kind == CueKind.EXEMPT:
            return 0
        if place < start or IS_IGNORED[kind]:
            continue
        if depth and kind != CueKind.STOP:
            depth += (kind == CueKind.OPEN) - (kind == CueKind.CLOSE)
            item = stop[match]
            continue
        if place - item > longest:
            return min(doubt, comma, item + longest)
        if kind == CueKind.DETAIL or (place - item > _BARE_ITEM and not takes_list):
            doubt = min(doubt, comma)
            detailed = kind == CueKind.DETAIL and comma != _NONE and place > item
            runs_on = takes_list
        if kind == CueKind.COMMA:
            if place == start and takes_list:  # "no history, rash ..."
                return start
            if not runs_on:
                doubt = min(doubt, place)
            item, comma, detailed = stop[match], place, False
        elif kind == CueKind.OR:
            if not detailed:  # "no fever, rash on arms or legs" is not one list
                doubt = comma = _NONE
                runs_on = takes_list
            item = stop[match]
        elif kind == CueKind.OPEN:
            depth = 1
        elif kind == CueKind.CANCEL:
            return 0 if comma == _NONE else min(doubt, comma)
        elif STARTS_CLAUSE[kind]:
            return min(doubt, comma, place)
        elif kind != CueKind.DETAIL:
            return min(doubt, place)
    return limit


@inner_kernel
def _reach_back(
    first: Ints, stop: Ints, kinds: Bytes, cue: int, opener: int, closing: Ints, claim: int
) -> int:
    """Claim the items between the sentence's `opener` and a cue, and return where they begin."""
    end, match = wide(first[cue]), cue - 1
    # "A link to the stroke cannot be excluded" leaves no doubt about the stroke.
    for earlier in range(max(cue - _LONGEST_CLAUSE, 0), cue):
        if kinds[earlier] == CueKind.CANCEL and first[earlier] >= opener:
            return end
    while match >= 0 and stop[match] == end > opener and JOINS_ANSWER[kinds[match]]:
        end, match = first[match], match - 1
    while True:
        while match >= 0 and STAYS_IN_ITEM[kinds[match]]:
            match -= 1
        begin = max(stop[match], opener) if match >= 0 else opener
        if begin < end:
            closing[end - 1] = max(closing[end - 1], claim)
        if begin == opener or end - begin > _BARE_ITEM:
            return max(begin, end - _LONGEST_ITEM)
        listed = kinds[match] == CueKind.COMMA and kinds[cue] == CueKind.AFTER_LIST
        if kinds[match] != CueKind.OR and not listed:
            return begin
        end, match = first[match], match - 1


@inner_kernel
def _next_pause(first: Ints, kinds: Bytes, cue: int, limit: int) -> tuple[int, int]:
    """Return the place and kind of the first punctuation that ends a clause, or else the limit."""
    for match in range(cue + 1, len(first)):
        if first[match] >= limit:
            break
        if ENDS_CLAUSE[kinds[match]]:
            return first[match], kinds[match]
    return limit, CueKind.NOTHING.value


@inner_kernel
def _kind_at(first: Ints, kinds: Bytes, match: int, token: int, limit: int) -> int:
    """Return the kind of a match if it starts at `token`. The end of a sentence is a STOP."""
    if token == limit:
        return CueKind.STOP.value
    return kinds[match] if match < len(first) and first[match] == token else CueKind.NOTHING.value


@inner_kernel
def _follows_colon(first: Ints, stop: Ints, kinds: Bytes, cue: int) -> bool:
    return bool(cue > 0 and stop[cue - 1] == first[cue] and kinds[cue - 1] == CueKind.COLON)


@inner_kernel
def _is_answer(first: Ints, stop: Ints, kinds: Bytes, cue: int, limit: int, gaps: Bytes) -> bool:
    """Say whether a cue has nothing after it, and so answers what came before: "fever denied"."""
    start = wide(stop[cue])
    following = _kind_at(first, kinds, cue + 1, start, limit)
    if kinds[cue] == CueKind.EITHER:
        return bool(CANNOT_START_MENTION[following])
    if start - first[cue] > 1:
        return False
    if ENDS_ITEM[following]:
        return True
    # "Fever: No  Rash: Yes", where both colons are spaced alike, unlike "10:30"
    pause, mark = _next_pause(first, kinds, cue, min(limit, start + _LONGEST_LABEL))
    labelled = _follows_colon(first, stop, kinds, cue) and mark == CueKind.COLON and start < pause
    return bool(labelled and (pause + 1 == limit or gaps[pause + 1] == gaps[first[cue]]))


@inner_kernel
def _claim_scope(
    first: Ints,
    stop: Ints,
    kinds: Bytes,
    cue: int,
    sentences: Ints,
    sentence: int,
    gaps: Bytes,
    claims: Ints,
    claim: int,
) -> tuple[int, int]:
    """Write a cue's claim on the tokens that it governs, and return its scope, itself included."""
    kind, begin, start = kinds[cue], wide(first[cue]), wide(stop[cue])
    opener, limit = wide(sentences[sentence]), wide(sentences[sentence + 1])
    if SCOPES_ITS_CLAUSE[kind]:
        if kind == CueKind.NEXT and _reach(first, stop, kinds, cue, start, limit) > start:
            claims[OPENING, start] = claim
            paired = _kind_at(first, kinds, cue + 1, start + 1, limit) == CueKind.OR
            if paired and stop[cue + 1] < limit:  # "not red or swollen"
                claims[OPENING, stop[cue + 1]] = claim
        return begin, _next_pause(first, kinds, cue, min(limit, start + _LONGEST_CLAUSE))[0]
    if kind == CueKind.WITHIN:
        for token in range(begin, start):
            claims[OPENING, token] = claim
        return begin, start
    if LOOKS_BACK[kind] or _is_answer(first, stop, kinds, cue, limit, gaps):
        asked = _follows_colon(first, stop, kinds, cue)
        if asked and begin == opener and gaps[begin] <= NEW_LINE:  # "Fever? No"
            opener = wide(sentences[sentence - 1])
        item = _reach_back(first, stop, kinds, cue, opener, claims[CLOSING], claim)
        claims[CLOSING, start - 1] = claim
        if not LOOKS_BACK[kind]:
            claims[OPENING, begin] = claim
        return item, start
    if ENDS_HEADING[_kind_at(first, kinds, cue + 1, start, limit)]:
        start += 1
        if start == limit < len(gaps) and gaps[start] == NEW_LINE:
            limit = wide(sentences[sentence + 2])
    end = _reach(first, stop, kinds, cue, start, limit)
    for token in range(begin, end):
        claims[OPENING, token] = claim
    return begin, end


def find_scopes(
    first: Ints, stop: Ints, values: Ints, kinds_by_topic: Bytes, sentences: Ints, gaps: Bytes
) -> tuple[Ints, Ints]:
    """Return the states, of shape (3, tokens), and the claims, of shape (2, tokens).

    `kinds_by_topic[topic, value]` is the kind of a match with that value. A mention takes the
    OPENING claim of its first token or the CLOSING claim of its last.
    """
    states = np.zeros((3, len(gaps)), np.int32)
    claims = np.zeros((2, len(gaps)), np.int32)
    kinds = np.empty(len(first), np.uint8)
    _fill_scopes(first, stop, values, kinds_by_topic, sentences, gaps, kinds, states, claims)
    return states, claims


@kernel
def _fill_scopes(
    first: Ints,
    stop: Ints,
    values: Ints,
    kinds_by_topic: Bytes,
    sentences: Ints,
    gaps: Bytes,
    kinds: Bytes,
    states: Ints,
    claims: Ints,
) -> None:
    for topic in range(len(kinds_by_topic)):
        for match in range(len(first)):
            kinds[match] = kinds_by_topic[topic, values[match]]
            is_dash = kinds[match] == CueKind.DASH and stop[match] < len(gaps)
            if is_dash and gaps[first[match]] == GLUED and gaps[stop[match]] == GLUED:
                kinds[match] = CueKind.NOTHING.value  # a hyphen
        sentence = wide(0)
        for cue in range(len(first)):
            if not OPENS_SCOPE[kinds[cue]]:
                continue
            while sentences[sentence + 1] <= first[cue]:
                sentence += 1
            claim = (topic + 1) << TOPIC_SHIFT | cue
            begin, end = _claim_scope(
                first, stop, kinds, cue, sentences, sentence, gaps, claims, claim
            )
            row = states[_STATE_ROWS[topic]]
            for token in range(begin, end):
                state = _IN_CUE if first[cue] <= token < stop[cue] else _IN_SCOPE
                row[token] = max(row[token], state)
