"""Scores the nearby heads (drugs or times) to which each mention might belong."""

from functools import cache

import numpy as np

from aetagger.bundle import Bundle
from aetagger.cases.times.runs import FIRST, ROLE, SENTENCE, STOP, TEXT, mark_at
from aetagger.cases.times.word_marks import ATTRIBUTES, BREAK, DRUG, EVENT, INDICATION, MARK_COUNT
from aetagger.kernels import Bytes, Floats, Ints, kernel
from aetagger.resources.loader import resource_path

LINKS_FILE = "links.model"

# A mention looks at this many heads on each side, within this many tokens.
HEADS_PER_SIDE, REACH = 4, 80
UNLINKABLE = -1e9

# A feature is a side (head before or after), a slot and a value below MARK_COUNT.
(
    _RANK, _DISTANCE, _RIVAL_DISTANCE, _HEAD_ROLE, _BEFORE_HEAD, _SECOND_BEFORE_HEAD, _AFTER_HEAD,
    _SECOND_AFTER_HEAD, _BEFORE_TAIL, _SECOND_BEFORE_TAIL, _AFTER_TAIL, _SECOND_AFTER_TAIL,
    _BETWEEN,
) = range(13)  # fmt: skip
_SIDE_SIZE = (_BETWEEN + 1) * MARK_COUNT
FEATURE_COUNT = 2 * _SIDE_SIZE
MOST_FEATURES = _BETWEEN + MARK_COUNT
# The roles of times that can date an event follow those of mentions.
DATE, RELATIVE_TIME = INDICATION + 1, INDICATION + 2
_HEAD_ROLES = (DRUG, DATE, RELATIVE_TIME)
_DISTANCE_CLASSES = np.searchsorted(
    [1, 2, 3, 4, 6, 9, 13, 19, 28, 45], np.arange(REACH + 2), "right"
)
NOT_RECORDED: Ints = np.empty((0, 2 * HEADS_PER_SIDE, MOST_FEATURES), np.int32)


@cache
def shipped_weights() -> dict[str, Floats]:
    """Return the weights for `drugs` and for `times`, each of shape (roles, features)."""
    return Bundle.load(resource_path(LINKS_FILE)).arrays


@kernel
def score_pairs(
    marks: Bytes,
    sentences: Ints,
    tails: Ints,
    runs: Ints,
    sentences_back: int,
    weights: Floats,
    record: Ints,
) -> tuple[Ints, Floats]:
    """Return each tail's candidates, nearest first on each side, and their log odds.

    The candidates are rows of `runs` with the role of a head: DRUG, or one of the kinds of time.
    Both have the shape (tails, 2 * HEADS_PER_SIDE); where there is no candidate they hold -1 and
    UNLINKABLE. Training passes a `record`, which receives each pair's features.
    """
    candidates = np.empty((len(tails), 2 * HEADS_PER_SIDE), np.int32)
    scores = np.empty((len(tails), 2 * HEADS_PER_SIDE), np.float32)
    # "500 mg twice daily" does not take the next attribute further from its drug.
    places = np.empty(len(marks) + 1, np.int32)
    places[0] = 0
    for token in range(len(marks)):
        places[token + 1] = places[token] + 1 - (ATTRIBUTES >> marks[token] & 1)
    values = np.empty(MOST_FEATURES, np.int32)
    gaps = np.empty((2, HEADS_PER_SIDE), np.int32)
    heads = np.empty(len(runs), np.int32)
    head_count = following = 0
    for row in range(len(runs)):
        heads[head_count] = row
        head_count += runs[row, ROLE] in _HEAD_ROLES
    for tail in range(len(tails)):
        for column in range(2 * HEADS_PER_SIDE):
            candidates[tail, column], scores[tail, column] = -1, UNLINKABLE
        if not EVENT <= tails[tail, ROLE] < len(weights):
            continue
        first, stop, sentence = tails[tail, FIRST], tails[tail, STOP], tails[tail, SENTENCE]
        while following < head_count and runs[heads[following], FIRST] <= first:
            following += 1
        for side in range(2):
            gaps[side, 0] = REACH + 1
            for rank in range(HEADS_PER_SIDE):
                place = following + rank if side else following - 1 - rank
                if not 0 <= place < head_count:
                    break
                head = heads[place]
                if runs[head, TEXT] != tails[tail, TEXT]:
                    break
                gap = runs[head, FIRST] - stop if side else first - runs[head, STOP]
                if gap > REACH or not 0 <= sentence - runs[head, SENTENCE] <= sentences_back:
                    break
                start = stop if side else first - gap
                far = places[start + gap] - places[start]
                candidates[tail, side * HEADS_PER_SIDE + rank], gaps[side, rank] = head, max(far, 0)

        low, high = sentences[sentence], sentences[sentence + 1]
        for step in range(2):
            values[_BEFORE_TAIL + step] = mark_at(marks, first - 1 - step, low, high)
            values[_AFTER_TAIL + step] = mark_at(marks, stop + step, low, high)
        for side in range(2):
            count, seen, passed = _BETWEEN, 0, 0
            for rank in range(HEADS_PER_SIDE):
                column = side * HEADS_PER_SIDE + rank
                head = candidates[tail, column]
                if head < 0:
                    break
                gap, rival = gaps[side, rank], gaps[1 - side, 0]
                while passed < (runs[head, FIRST] - stop if side else first - runs[head, STOP]):
                    mark = marks[stop + passed if side else first - 1 - passed]
                    values[count] = mark
                    count += 1 - (seen >> mark & 1)
                    seen |= 1 << mark
                    passed += 1
                crossed = max(sentence - runs[head, SENTENCE], seen >> BREAK & 1)
                if side and crossed and runs[head, ROLE] != DRUG:  # that time opens the next clause
                    candidates[tail, column] = -1
                    continue
                values[_RANK] = 3 * rank + (0 if rival > REACH else 1 if rival < gap else 2)
                values[_DISTANCE] = 12 * crossed + _DISTANCE_CLASSES[gap]
                values[_RIVAL_DISTANCE] = 12 * min(crossed + rank, 1) + _DISTANCE_CLASSES[rival]
                values[_HEAD_ROLE] = 12 * min(crossed, 1) + runs[head, ROLE]
                low, high = sentences[runs[head, SENTENCE]], sentences[runs[head, SENTENCE] + 1]
                for step in range(2):
                    values[_BEFORE_HEAD + step] = mark_at(
                        marks, runs[head, FIRST] - 1 - step, low, high
                    )
                    values[_AFTER_HEAD + step] = mark_at(marks, runs[head, STOP] + step, low, high)
                score = 0.0
                for place in range(count):
                    feature = side * _SIDE_SIZE + min(place, _BETWEEN) * MARK_COUNT + values[place]
                    score += weights[tails[tail, ROLE], feature]
                    if len(record):
                        record[tail, column, place] = feature
                scores[tail, column] = score
    return candidates, scores
