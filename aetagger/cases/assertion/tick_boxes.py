"""Reads tick boxes, which a form puts either before each of its items or after each."""

import numpy as np

from aetagger.cases.classifier.examples import Numbers
from aetagger.cases.context import Context
from aetagger.cases.word_groups import among
from aetagger.text.column import Column

_KEYS = ("", "ticked", "empty")
# Tokens between an item and a box that follows it, as in "Rash: [x]".
_WIDEST_GAP = 1


def tick_boxes(context: Context, first: Numbers, stop: Numbers) -> Column:
    """Return the state of the box that goes with each run of tokens, as a trait."""
    batch, phrases = context.batch, context.phrases
    is_box = among("box_empty", "box_ticked").take(phrases.values)
    if not is_box.any():
        return Column(np.zeros(len(first), np.int32), _KEYS)
    opening, closing = phrases.first[is_box], phrases.stop[is_box]
    states = 1 + among("box_empty").take(phrases.values[is_box])
    sentences, box_sentences = batch.sentence_ids.take(first), batch.sentence_ids.take(opening)

    # The boxes come first unless the sentence's first box directly follows an item.
    leading = opening.take(box_sentences.searchsorted(sentences), mode="clip")
    trail = np.isin(leading, context.cases.spans.stop)
    trail |= np.isin(leading - _WIDEST_GAP, context.cases.spans.stop)
    boxes = (opening.searchsorted(first) - 1 + trail).clip(0, len(opening) - 1)
    gaps = np.where(trail, opening[boxes] - stop, first - closing[boxes])
    is_near = (gaps >= 0) & (gaps <= _WIDEST_GAP) & (box_sentences[boxes] == sentences)
    return Column(states[boxes] * is_near, _KEYS)
