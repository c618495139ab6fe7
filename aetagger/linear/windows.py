"""Adds the scores that keys give to the tokens around them.

A key's window has a row of scores for each of those tokens, left to right.
"""

from typing import NamedTuple

import numpy as np

from aetagger.kernels import Floats, Ints, Longs, as_ints, kernel
from aetagger.lanes import LANES, add, load, prefetch, store
from aetagger.text.batch import Batch
from aetagger.text.pairs import MISSING

# A key with no more weights needs no window.
FEW_WEIGHTS = 5
# How many keys ahead their scores are fetched, in a table too large to stay in the cache.
_LOOK_AHEAD, _LARGE_TABLE, _SCORES_IN_CACHE_LINE = 12, 20_000, 16


class Windows(NamedTuple):
    """What one table adds to the scores of a batch.

    Attributes:
        ids: each token's key.
        numbers: each key's window, or MISSING. Below that, they count down the rows of `few`.
        rows: the windows, one after another.
        size: how many tokens a window has.
        reach: how many of them are to the left of its own token.
        few: for each key with few weights, their tokens in the window, their tags and their values.
    """

    ids: Ints
    numbers: Ints
    rows: Floats
    size: int
    reach: int
    few: Floats = np.empty((0, 3 * FEW_WEIGHTS), np.float32)

    def add_to(self, scores: Floats, start: int, batch: Batch, scratch: Ints) -> None:
        """Add to the lane rows of some whole sentences, which begin at the token `start`."""
        _add_windows(scores, start, *self, batch.sentence_ids, batch.sentence_bounds, scratch)


def zero_windows(count: int, size: int, tag_count: int) -> Floats:
    """Return the rows of `count` windows, with room to read the last one as lanes."""
    return np.zeros(((count + LANES) * size, tag_count), np.float32)


def bounds_of(sizes: Longs) -> Ints:
    """Return the bounds of compressed rows with these sizes."""
    return as_ints(np.append(0, sizes.cumsum()))


@kernel
def sum_features(
    bounds: Ints,
    features: Ints,
    values: Floats,
    weight_bounds: Ints,
    places: Ints,
    weights: Floats,
    start: int,
    windows: Floats,
    numbers: Ints,
) -> None:
    """Multiply two compressed-row matrices, of keys' features and of features' weights."""
    for key in range(len(numbers)):
        window = np.uint64(start + key)
        numbers[key] = window if bounds[key] < bounds[key + 1] else MISSING
        for entry in range(bounds[key], bounds[key + 1]):
            feature, value = features[entry], values[entry]
            for at in range(
                np.uint64(weight_bounds[feature]), np.uint64(weight_bounds[feature + 1])
            ):
                windows[window, np.uint32(places[at])] += value * weights[at]


@kernel
def repeat_last_row(rows: Floats, count: int) -> None:
    """Copy the last of some lane rows to the first `count`."""
    for block in range(0, rows.shape[1], LANES):
        last = load(rows, len(rows) - 1, block)
        for row in range(count):
            store(rows, row, block, last)


@kernel
def _add_windows(
    scores: Floats,
    start: int,
    ids: Ints,
    numbers: Ints,
    rows: Floats,
    size: int,
    reach: int,
    few: Floats,
    sentences: Ints,
    bounds: Ints,
    listed: Ints,
) -> None:
    """Add each token's window, clipped to its sentence.

    Listing the tokens first takes no branch. Unsigned indexes spare the check for negative ones.
    """
    count = 0
    for token in range(np.uint64(start), np.uint64(start + len(scores))):
        number = numbers[np.uint32(ids[token])]
        listed[0, np.uint64(count)], listed[1, np.uint64(count)] = token, number
        count += number >= 0
    fetched = size * rows.shape[1] + LANES // 2 if len(rows) > _LARGE_TABLE else 0
    for block in range(0, scores.shape[1], LANES):
        for index in range(count):
            ahead = listed[1, np.uint64(index + _LOOK_AHEAD * (index + _LOOK_AHEAD < count))]
            for column in range(0, fetched, _SCORES_IN_CACHE_LINE):
                prefetch(rows, ahead * size, column)
            own = listed[0, index]
            low, high = own - reach, own - reach + size
            shift = listed[1, index] * size - low
            if size == 1 and reach == 0:  # the commonest window needs no clipping
                seen = load(rows, own + shift, block)
                store(scores, own - start, block, add(load(scores, own - start, block), seen))
                continue
            sentence = np.uint32(sentences[np.uint32(own)])
            for token in range(
                max(low, bounds[sentence]), min(high, bounds[sentence + np.uint32(1)])
            ):
                seen = load(rows, token + shift, block)
                store(scores, token - start, block, add(load(scores, token - start, block), seen))

    count = 0
    for token in range(np.uint64(start), np.uint64(start + len(scores) * (len(few) > 0))):
        number = numbers[np.uint32(ids[token])]
        listed[0, np.uint64(count)], listed[1, np.uint64(count)] = token, MISSING - 1 - number
        count += number < MISSING
    for index in range(count):
        prefetch(few, listed[1, index + _LOOK_AHEAD * (index + _LOOK_AHEAD < count)], 0)
        own, key = listed[0, index], np.uint32(listed[1, index])
        low, high = bounds[sentences[own]], bounds[sentences[own] + 1]
        for entry in range(FEW_WEIGHTS):
            target = own - reach + np.int64(few[key, entry])
            if low <= target < high:
                tag = np.uint32(few[key, FEW_WEIGHTS + entry])
                scores[np.uint64(target - start), tag] += few[key, 2 * FEW_WEIGHTS + entry]
