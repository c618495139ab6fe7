"""Runs of tokens, mentions and times alike, in the layout that the linking kernels share."""

import numpy as np

from aetagger.cases.times.word_marks import EDGE
from aetagger.kernels import Bytes, Ints, kernel

# The columns of a table of mentions or times. A time's ROLE is its kind.
FIRST, STOP, ROLE, SENTENCE, TEXT, STANDING = range(6)
# A mention's STANDING: it happened to this patient now, at another time or never.
ACTUAL, REMOTE, DENIED = range(3)
# What a token says of the product that the report is about.
NO_EXPOSURE, SOME_EXPOSURE, VACCINATION = range(3)


@kernel
def tabulate_runs(
    first: Ints, stop: Ints, roles: Bytes, standings: Bytes, sentences: Ints, texts: Ints
) -> Ints:
    """Return a row for each run of tokens, given the bounds of the sentences and texts."""
    table = np.empty((len(first), 6), np.int32)
    sentence = text = 0
    for row in range(len(first)):
        while sentence + 2 < len(sentences) and sentences[sentence + 1] <= first[row]:
            sentence += 1
        while text + 2 < len(texts) and texts[text + 1] <= first[row]:
            text += 1
        table[row, FIRST], table[row, STOP], table[row, ROLE] = first[row], stop[row], roles[row]
        table[row, SENTENCE], table[row, TEXT], table[row, STANDING] = (
            sentence,
            text,
            standings[row],
        )
    return table


@kernel
def mark_at(marks: Bytes, token: int, low: int, high: int) -> int:
    """Return a token's mark, or EDGE if it lies outside the bounds."""
    return marks[token] if low <= token < high else EDGE


@kernel
def marks_in(marks: Bytes, first: int, stop: int) -> int:
    """Return the set of marks on a run of tokens."""
    found = 0
    for token in range(first, stop):
        found |= 1 << marks[token]
    return found
