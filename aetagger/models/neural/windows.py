"""Cuts a batch into inputs that fit an encoder, so that each token is tagged exactly once."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aetagger.kernels import Longs
from aetagger.models.neural.wordpieces import MAX_PIECES_PER_TOKEN, PieceSplitter, joined_ranges
from aetagger.text.batch import Batch

# Leaves room for the longest token with context on both sides.
MIN_WINDOW = 2 * MAX_PIECES_PER_TOKEN + 8
# Few distinct widths, all of which suit matrix hardware.
_WIDTH_STEP = 8


class Inputs(NamedTuple):
    """Padded windows. `places[i]` is where, in the flattened `pieces`, `tokens[i]` begins."""

    pieces: Longs
    mask: Longs
    places: Longs
    tokens: Longs


class Windows:
    """Whole sentences of one text, packed into windows of at most `size` pieces.

    A longer sentence is tagged stretch by stretch, each with context on both sides.

    Attributes:
        first, stop: the tokens that each window shows.
        tagged_first, tagged_stop: those among them whose tags it gives.
        lengths: its pieces, special ones included.
    """

    def __init__(
        self, batch: Batch, splitter: PieceSplitter, size: int, max_sentences: int
    ) -> None:
        self._splitter = splitter
        self._pieces, self._bounds = splitter.split(batch.words)
        rows = _pack(batch, self._bounds, size - splitter.special_count, max_sentences)
        columns = np.array(list(rows), np.int64).reshape(-1, 4).T
        self.first, self.stop, self.tagged_first, self.tagged_stop = columns
        self.lengths = self._bounds[self.stop] - self._bounds[self.first] + splitter.special_count

    def __len__(self) -> int:
        return len(self.first)

    def inputs(self, chosen: Longs, padding: int, max_width: int) -> Inputs:
        """Return the chosen windows as rows of one array."""
        opening, closing = self._splitter.opening, self._splitter.closing
        lengths = self.lengths[chosen]
        width = min(-(-int(lengths.max()) // _WIDTH_STEP) * _WIDTH_STEP, max_width)
        sources = self._bounds[self.first[chosen]]
        targets = np.arange(len(chosen)) * width + len(opening)
        counts = lengths - self._splitter.special_count

        pieces = np.full((len(chosen), width), padding, np.int64)
        pieces[:, : len(opening)] = opening
        flat = pieces.reshape(-1)
        flat[joined_ranges(targets, counts)] = self._pieces[joined_ranges(sources, counts)]
        flat[(targets + counts)[:, None] + np.arange(len(closing))] = closing

        tagged = self.tagged_stop[chosen] - self.tagged_first[chosen]
        tokens = joined_ranges(self.tagged_first[chosen], tagged)
        places = self._bounds[tokens] + np.repeat(targets - sources, tagged)
        return Inputs(
            pieces, (np.arange(width) < lengths[:, None]).astype(np.int64), places, tokens
        )


_WindowBounds = tuple[int, int, int, int]


def _pack(batch: Batch, bounds: Longs, room: int, max_sentences: int) -> Iterator[_WindowBounds]:
    openers = batch.sentence_bounds.tolist()
    offsets = bounds[batch.sentence_bounds]
    furthest = (offsets.searchsorted(offsets + room, side="right") - 1).tolist()
    for sentence, end in pairwise(
        batch.sentence_bounds.searchsorted(batch.document_bounds).tolist()
    ):
        while sentence < end:
            following = min(furthest[sentence], sentence + max_sentences, end)
            if following > sentence:
                yield (openers[sentence], openers[following]) * 2
                sentence = following
            else:
                yield from _slide(openers[sentence], openers[sentence + 1], bounds, room)
                sentence += 1


def _slide(first: int, stop: int, bounds: Longs, room: int) -> Iterator[_WindowBounds]:
    def furthest(token: int, pieces: int) -> int:
        return min(int(bounds.searchsorted(bounds[token] + pieces, side="right")) - 1, stop)

    margin, done = room // 4, first
    while done < stop:
        shown = max(int(bounds.searchsorted(bounds[done] - margin)), first)
        end = furthest(shown, room)
        tagged = stop if end == stop else furthest(shown, room - margin)
        yield shown, end, done, tagged
        done = tagged
