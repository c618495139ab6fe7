"""Matches patterns of words with one table lookup a token.

A pattern is a run of items parted by spaces. An item is a word, the name of a set of words, or
several of these joined by `|`. A final `?` makes it optional. Items that open with `~`, at either
end of a pattern, must be there but are left out of the match.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aetagger.kernels import Bytes, Ints, kernel

_Place = tuple[int, int]  # a pattern, and how many of its items are behind


class Automaton(NamedTuple):
    """The patterns' `words` are numbered from 1. Those that no pattern tells apart share a symbol.

    `moves[state, symbol]` is the next state, or 0 for none; matching starts from state 0.
    `endings[state]` is the pattern that ends there, or -1, and its context before and after.
    """

    words: dict[str, int]
    symbols: Bytes
    moves: NDArray[np.int16]
    endings: Ints

    @classmethod
    def of(cls, patterns: Sequence[str], sets: Mapping[str, Collection[str]]) -> "Automaton":
        """Compile `patterns`. Of two that match the same words, the first wins."""
        items = [pattern.split() for pattern in patterns]
        symbols, accepted = _symbols({item for row in items for item in row}, sets)

        @cache
        def skip_optional(number: int, behind: int) -> list[_Place]:
            last = behind
            while last < len(items[number]) and items[number][last].endswith("?"):
                last += 1
            return [(number, place) for place in range(behind, last + 1)]

        states = [
            tuple(place for number in range(len(items)) for place in skip_optional(number, 0))
        ]
        numbers = {states[0]: 0}
        moves, endings, width = [], [], max(symbols.values()) + 1
        for state in states:  # grows as new states are reached
            targets: dict[int, list[_Place]] = defaultdict(list)
            ending = (-1, 0, 0)
            for number, behind in reversed(state):
                if behind == len(items[number]):
                    kept = [not item.startswith("~") for item in items[number]]
                    ending = (number, kept.index(True), kept[::-1].index(True))
                    continue
                onward = skip_optional(number, behind + 1)
                for symbol in accepted[items[number][behind]]:
                    targets[symbol] += onward
            row = [0] * width
            for symbol, places in targets.items():
                target = tuple(sorted(set(places)))
                row[symbol] = numbers.setdefault(target, len(states))
                if row[symbol] == len(states):
                    states.append(target)
            moves.append(row)
            endings.append(ending)
        return cls(
            {word: number for number, word in enumerate(symbols, 1)},
            np.array([0, *symbols.values()], np.uint8),
            np.array(moves, np.int16),
            np.array(endings, np.int32),
        )


def _symbols(
    items: set[str], sets: Mapping[str, Collection[str]]
) -> tuple[dict[str, int], dict[str, set[int]]]:
    """Return each word's symbol, and the symbols that each item accepts."""
    uses: dict[str, list[str]] = defaultdict(list)
    for item in sorted(items):
        for name in item.removeprefix("~").removesuffix("?").split("|"):
            for word in sets.get(name, [name]):
                uses[word].append(item)
    numbers: dict[tuple[str, ...], int] = {}
    symbols = {
        word: numbers.setdefault(tuple(used), len(numbers) + 1) for word, used in uses.items()
    }
    accepted: dict[str, set[int]] = defaultdict(set)
    for used, symbol in numbers.items():
        for item in used:
            accepted[item].add(symbol)
    return symbols, accepted


@kernel
def find_longest(
    symbols: Bytes,
    moves: NDArray[np.int16],
    endings: Ints,
    words: Ints,
    bounds: Ints,
    wanted: int,
    found: Ints,
) -> int:
    """Write the first token, stop and pattern of each leftmost longest match in `found`.

    Return their number. Only the first `wanted` patterns count; the rest just use up their words.
    """
    count = 0
    for sentence in range(len(bounds) - 1):
        first, limit = bounds[sentence], bounds[sentence + 1]
        ending = start = stop = 0
        while first < limit:
            state = 0
            for token in range(first, limit):
                state = moves[state, symbols[words[token]]]
                if state == 0:
                    break
                if endings[state, 0] >= 0 and token >= stop:
                    ending, start = state, first + endings[state, 1]
                    stop = token + 1 - endings[state, 2]
            if start > first:  # a longer match may begin where the context ends
                first = start
                continue
            if ending and endings[ending, 0] < wanted:
                found[0, count], found[1, count], found[2, count] = start, stop, endings[ending, 0]
                count += 1
            first, ending = max(stop, first + 1), 0
    return count
