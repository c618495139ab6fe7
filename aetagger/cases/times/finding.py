"""Finds the dates, relative times, clock times and durations in a batch."""

from functools import cache
from operator import call
from typing import NamedTuple

import numpy as np

from aetagger.cases.times.automaton import Automaton, find_longest
from aetagger.cases.times.grammar import LONG_NUMBER, LOOKALIKES, OTHER_NUMBER, PATTERNS, word_sets
from aetagger.cases.times.values import READERS, Expression
from aetagger.cases.times.word_marks import WORD_MARKS
from aetagger.kernels import Bytes, Ints, kernel
from aetagger.text.batch import Batch

_READERS = [READERS[form] for form, patterns in PATTERNS.items() for _ in patterns]


class FoundTimes(NamedTuple):
    """Runs of tokens, in order, with their texts and what they say."""

    first: Ints
    stop: Ints
    texts: list[str]
    expressions: list[Expression]


@cache
def _grammar() -> tuple[Automaton, dict[str, int]]:
    """Return the automaton, and each word's symbol and mark packed for a single lookup."""
    patterns = [pattern for form in PATTERNS.values() for pattern in form]
    automaton = Automaton.of([*patterns, *LOOKALIKES], word_sets())
    words = automaton.symbols.keys() | WORD_MARKS.keys()
    return automaton, {
        word: automaton.symbols.get(word, 0) | WORD_MARKS.get(word, 0) << 8 for word in words
    }


def classify_words(batch: Batch) -> tuple[Bytes, Bytes]:
    """Return each token's symbol in the grammar of times, and its entry in WORD_MARKS."""
    automaton, packed = _grammar()
    characters = np.frombuffer(batch.text.encode("ascii", "replace"), np.uint8)
    numbers = automaton.symbols[OTHER_NUMBER], automaton.symbols[LONG_NUMBER]
    return _unpack(batch.lower.lookup(packed), characters, batch.starts, batch.ends, *numbers)


@kernel
def _unpack(
    packed: Ints, characters: Bytes, starts: Ints, ends: Ints, other_number: int, long_number: int
) -> tuple[Bytes, Bytes]:
    symbols = np.empty(len(packed), np.uint8)
    marks = np.empty(len(packed), np.uint8)
    for token in range(len(packed)):
        symbols[token], marks[token] = packed[token] & 255, packed[token] >> 8
        if 48 <= characters[starts[token]] <= 57 and not symbols[token]:
            length = ends[token] - starts[token]
            symbols[token] = other_number if length < 8 else long_number if length <= 10 else 0
    return symbols, marks


def find_times(batch: Batch) -> FoundTimes:
    """Return the time expressions. None crosses a sentence boundary.

    >>> find_times(Batch(["BP 120/80 on 12MAR99; 2/10 pain 10 min p/vax"])).texts
    ['12MAR99', '10 min p/vax']
    """
    automaton = _grammar()[0]
    symbols = batch.get(classify_words)[0]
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
