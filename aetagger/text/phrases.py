"""Finds listed phrases in a batch: the longest first, ignoring case, accents and hyphens."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from aetagger.kernels import Ints, kernel
from aetagger.text.batch import Batch
from aetagger.text.pairs import MISSING, empty_pair_table, find_pairs, pair_slot, pair_table

_HYPHEN = 0
# A node's value, and a bit for each word that may follow it, which spares most table lookups.
_VALUE, _FOLLOWERS = range(2)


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
        # Unlike a list, a tuple of strings is not searched by each garbage collection.
        self.words, self.edges, self.values = tuple(words), edges, values
        self._numbers = pair_table(_hashes(words))
        self._children = pair_table(edges)
        self._openers = np.full(len(words) + 1, MISSING, np.int32)  # the last is for unknown words
        self._nodes = np.zeros((len(edges), 2), np.int32)
        _index_nodes(edges, values, self._openers, self._nodes)

    @classmethod
    def of(cls, phrases: Sequence[str], values: Sequence[int] | None = None) -> "PhraseMatcher":
        """Compile `phrases`. Values default to their indexes; of two equal ones the first wins."""
        batch = Batch(phrases)
        words = list(dict.fromkeys(["-", *batch.lower.keys]))
        numbers = batch.lower.lookup({word: number for number, word in enumerate(words)})
        given = np.array(range(len(phrases)) if values is None else values, np.int32)
        table = empty_pair_table(len(batch))
        return cls(words, *_grow_trie(table, numbers, batch.document_bounds, given))

    def __reduce__(self) -> tuple[Any, ...]:
        return PhraseMatcher, (self.words, self.edges, self.values)  # hashes differ by process

    def find(self, batch: Batch) -> Matches:
        """Return the leftmost longest matches. None crosses a sentence boundary."""
        numbers = find_pairs(self._numbers, batch.get(_lower_hashes)).take(batch.lower.ids)
        found = np.empty((3, len(numbers)), np.int32)
        trie = self._children, self._openers, self._nodes
        count = _walk(*trie, numbers, batch.sentence_bounds, found)
        return Matches(found[0, :count], found[1, :count], found[2, :count])


def _hashes(words: Sequence[str]) -> Ints:
    """Return 64 bits for each word, as a pair. A large dict would mostly wait for memory."""
    return np.fromiter(map(hash, words), np.int64, len(words)).view(np.int32).reshape(-1, 2)


def _lower_hashes(batch: Batch) -> Ints:
    return _hashes(batch.lower.keys)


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
def _index_nodes(edges: Ints, values: Ints, openers: Ints, nodes: Ints) -> None:
    for node in range(len(edges)):
        parent, word = edges[node, 0], edges[node, 1]
        nodes[node, _VALUE] = values[node]
        if parent < 0:
            openers[word] = node
        else:
            nodes[parent, _FOLLOWERS] |= 1 << (word & 31)


@kernel
def _walk(
    children: Ints, openers: Ints, nodes: Ints, numbers: Ints, bounds: Ints, found: Ints
) -> int:
    """Write each match in a column of `found`, and return how many there are."""
    count = stop = sentence = 0
    # A loop with no branches, so that its reads from memory overlap.
    places = found[0]
    opening = 0
    for token in range(len(numbers)):
        places[opening] = token
        opening += openers[numbers[token]] != MISSING
    for first in places[:opening]:
        if first < stop:
            continue
        while bounds[sentence] <= first:
            sentence += 1
        node = openers[numbers[first]]
        stop, value = first + 1, nodes[node, _VALUE]
        for token in range(first + 1, bounds[sentence]):
            word = numbers[token]
            if word == _HYPHEN:
                continue
            if not nodes[node, _FOLLOWERS] >> (word & 31) & 1:
                break
            node = children[pair_slot(children, node, word), 2]
            if node == MISSING:
                break
            if nodes[node, _VALUE] != MISSING:
                stop, value = token + 1, nodes[node, _VALUE]
        found[0, count], found[1, count], found[2, count] = first, stop, value
        count += value != MISSING
    return count
