"""What a mention classifier sees: runs of tokens around each example, and traits of it."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aetagger.kernels import Flags, Ints, Longs, kernel
from aetagger.text.column import Column

Numbers = Ints | Longs
Range = tuple[Numbers, Numbers]  # each example's first token, and the token after its last

NEXT = "next"
_NO_PARTNER, _NEXT_KEY, _NO_RANGE = -1, -2, -1


class Window(NamedTuple):
    """A feature template: the keys of a layer in a slice of a range, or else one trait.

    `Window("word", "before", -2, 0)` is the last two words before the example: a `stop` of 0 is
    the range's end. `partner` joins each key with a trait, or with the NEXT key of the slice.
    """

    source: str
    range: str = ""
    start: int = 0
    stop: int = 0
    partner: str = ""

    def __str__(self) -> str:
        place = f"{self.range}[{self.start}:{self.stop or ''}]." if self.range else ""
        return f"{place}{self.source}{'+' if self.partner else ''}{self.partner}"


class Layer(NamedTuple):
    """A key for each of some tokens, in order. Windows count those tokens and skip the others."""

    column: Column
    tokens: Numbers


class Vocabulary:
    """Numbers the keys that features are made of. 0 is an empty or unknown key."""

    def __init__(self, keys: Sequence[str] = ("",), *, grows: bool = False) -> None:
        self.numbers = {key: number for number, key in enumerate(keys)}
        self._grows = grows
        self._fixed: dict[tuple[str, ...], Ints] = {}

    def encode(self, keys: Sequence[str]) -> Ints:
        """Return each key's number. A tuple of keys is looked up only once."""
        if isinstance(keys, tuple):
            if (numbers := self._fixed.get(keys)) is None:
                numbers = self._fixed[keys] = self.encode(list(keys))
            return numbers
        if self._grows:
            for key in keys:
                self.numbers.setdefault(key, len(self.numbers))
        return np.fromiter(map(self.numbers.get, keys, repeat(0)), np.int32, len(keys))


class Layers:
    """The named layers of one batch, which all its examples share."""

    def __init__(self, token_count: int, layers: Mapping[str, Layer]) -> None:
        self.layers = layers
        # For each layer and token, how many of the layer's tokens come before it.
        self.ranks: Ints = np.zeros((len(layers), token_count + 1), np.int32)
        for ranks, layer in zip(self.ranks, layers.values(), strict=True):
            ranks[1:][layer.tokens] = 1
        self.ranks.cumsum(axis=1, out=self.ranks)
        self._encoded: dict[Vocabulary, Ints] = {}

    def ranks_of(self, name: str) -> Ints:
        """Return, for each token, how many of one layer's tokens come before it."""
        ranks: Ints = self.ranks[list(self.layers).index(name)]
        return ranks

    def encode(self, vocabulary: Vocabulary) -> Ints:
        """Return the numbers of each layer's keys, in a row that is padded at its end."""
        if vocabulary not in self._encoded:
            rows = np.empty_like(self.ranks)
            distinct = {id(column.keys): column.keys for column, _ in self.layers.values()}
            numbers = {identity: vocabulary.encode(keys) for identity, keys in distinct.items()}
            for row, (column, _) in zip(rows, self.layers.values(), strict=True):
                row[: len(column.ids)] = numbers[id(column.keys)].take(column.ids)
            self._encoded[vocabulary] = rows
        return self._encoded[vocabulary]


class Features(NamedTuple):
    """Features, each with the index of its example among the rows that were asked for.

    A feature's code is (key * windows + window, partner's key). Its place is the index of its key
    in its layer.
    """

    examples: Ints
    codes: Ints
    places: Ints


class Examples:
    """Things to classify, each with named `ranges` of tokens and a key for each of the `traits`."""

    def __init__(
        self, layers: Layers, ranges: Mapping[str, Range], traits: Mapping[str, Column]
    ) -> None:
        self.layers, self.ranges, self.traits = layers, ranges, traits
        self._encoded: dict[Vocabulary, Ints] = {}

    def __len__(self) -> int:
        return int(self._edges.shape[2])

    def features(
        self, windows: tuple[Window, ...], vocabulary: Vocabulary, rows: Numbers | None = None
    ) -> Features:
        """List the features of the examples in `rows`, or of all."""
        encoded = self.encode(windows, vocabulary, rows)
        most = sum(window.stop - window.start or 1 for window in windows)
        listed = np.empty((4, most * len(encoded[-1])), np.int32)
        count = list_features(*encoded, 0, len(windows), listed)
        return Features(listed[0, :count], listed[1:3, :count].T.copy(), listed[3, :count])

    def encode(
        self, windows: tuple[Window, ...], vocabulary: Vocabulary, rows: Numbers | None
    ) -> tuple[Ints, Ints, Ints, Ints, Ints, Longs]:
        """Return the windows, layers, ranks, edges, traits and rows that `list_features` reads."""
        if vocabulary not in self._encoded:
            traits = [vocabulary.encode(keys).take(ids) for ids, keys in self.traits.values()]
            self._encoded[vocabulary] = np.array(traits, np.int32)
        names = tuple(self.layers.layers), tuple(self.ranges), tuple(self.traits)
        chosen = np.arange(len(self)) if rows is None else rows.astype(np.int64)
        layers = self.layers.encode(vocabulary), self.layers.ranks
        return _tabulate(windows, *names), *layers, self._edges, self._encoded[vocabulary], chosen

    @cached_property
    def _edges(self) -> Ints:
        return np.array(list(self.ranges.values()), np.int32)


def flag(marked: Flags) -> Column:
    """Return a trait that only the marked examples have."""
    return Column(marked.astype(np.int32), ("", "yes"))


def bucket(values: NDArray[Any], *edges: int) -> Column:
    """Return a trait that names the highest of the edges that each value reaches."""
    limits, names = _buckets(edges)
    return Column(limits.searchsorted(values, side="right"), names)


@cache
def _buckets(edges: tuple[int, ...]) -> tuple[Any, tuple[str, ...]]:
    return np.array(edges), (f"under {edges[0]}", *(f"from {edge}" for edge in edges))


@cache
def _tabulate(
    windows: tuple[Window, ...],
    layers: tuple[str, ...],
    ranges: tuple[str, ...],
    traits: tuple[str, ...],
) -> Ints:
    """Return the windows with indexes in place of names."""
    partners = {"": _NO_PARTNER, NEXT: _NEXT_KEY} | {name: i for i, name in enumerate(traits)}
    rows = [
        (layers.index(source), ranges.index(span), start, stop, partners[partner])
        if span
        else (traits.index(source), _NO_RANGE, 0, 1, partners[partner])
        for source, span, start, stop, partner in windows
    ]
    return np.array(rows, np.int32)


@kernel
def list_features(
    windows: Ints,
    layers: Ints,
    ranks: Ints,
    edges: Ints,
    traits: Ints,
    rows: Longs,
    first_window: int,
    window_stop: int,
    listed: Ints,
) -> int:
    """Write each feature's example, code and place in a column of `listed`; return their number.

    Going window by window keeps the branches predictable. Unsigned indexes spare a test of sign.
    """
    examples, codes, others, places = listed[0], listed[1], listed[2], listed[3]
    count = 0
    for window in range(first_window, window_stop):
        source, span, partner = windows[window, 0], windows[window, 1], windows[window, 4]
        start, stop = windows[window, 2], windows[window, 3]
        keys = traits[source] if span == _NO_RANGE else layers[source]
        for index in range(len(rows)):
            row = np.uint32(rows[index])
            low, high = rows[index], rows[index] + 1
            if span != _NO_RANGE:
                first = ranks[source, np.uint32(edges[span, 0, row])]
                end = ranks[source, np.uint32(edges[span, 1, row])]
                origin = end if start < 0 else first
                low = max(origin + start, first)
                high = min(origin + stop, end) - (partner == _NEXT_KEY)
            other = traits[partner, row] if partner >= 0 else 0
            for place in range(low, high):
                key, column = keys[np.uint32(place)], np.uint32(count)
                if partner == _NEXT_KEY:
                    other = keys[np.uint32(place + 1)]
                examples[column], places[column] = index, place
                codes[column], others[column] = key * len(windows) + window, other
                count += (key != 0) & ((other != 0) | (partner == _NO_PARTNER))
    return count
