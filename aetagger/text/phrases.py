"""Finds listed phrases in a batch: the longest first, ignoring case, accents and hyphens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aetagger.kernels import Ints, kernel
from aetagger.text.batch import Batch
from aetagger.text.pairs import MISSING, empty_pair_table, pair_slot, pair_table

_HYPHEN = 0


class Matches(NamedTuple):
    """Runs of tokens that do not overlap, in order, each with the value of its phrase."""

    first: Ints
    stop: Ints
    values: Ints


class PhraseMatcher:
    """A trie over words.

    Node i is reached by `edges[i]` = (parent node, word number); the root is -1. `values[i]` is
    the value of the phrase that ends there, or -1. The three arguments are plain data, so a large
    matcher can be stored and need not be rebuilt.

    >>> matcher = PhraseMatcher.of(["chest", "chest pain"])
    >>> matcher.find(Batch(["CHEST-PAIN, then a tight chest"])).values.tolist()
    [1, 0]
    """

    def __init__(self, words: Sequence[str], edges: Ints, values: Ints) -> None:
        self.words, self.edges, self.values = words, edges, values
        self._numbers = dict(zip(words, range(len(words)), strict=True))
        self._children = pair_table(edges)

    @classmethod
    def of(cls, phrases: Sequence[str], values: Sequence[int] | None = None) -> "PhraseMatcher":
        """Compile `phrases`. Values default to their indexes; of two equal phrases the first wins."""
        batch = Batch(phrases)
        words = list(dict.fromkeys(["-", *batch.lower.keys]))
        numbers = batch.lower.lookup({word: number for number, word in enumerate(words)})
        given = np.array(range(len(phrases)) if values is None else values, np.int32)
        table = empty_pair_table(len(batch))
        return cls(words, *_grow_trie(table, numbers, batch.document_bounds, given))

    def find(self, batch: Batch) -> Matches:
        """Return the leftmost longest matches. None crosses a sentence boundary."""
        numbers = batch.lower.lookup(self._numbers, MISSING)
        return Matches(*_walk(self._children, self.values, numbers, batch.sentence_bounds))


@kernel
def _grow_trie(table: Ints, numbers: Ints, bounds: Ints, given: Ints) -> tuple[Ints, Ints]:
    edges = np.empty((len(numbers), 2), np.int32)
    values = np.empty(len(numbers), np.int32)
    count = 0
    for phrase in range(len(given)):
        node = np.int32(-1)
        for word in numbers[bounds[phrase] : bounds[phrase + 1]]:
            if word == _HYPHEN:
                continue
            slot = pair_slot(table, node, word)  # type: ignore[arg-type]
            if table[slot, 2] == MISSING:
                table[slot, 0], table[slot, 1], table[slot, 2] = node, word, count
                edges[count, 0], edges[count, 1], values[count] = node, word, MISSING
                count += 1
            node = table[slot, 2]
        if node >= 0 and values[node] == MISSING:
            values[node] = given[phrase]
    return edges[:count].copy(), values[:count].copy()


@kernel
def _walk(children: Ints, values: Ints, numbers: Ints, bounds: Ints) -> tuple[Ints, Ints, Ints]:
    firsts = np.empty(len(numbers), np.int32)
    stops = np.empty(len(numbers), np.int32)
    found = np.empty(len(numbers), np.int32)
    count = 0
    for sentence in range(len(bounds) - 1):
        first, limit = bounds[sentence], bounds[sentence + 1]
        while first < limit:
            node, stop, value = np.int32(-1), first + 1, MISSING
            for token in range(first, limit):
                if numbers[token] == _HYPHEN and token > first:
                    continue
                if numbers[token] == MISSING:
                    break
                node = children[pair_slot(children, node, numbers[token]), 2]  # type: ignore[arg-type]
                if node == MISSING:
                    break
                if values[node] != MISSING:
                    stop, value = token + 1, values[node]
            if value != MISSING:
                firsts[count], stops[count], found[count] = first, stop, value
                count += 1
            first = stop
    return firsts[:count].copy(), stops[:count].copy(), found[:count].copy()
