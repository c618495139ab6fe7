"""The forward and backward passes, which give the probabilities of tags and spans."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aetagger.kernels import Flags, Floats, Index, Ints, kernel

TINY = np.float32(1e-37)
# An emission further than this below its token's best is raised to it, so that no pass underflows.
_EMISSION_RANGE = np.float32(30)
# Sums over a multiple of this many tags compile to whole vector instructions.
_VECTOR_WIDTH = 32


class Transitions(NamedTuple):
    """The transition potentials, arranged for a pass in one direction.

    Attributes:
        potentials: of shape (tag, previous tag of the pass), padded with zeros to whole vectors.
        ranges: for each tag, the start and stop of the previous tags to sum over.
        initial: 1 for each tag that the pass may start with, and 0 for the others.
    """

    potentials: Floats
    ranges: NDArray[np.uint32]
    initial: Floats

    @classmethod
    def of(cls, potentials: Floats, may_start: Flags) -> "Transitions":
        count = len(potentials)
        padded = np.zeros((count, -(-count // _VECTOR_WIDTH) * _VECTOR_WIDTH), np.float32)
        padded[:, :count] = potentials
        return cls(padded, _ranges_to_sum(padded), may_start.astype(np.float32))


@kernel
def _ranges_to_sum(potentials: Floats) -> NDArray[np.uint32]:
    """An I tag follows only two tags. For any other, a sum over whole vectors is quicker."""
    width = potentials.shape[1]
    ranges = np.empty((len(potentials), 2), np.uint32)
    for tag in range(len(potentials)):
        start, stop = width, 0
        for previous in range(width):
            if potentials[tag, previous] != 0:
                start, stop = min(start, previous), previous + 1
        ranges[tag, 0], ranges[tag, 1] = (start, stop) if stop - start <= 2 else (0, width)
    return ranges


def to_potentials(emissions: Floats) -> Floats:
    """Exponentiate emissions in place, scaled so that each token's largest potential is 1."""
    _subtract_maximum(emissions)
    np.exp(emissions, out=emissions)  # NumPy's exp is vectorised, and Numba's is not
    return emissions


@kernel
def _subtract_maximum(emissions: Floats) -> None:
    for token in range(len(emissions)):
        top = emissions[token, 0]
        for tag in range(emissions.shape[1]):
            top = max(top, emissions[token, tag])
        for tag in range(emissions.shape[1]):
            emissions[token, tag] = max(emissions[token, tag] - top, -_EMISSION_RANGE)


@kernel
def longest_sentence(bounds: Ints) -> int:
    longest = 1
    for sentence in range(len(bounds) - 1):
        longest = max(longest, bounds[sentence + 1] - bounds[sentence])
    return longest


@kernel
def _pass_messages(
    potentials: Floats,
    first: Index,
    last: Index,
    transitions: Transitions,
    scratch: Floats,
    messages: Floats,
) -> None:
    """Fill `messages` from token `first` to `last`, forward or backward.

    A token's message is each tag's probability given the tokens already passed, up to a factor.
    """
    transition_potentials, ranges, initial = transitions
    count = len(initial)
    direction = 1 if last >= first else -1
    for tag in range(count):
        messages[first, tag] = initial[tag]
    for token in range(first, last, direction):
        current, following = np.uint64(token), np.uint64(token + direction)
        total = TINY
        for tag in range(count):
            scratch[tag] = messages[current, tag] * potentials[current, tag]
            total += scratch[tag]
        scale = np.float32(1) / total
        for tag in range(count):
            message = np.float32(0)
            for previous in range(ranges[tag, 0], ranges[tag, 1]):
                message += scratch[previous] * transition_potentials[tag, previous]
            messages[following, tag] = message * scale


@kernel
def forward_backward(
    potentials: Floats, bounds: Ints, incoming: Transitions, outgoing: Transitions
) -> tuple[Floats, Floats]:
    """Return the forward and the backward messages. Neither holds its own token's potentials."""
    forward, backward = np.empty_like(potentials), np.empty_like(potentials)
    scratch = np.zeros(incoming.potentials.shape[1], np.float32)
    for sentence in range(len(bounds) - 1):
        first, last = np.int64(bounds[sentence]), np.int64(bounds[sentence + 1] - 1)
        _pass_messages(potentials, first, last, incoming, scratch, forward)
        _pass_messages(potentials, last, first, outgoing, scratch, backward)
    return forward, backward


@kernel
def _tag_probability(prior: Floats, potentials: Floats, backward: Floats, tag: Index) -> float:
    """Return a tag's probability at one token, given the prior from the tokens before it."""
    total = 1e-300
    for other in range(len(potentials)):
        total += np.float64(prior[other]) * potentials[other] * backward[other]
    return float(np.float64(prior[tag]) * potentials[tag] * backward[tag] / total)


@kernel
def score_spans(
    tags: Ints, potentials: Floats, bounds: Ints, incoming: Transitions, outgoing: Transitions
) -> tuple[Ints, Ints, Ints, Floats]:
    """Return the first token, stop, label and probability of each span of BIO tags."""
    firsts = np.empty(len(tags), np.int32)
    stops = np.empty(len(tags), np.int32)
    labels = np.empty(len(tags), np.int32)
    probabilities = np.empty(len(tags), np.float32)
    forward = np.empty((longest_sentence(bounds), len(incoming.initial)), np.float32)
    backward = np.empty_like(forward)
    scratch = np.zeros(incoming.potentials.shape[1], np.float32)
    next_tags = outgoing.potentials
    count = 0
    for sentence in range(len(bounds) - 1):
        start, stop = np.int64(bounds[sentence]), np.int64(bounds[sentence + 1])
        first_span = count
        for token in range(start, stop):
            if tags[token] & 1:
                firsts[count], labels[count] = token, tags[token] >> 1
                count += 1
            if tags[token]:
                stops[count - 1] = token + 1
        if count == first_span:
            continue
        # Each pass goes only as far as some span needs it. A literal 0 would compile it twice.
        own, zero = potentials[start:stop], start - start
        _pass_messages(own, zero, firsts[count - 1] - start, incoming, scratch, forward)
        _pass_messages(
            own, stop - start - 1, firsts[first_span] - start, outgoing, scratch, backward
        )
        for span in range(first_span, count):
            # The probability that the span begins, continues at each of its tokens, and then ends.
            first, end, tag = firsts[span] - start, stops[span] - start, tags[firsts[span]]
            inside = np.int32(tag + 1)
            probability = _tag_probability(forward[first], own[first], backward[first], tag)
            for token in range(first + 1, min(end + 1, stop - start)):
                continues = _tag_probability(next_tags[tag], own[token], backward[token], inside)
                probability *= continues if token < end else 1 - continues
                tag = inside
            probabilities[span] = probability
    return firsts[:count], stops[:count], labels[:count], probabilities[:count]
