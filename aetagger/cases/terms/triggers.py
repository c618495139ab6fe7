"""Clues in the text, and the table of those that suggest a term."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from aetagger.cases.terms.passages import STATUSES, UNKNOWN_WORD, Passages, ranges
from aetagger.kernels import Floats, Ints, Longs
from aetagger.text.pairs import MISSING, find_pairs, pair_table

# A clue's key is (first * STATUSES + status, second). For a pair of words, first < second.
# Otherwise `second` is one of these, and `first` is a word or a term.
SINGLE_WORD, NAMED_TERM = -2, -3
# Two words of a sentence are a pair, in either order, if they are at most this far apart.
PAIR_DISTANCE = 3


class Clues(NamedTuple):
    """Each clue's key, of shape (clues, 2), and the indexes of its first and last word."""

    keys: Ints
    left: Ints
    right: Ints


def find_clues(passages: Passages) -> Clues:
    """Return every known word, every pair of them, and every mention that names a term."""
    words, statuses = passages.words, passages.statuses
    known = words != UNKNOWN_WORD
    single = known.nonzero()[0]
    terms, first, last = passages.named.T
    parts = [
        (words[single], np.full(len(single), SINGLE_WORD), single, single),
        (terms, np.full(len(terms), NAMED_TERM), first, last),
    ]
    for gap in range(1, PAIR_DISTANCE + 1):
        together = passages.sentences[gap:] == passages.sentences[:-gap]
        left = (together & known[gap:] & known[:-gap] & (words[gap:] != words[:-gap])).nonzero()[0]
        one, other = words[left], words[left + gap]
        parts.append((np.minimum(one, other), np.maximum(one, other), left, left + gap))
    columns = zip(*parts, strict=True)
    lower, higher, left, right = (np.concatenate(column, dtype=np.int32) for column in columns)
    status = np.maximum(statuses[left], statuses[right])
    return Clues(np.stack([lower * STATUSES + status, higher], axis=1), left, right)


@dataclass(frozen=True)
class Triggers:
    """Clue `keys[i]` suggests the terms of the entries from `bounds[i]` up to `bounds[i + 1]`.

    An entry's `precisions` is the share of the reports with its clue that have its term.
    `strengths` is the same, less the reports where a better clue accounts for the term.
    `supports` is the weight of the reports with the clue, and `term_counts` of those with a term.
    """

    keys: Ints
    bounds: Ints
    terms: Ints
    precisions: Floats
    strengths: Floats
    supports: Floats
    term_counts: Floats

    def match(self, clues: Clues) -> tuple[Longs, Longs]:
        """Return a clue and an entry for each time that a term is suggested."""
        rows = find_pairs(self._table, clues.keys)
        found = (rows != MISSING).nonzero()[0]
        rows = rows[found]
        entries, owners = ranges(self.bounds[rows], self.bounds[rows + 1])
        return found[owners], entries

    @cached_property
    def _table(self) -> Ints:
        return pair_table(self.keys)
