"""The forward and backward sweeps, which give probabilities."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aetagger.kernels import Floats, Index, Ints, kernel

Ranges = NDArray[np.uint32]

TINY = np.float32(1e-37)
# A score further than this below its token's best is raised to it, so that no sweep underflows.
_SCORE_RANGE = np.float32(30)
# Sums over a multiple of this many tags compile to whole vector instructions.
_VECTOR_WIDTH = 32


class Transitions(NamedTuple):
    """For each tag, the weights of the tags that lead to it, and the range where they lie."""

    weights: Floats
    ranges: Ranges
    initial: Floats

    @classmethod
    def of(cls, weights: Floats, initial: NDArray[Any]) -> "Transitions":
        count = len(weights)
        padded = np.zeros((count, -(-count // _VECTOR_WIDTH) * _VECTOR_WIDTH), np.float32)
        padded[:, :count] = weights
        allowed = weights != 0
        ranges = np.stack([allowed.argmax(axis=1), count - allowed[:, ::-1].argmax(axis=1)], axis=1)
        ranges[ranges[:, 1] - ranges[:, 0] > 2] = 0, padded.shape[1]
        return cls(padded, ranges.astype(np.uint32), initial.astype(np.float32))


@kernel
def longest_sentence(bounds: Ints) -> int:
    longest = 1
    for sentence in range(len(bounds) - 1):
        longest = max(longest, bounds[sentence + 1] - bounds[sentence])
    return longest


@kernel
def level(scores: Floats) -> None:
    """Shift each token's scores so that the best is zero."""
    for token in range(len(scores)):
        top = scores[token, 0]
        for tag in range(scores.shape[1]):
            top = max(top, scores[token, tag])
        for tag in range(scores.shape[1]):
            scores[token, tag] = max(scores[token, tag] - top, -_SCORE_RANGE)


@kernel
def _sweep(
    odds: Floats,
    first: Index,
    last: Index,
    weights: Floats,
    ranges: Ranges,
    initial: Floats,
    carried: Floats,
    out: Floats,
) -> None:
    """From token `first` to `last`, write each tag's odds given the tokens already passed."""
    count = len(weights)
    direction = 1 if last >= first else -1
    for tag in range(count):
        out[first, tag] = initial[tag]
    for token in range(first, last, direction):
        here, there = np.uint64(token), np.uint64(token + direction)
        total = TINY
        for tag in range(count):
            carried[tag] = out[here, tag] * odds[here, tag]
            total += carried[tag]
        scale = np.float32(1) / total
        for tag in range(count):
            incoming = np.float32(0)
            for source in range(ranges[tag, 0], ranges[tag, 1]):
                incoming += carried[source] * weights[tag, source]
            out[there, tag] = incoming * scale


@kernel
def messages(
    odds: Floats,
    bounds: Ints,
    into: Floats,
    into_ranges: Ranges,
    openers: Floats,
    out_of: Floats,
    out_of_ranges: Ranges,
    closers: Floats,
) -> tuple[Floats, Floats]:
    """Return each tag's odds given the tokens before it, and given those after it."""
    forward, backward = np.empty_like(odds), np.empty_like(odds)
    carried = np.zeros(into.shape[1], np.float32)
    for sentence in range(len(bounds) - 1):
        first, last = np.int64(bounds[sentence]), np.int64(bounds[sentence + 1] - 1)
        _sweep(odds, first, last, into, into_ranges, openers, carried, forward)
        _sweep(odds, last, first, out_of, out_of_ranges, closers, carried, backward)
    return forward, backward


@kernel
def _share(prior: Floats, odds: Floats, backward: Floats, tag: Index) -> float:
    """Return one tag's share of the product of three rows."""
    total = 1e-300
    for other in range(len(odds)):
        total += np.float64(prior[other]) * odds[other] * backward[other]
    return float(np.float64(prior[tag]) * odds[tag] * backward[tag] / total)


@kernel
def score_spans(
    tags: Ints,
    odds: Floats,
    bounds: Ints,
    into: Floats,
    into_ranges: Ranges,
    openers: Floats,
    out_of: Floats,
    out_of_ranges: Ranges,
    closers: Floats,
) -> tuple[Ints, Ints, Ints, Floats]:
    """Return the first token, stop, label and probability of each span of BIO tags."""
    firsts = np.empty(len(tags), np.int32)
    stops = np.empty(len(tags), np.int32)
    labels = np.empty(len(tags), np.int32)
    chances = np.empty(len(tags), np.float32)
    forward = np.empty((longest_sentence(bounds), len(into)), np.float32)
    backward = np.empty((len(forward), len(into)), np.float32)
    carried = np.zeros(into.shape[1], np.float32)
    count = 0
    for sentence in range(len(bounds) - 1):
        start, stop = np.int64(bounds[sentence]), np.int64(bounds[sentence + 1])
        opened = count
        for token in range(start, stop):
            if tags[token] & 1:
                firsts[count], labels[count] = token, tags[token] >> 1
                count += 1
            if tags[token]:
                stops[count - 1] = token + 1
        if count == opened:
            continue
        # Each sweep goes only as far as some span needs it.
        own, zero = odds[start:stop], start - start
        _sweep(own, zero, firsts[count - 1] - start, into, into_ranges, openers, carried, forward)
        nearest = firsts[opened] - start
        _sweep(own, stop - start - 1, nearest, out_of, out_of_ranges, closers, carried, backward)
        for span in range(opened, count):
            first, end, tag = firsts[span] - start, stops[span] - start, tags[firsts[span]]
            inside = np.int32(tag + 1)
            chance = _share(forward[first], own[first], backward[first], tag)
            for token in range(first + 1, min(end + 1, stop - start)):
                goes_on = _share(out_of[tag], own[token], backward[token], inside)
                chance *= goes_on if token < end else 1 - goes_on
                tag = inside
            chances[span] = chance
    return firsts[:count], stops[:count], labels[:count], chances[:count]
