"""What a mention classifier sees: runs of tokens around each example, and traits of it."""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aetagger.cases.classifier.layers import Layers, Vocabulary
from aetagger.kernels import Flags, Ints, Longs, as_ints, inner_kernel, kernel
from aetagger.text.column import Column

Numbers = Ints | Longs
Range = tuple[Numbers, Numbers]  # each example's first token, and the token after its last

NEXT = "next"
_NO_PARTNER, _NEXT_KEY, _NO_RANGE = -1, -2, -1
# The rows that `read_slot` writes. The last two are the edges of the range in its layer.
SLOT_ROWS = 5
KEY, PARTNER, _PLACE, _FIRST, _END = range(SLOT_ROWS)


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


class Features(NamedTuple):
    """Features, each with the index of its example among the rows that were asked for.

    A feature's code is (key * windows + window, partner's key).
    """

    examples: Ints
    codes: Ints


class Examples:
    """Things to classify, each with named `ranges` of tokens and a key for each of the `traits`."""

    def __init__(
        self, layers: Layers, ranges: Mapping[str, Range], traits: Mapping[str, Column]
    ) -> None:
        self.layers, self.ranges, self.traits = layers, ranges, traits
        self._encoded: dict[Vocabulary, Ints] = {}

    def __len__(self) -> int:
        return int(self._edges.shape[1])

    def features(
        self, windows: tuple[Window, ...], vocabulary: Vocabulary, rows: Numbers | None = None
    ) -> Features:
        """List the features of the examples in `rows`, or of all."""
        slots, encoded = self.tabulate(windows), self.encode(vocabulary, rows)
        listed = np.zeros((len(slots), SLOT_ROWS, len(encoded[-1])), np.int32)
        _read_slots(slots, *encoded, listed)
        keys, others = listed[:, KEY], listed[:, PARTNER]
        is_whole = (keys > 0) & ((others > 0) | (slots[:, -1:] == _NO_PARTNER))
        examples, own = is_whole.T.nonzero()
        codes = keys[own, examples] * len(windows) + slots[own, 0], others[own, examples]
        return Features(examples.astype(np.int32), np.stack(codes, axis=1))

    def tabulate(self, windows: tuple[Window, ...]) -> Ints:
        """Return a slot for each feature that an example can have. They depend only on `names`.

        A slot is a window's index, source, range, step from the range's edge, and partner.
        """
        layers, ranges, traits = self.names
        partners = {"": _NO_PARTNER, NEXT: _NEXT_KEY} | {name: i for i, name in enumerate(traits)}
        slots = [
            (index, layers.index(source), ranges.index(span), step, partners[partner])
            if span
            else (index, traits.index(source), _NO_RANGE, 0, partners[partner])
            for index, (source, span, start, stop, partner) in enumerate(windows)
            for step in (range(start, stop - (partner == NEXT)) if span else [0])
        ]
        return np.array(sorted(slots, key=lambda slot: (slot[2], slot[1])), np.int32)

    @property
    def names(self) -> tuple[tuple[str, ...], ...]:
        """The names of the layers, of the ranges and of the traits."""
        return self.layers.names, tuple(self.ranges), tuple(self.traits)

    def encode(
        self, vocabulary: Vocabulary, rows: Numbers | None
    ) -> tuple[Ints, Ints, Ints, Ints, Ints]:
        """Return the keys, ranks, edges, traits and rows that `read_slot` reads."""
        if vocabulary not in self._encoded:
            self._encoded[vocabulary] = vocabulary.encode_columns(self.traits.values())
        chosen = np.arange(len(self), dtype=np.int32) if rows is None else as_ints(rows)
        layers = self.layers.encode(vocabulary), self.layers.ranks
        return *layers, self._edges, self._encoded[vocabulary], chosen

    @cached_property
    def _edges(self) -> Ints:
        return np.array([edges for span in self.ranges.values() for edges in span], np.int32)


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


@inner_kernel
def read_slot(
    slots: Ints,
    slot: int,
    keys: Ints,
    ranks: Ints,
    edges: Ints,
    traits: Ints,
    rows: Ints,
    out: Ints,
) -> None:
    """Write each example's key in one slot, or 0, and its partner's key.

    `out` holds what the slot before wrote. Going slot by slot keeps the loops short and free of
    branches. Unsigned indexes spare a test of sign.
    """
    source, span = np.uint32(slots[slot, 1]), slots[slot, 2]
    step, partner = slots[slot, 3], slots[slot, 4]
    if slot == 0 or slots[slot - 1, 4] != partner:
        for index in range(len(rows)):
            out[PARTNER, index] = (
                traits[np.uint32(partner), np.uint32(rows[index])] if partner >= 0 else 0
            )
    if span == _NO_RANGE:
        for index in range(len(rows)):
            out[KEY, index] = traits[source, np.uint32(rows[index])]
        return
    if slot == 0 or slots[slot - 1, 1] != source or slots[slot - 1, 2] != span:
        for index in range(len(rows)):
            row = np.uint32(rows[index])
            out[_FIRST, index] = ranks[source, np.uint32(edges[np.uint32(2 * span), row])]
            out[_END, index] = ranks[source, np.uint32(edges[np.uint32(2 * span + 1), row])]
    origin, paired = np.uint32(_END if step < 0 else _FIRST), partner == _NEXT_KEY
    for index in range(len(rows)):
        place = out[origin, index] + step
        exists = (place >= out[_FIRST, index]) & (place < out[_END, index] - paired)
        out[_PLACE, index] = place if exists else 0
    for index in range(len(rows)):
        out[KEY, index] = keys[np.uint32(out[_PLACE, index])]
    for index in range(len(rows) if paired else 0):
        out[PARTNER, index] = keys[np.uint32(out[_PLACE, index] + 1)]


@kernel
def _read_slots(
    slots: Ints, keys: Ints, ranks: Ints, edges: Ints, traits: Ints, rows: Ints, listed: Ints
) -> None:
    for slot in range(len(slots)):
        for row in range(SLOT_ROWS if slot else 0):
            for index in range(len(rows)):
                listed[slot, row, index] = listed[slot - 1, row, index]
        read_slot(slots, slot, keys, ranks, edges, traits, rows, listed[slot])
