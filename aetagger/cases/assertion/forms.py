"""Reads the answers of a form: tick boxes before or after their items, and "Rash: N"."""

from functools import cache

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.context import Context
from aetagger.cases.counting import is_among
from aetagger.cases.word_groups import among
from aetagger.kernels import Flags, Ints
from aetagger.text.column import Column
from aetagger.text.tokens import NEW_LINE

_KEYS = ("", "yes", "no")
YES, NO = 1, 2
_BOXES = ("box_empty", "box_ticked")
_ENDINGS = ("comma", "semicolon", "full_stop")
_SEPARATORS = frozenset(":=?|-–—")


def form_answers(cases: CaseBatch) -> Column:
    """Return what a form answers for each mention, as a trait."""
    return answers_to(cases.get(Context), cases.spans.first, cases.spans.stop)


def answers_to(context: Context, first: Ints, stop: Ints) -> Column:
    """Return what a form answers for each item, given as runs of tokens."""
    answers = _written_answers(context, first, stop)
    if len(context.grouped(*_BOXES)):
        _, opening, closing, _ = context.bounds(first)
        rows = context.has((opening, closing), *_BOXES).nonzero()[0]
        boxes = _boxes(context, first[rows], stop[rows])
        answers[rows] = np.where(boxes, boxes, answers[rows])
    return Column(answers, _KEYS)


def _are_separators(context: Context, tokens: Ints) -> Flags:
    ids, keys = context.batch.lower
    return np.array([keys[one] in _SEPARATORS for one in ids.take(tokens, mode="clip")], np.bool_)


def _boxes(context: Context, first: Ints, stop: Ints) -> Ints:
    """Read items whose sentences have boxes."""
    batch, phrases = context.batch, context.phrases
    is_box = among(*_BOXES).take(phrases.values)
    opening, closing = phrases.first[is_box], phrases.stop[is_box]
    states = np.where(among("box_empty").take(phrases.values[is_box]), NO, YES)
    sentences, box_sentences = batch.sentence_ids.take(first), batch.sentence_ids[opening]

    # Boxes follow their items if a sentence's first box follows one and none follows its last, or
    # if a word comes before its first box and nothing after its last.
    _, start, end, _ = context.bounds(opening)
    follows_item = is_among(opening - _are_separators(context, opening - 1), stop)
    follows_item &= batch.gaps[opening] < NEW_LINE
    follows_word = (opening > start) & ~among("colon").take(context.groups[opening - 1])
    ends = closing + among("full_stop").take(context.groups[closing]) >= end
    leading = box_sentences.searchsorted(sentences)
    last = box_sentences.searchsorted(sentences, side="right") - 1
    trail = follows_item[leading] & ~is_among(closing, first)[last]
    trail |= follows_word[leading] & ends[last]
    boxes = (opening.searchsorted(first) - 1 + trail).clip(0, len(opening) - 1)
    gaps = np.where(trail, opening[boxes] - stop, first - closing[boxes])
    is_own = (gaps >= 0) & (gaps <= 1) & (box_sentences[boxes] == sentences)
    answers: Ints = states[boxes] * is_own
    return answers


def _written_answers(context: Context, first: Ints, stop: Ints) -> Ints:
    """A short answer follows a separator and ends its field, or has a line with its item alone."""
    answers = np.zeros(len(first), np.int32)
    said = _answer_of_group().take(context.groups.take([stop, stop + 1], mode="clip"))
    rows = (said[0] | said[1]).nonzero()[0]
    if not len(rows):
        return answers
    batch, tokens = context.batch, stop[rows]
    is_separated = _are_separators(context, tokens)
    end = tokens + is_separated + 1
    ends_line = batch.gaps.take(end, mode="clip") >= NEW_LINE
    ends_line |= end >= len(batch)
    ends_field = among(*_ENDINGS).take(context.groups.take(end, mode="clip"))
    # "Rash: N  Fever: Y" has the next field's name in place of an ending.
    ends_field |= is_among(end, first[rows])
    on_line = batch.gaps.take([tokens, end - 1], mode="clip").max(axis=0) < NEW_LINE
    opens_line = batch.gaps.take(first[rows], mode="clip") >= NEW_LINE
    is_answer = on_line & np.where(is_separated, ends_line | ends_field, opens_line & ends_line)
    answers[rows] = np.where(is_separated, said[1, rows], said[0, rows]) * is_answer
    return answers


@cache
def _answer_of_group() -> Ints:
    return (YES * among("yes") + NO * among("no", "none", "negative", "nought")).astype(np.int32)
