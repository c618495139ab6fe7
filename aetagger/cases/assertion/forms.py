"""Reads the answers of a form: tick boxes before or after their items, and "Rash: N"."""

from functools import cache

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.context import Context, is_among
from aetagger.cases.word_groups import among
from aetagger.kernels import Flags, Ints
from aetagger.text.column import Column
from aetagger.text.tokens import NEW_LINE, NEW_PARAGRAPH

_KEYS = ("", "yes", "no")
YES, NO = 1, 2
_BOXES = ("box_empty", "box_ticked")


def form_answers(cases: CaseBatch) -> Column:
    """Return what a form answers for each mention, as a trait."""
    return answers_to(cases.get(Context), cases.spans.first, cases.spans.stop)


def answers_to(context: Context, first: Ints, stop: Ints) -> Column:
    """Return what a form answers for each item, given as runs of tokens."""
    answers = _written_answers(context, first, stop)
    if len(context.grouped(*_BOXES)):
        boxes = _boxes(context, first, stop)
        answers = np.where(boxes, boxes, answers)
    return Column(answers, _KEYS)


def _boxes(context: Context, first: Ints, stop: Ints) -> Ints:
    batch, phrases = context.batch, context.phrases
    is_box = among(*_BOXES).take(phrases.values)
    opening, closing = phrases.first[is_box], phrases.stop[is_box]
    states = np.where(among("box_empty").take(phrases.values[is_box]), NO, YES)
    sentences, box_sentences = batch.sentence_ids.take(first), batch.sentence_ids[opening]

    # Boxes come first, unless the first box of the sentence follows an item: "Rash: [x]".
    leading = opening.take(box_sentences.searchsorted(sentences), mode="clip")
    is_colon = among("colon", "query").take(context.groups[leading - 1])
    trail = np.isin(leading - is_colon, stop) & (batch.gaps[leading] < NEW_LINE)
    boxes = (opening.searchsorted(first) - 1 + trail).clip(0, len(opening) - 1)
    gaps = np.where(trail, opening[boxes] - stop, first - closing[boxes])
    is_own = (gaps >= 0) & (gaps <= 1) & (box_sentences[boxes] == sentences)
    answers: Ints = states[boxes] * is_own
    return answers


def _written_answers(context: Context, first: Ints, stop: Ints) -> Ints:
    """A short answer follows a separator, and ends its field or line."""
    groups = np.concatenate([context.groups, np.zeros(3, np.int32)])
    answers: Ints = _answer_of_group().take(groups.take(stop + 1))
    if not answers.any():
        return answers
    gaps = np.append(context.batch.gaps, [NEW_PARAGRAPH] * 3)

    def at(shift: int, *names: str) -> Flags:
        return among(*names).take(groups.take(stop + shift))

    is_dash = np.append(context.batch.lower.lookup({"-": 1}), 0)[stop] > 0
    is_asked: Flags = (at(0, "colon", "query", "bar") | is_dash) & (gaps[stop] < NEW_LINE)
    is_asked &= gaps[stop + 1] < NEW_LINE
    ends = (gaps[stop + 2] >= NEW_LINE) | at(2, "comma", "semicolon", "full_stop", "bar")
    # "Rash: N  Fever: Y" has the next field's name in place of an ending.
    is_short = ends | is_among(stop + 2, first[is_asked])
    answers *= is_asked & is_short
    return answers


@cache
def _answer_of_group() -> Ints:
    return (YES * among("yes") + NO * among("no", "none", "negative")).astype(np.int32)
