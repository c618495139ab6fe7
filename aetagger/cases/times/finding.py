"""Finds the dates, relative times, clock times and durations in a batch."""

from functools import cache
from operator import call
from typing import NamedTuple

import numpy as np

from aetagger.cases.times.automaton import Automaton, find_longest
from aetagger.cases.times.grammar import LONG_NUMBER, LOOKALIKES, OTHER_NUMBER, PATTERNS, word_sets
from aetagger.cases.times.values import READERS, Expression
from aetagger.kernels import Bytes, Ints
from aetagger.text.batch import Batch

_READERS = [READERS[form] for form, patterns in PATTERNS.items() for _ in patterns]


class FoundTimes(NamedTuple):
    """Runs of tokens, in order, with their texts and what they say."""

    first: Ints
    stop: Ints
    texts: list[str]
    expressions: list[Expression]


@cache
def _automaton() -> Automaton:
    patterns = [pattern for form in PATTERNS.values() for pattern in form]
    return Automaton.of([*patterns, *LOOKALIKES], word_sets())


def _symbols(batch: Batch) -> Bytes:
    """Return each token's symbol in the grammar. A number that is not listed has a stand-in."""
    known = _automaton().symbols
    stand_ins = [known[OTHER_NUMBER]] * 8 + [known[LONG_NUMBER]] * 3
    symbols = [
        known.get(key) or (stand_ins[len(key)] if "0" <= key < ":" and len(key) < 11 else 0)
        for key in batch.lower.keys
    ]
    return np.array(symbols, np.uint8).take(batch.lower.ids)


def find_times(batch: Batch) -> FoundTimes:
    """Return the time expressions. None crosses a sentence boundary.

    >>> find_times(Batch(["BP 120/80 on 12MAR99; 2/10 pain 10 min p/vax"])).texts
    ['12MAR99', '10 min p/vax']
    """
    automaton = _automaton()
    symbols = _symbols(batch)
    first, stop, patterns = find_longest(
        automaton.moves, automaton.endings, symbols, batch.sentence_bounds, len(_READERS)
    )
    texts = batch.slices(first, stop)
    read = list(map(call, map(_READERS.__getitem__, patterns.tolist()), texts))
    expressions = list(filter(None, read))
    if len(expressions) < len(read):
        kept = [index for index, expression in enumerate(read) if expression]
        first, stop, texts = first[kept], stop[kept], [texts[index] for index in kept]
    return FoundTimes(first, stop, texts, expressions)
