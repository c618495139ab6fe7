"""Finds listed phrases in a batch: the longest first, ignoring case, accents and hyphens."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from aetagger.kernels import Ints, kernel
from aetagger.text.batch import Batch
from aetagger.text.pairs import MISSING, empty_pair_table, pair_slot, pair_table
from aetagger.text.words import WordIndex

_HYPHEN = 0
# A node's value, and a bit for each word that may follow it, which spares most table lookups.
_VALUE, _FOLLOWERS = range(2)
# The bits of a word: one of 31 for its number, and the last for any word at all.
_ANY_WORD = -1 << 31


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
        self._numbers = WordIndex(words, MISSING)
        self.words, self.edges, self.values = self._numbers.words, edges, values
        self._children = pair_table(edges)
        self._openers = np.full(len(words) + 1, MISSING, np.int32)  # the last is for unknown words
        self._nodes = np.zeros((len(edges) + 1, 2), np.int32)  # the last is for no node
        self._nodes[-1, _VALUE] = MISSING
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
        return PhraseMatcher, (self.words, self.edges, self.values)

    def find(self, batch: Batch) -> Matches:
        """Return the leftmost longest matches. None crosses a sentence boundary."""
        ids, words = batch.lower
        found, own = np.empty((3, len(ids)), np.int32), np.empty((len(words), 4), np.int32)
        trie = self._children, self._openers, self._nodes
        count = _walk(*trie, self._numbers.find(words), ids, batch.sentence_bounds, own, found)
        return Matches(found[0, :count], found[1, :count], found[2, :count])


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
            nodes[parent, _FOLLOWERS] |= 1 << word % 31


@kernel
def _walk(
    children: Ints,
    openers: Ints,
    nodes: Ints,
    numbers: Ints,
    ids: Ints,
    bounds: Ints,
    words: Ints,
    found: Ints,
) -> int:
    """Write each match in a column of `found`, and return how many there are.

    `words` is scratch space for each distinct word of the batch: the node that it opens, that
    node's value, the bits of the words that make it worth a try, and its own bits.
    """
    # These two loops have no branches, so that their reads from memory overlap.
    for word in range(len(numbers)):
        number = numbers[word]
        node = openers[number]
        value, followers = nodes[node, _VALUE], nodes[node, _FOLLOWERS]
        words[word, 0], words[word, 1] = node, value
        words[word, 2] = followers | _ANY_WORD * (value != MISSING)
        words[word, 3] = -1 if number == _HYPHEN else _ANY_WORD | (number >= 0) << number % 31
    tries = 0
    for token in range(len(ids)):
        following = ids[np.uint64(min(token + 1, len(ids) - 1))]
        found[0, np.uint64(tries)] = token
        tries += words[np.uint32(ids[token]), 2] & words[np.uint32(following), 3] != 0

    count = stop = sentence = 0
    for attempt in range(tries):
        first = found[0, attempt]
        if first < stop:
            continue
        while bounds[sentence] <= first:
            sentence += 1
        stop, node, value = first + 1, words[ids[first], 0], words[ids[first], 1]
        for token in range(first + 1, bounds[sentence]):
            word = ids[token]
            if numbers[word] == _HYPHEN:
                continue
            if not nodes[node, _FOLLOWERS] & words[word, 3]:
                break
            node = children[pair_slot(children, node, numbers[word]), 2]
            if node == MISSING:
                break
            if nodes[node, _VALUE] != MISSING:
                stop, value = token + 1, nodes[node, _VALUE]
        found[0, count], found[1, count], found[2, count] = first, stop, value
        count += value != MISSING
    return count
