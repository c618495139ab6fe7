"""Finds listed phrases in a batch: the longest first, ignoring case, accents and hyphens."""

from collections.abc import Sequence
from itertools import chain, pairwise, repeat
from typing import NamedTuple

import numpy as np

from aetagger.kernels import Ints, as_ints, kernel, wide
from aetagger.text.batch import Batch
from aetagger.text.pairs import MISSING, pair_table, pair_value
from aetagger.text.words import PackedWords, WordIndex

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
        self.words, self.edges, self.values = PackedWords(words), edges, values
        self._openers = np.full(len(words) + 1, MISSING, np.int32)  # the last is for unknown words
        self._nodes = np.zeros((len(edges) + 1, 2), np.int32)  # the last is for no node
        self._nodes[:, _VALUE] = np.append(values, MISSING)
        parents, children = edges.T
        opening = (parents < 0).nonzero()[0]
        self._openers[children[opening]] = opening
        deeper = as_ints((parents >= 0).nonzero()[0])
        self._children = pair_table(edges[deeper], deeper)
        np.bitwise_or.at(self._nodes[:, _FOLLOWERS], parents, np.int32(1) << children % 31)
        self._nodes[-1, _FOLLOWERS] = 0

    @classmethod
    def of(cls, phrases: Sequence[str], values: Sequence[int] | None = None) -> "PhraseMatcher":
        """Compile `phrases`. Values default to their indexes; of two equal ones the first wins."""
        batch = Batch(phrases)
        words = list(dict.fromkeys(["-", *batch.lower.keys]))
        numbers = batch.lower.lookup({word: number for number, word in enumerate(words)}).tolist()
        nodes: dict[tuple[int, int], int] = {}
        ends: dict[int, int] = {}
        given = range(len(phrases)) if values is None else values
        for (first, stop), value in zip(
            pairwise(batch.document_bounds.tolist()), given, strict=True
        ):
            node = -1
            for word in numbers[first:stop]:
                node = node if word == _HYPHEN else nodes.setdefault((node, word), len(nodes))
            ends.setdefault(node, value)
        edges = np.fromiter(chain.from_iterable(nodes), np.int32).reshape(-1, 2)
        return cls(
            words, edges, np.fromiter(map(ends.get, nodes.values(), repeat(MISSING)), np.int32)
        )

    def find(self, batch: Batch) -> Matches:
        """Return the leftmost longest matches. None crosses a sentence boundary."""
        ids, words = batch.lower
        found, own = np.empty((3, len(ids)), np.int32), np.empty((len(words), 4), np.int32)
        trie = self._children, self._openers, self._nodes
        count = _walk(*trie, self._numbers.find(words), ids, batch.sentence_bounds, own, found)
        return Matches(*found[:, :count].copy())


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
            node = pair_value(children, wide(node), wide(numbers[word]))
            if node == MISSING:
                break
            if nodes[node, _VALUE] != MISSING:
                stop, value = token + 1, nodes[node, _VALUE]
        found[0, count], found[1, count], found[2, count] = first, stop, value
        count += value != MISSING
    return count
