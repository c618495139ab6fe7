"""The forward and backward passes, which give the probabilities of tags and spans.

Every table has lane rows. `transitions` holds the potentials of one pass, as (tag, next tag of
the pass), and a last row that is 1 for each tag that the pass may start with.
"""

import numpy as np

from aetagger.kernels import Floats, Ints, inner_kernel, kernel, wide
from aetagger.lanes import LANES, Lanes, add, highest, load, maximum, multiply, splat, store, total

TINY = np.float32(1e-37)
# An emission further than this below its token's best is raised to it, so that no pass underflows.
_EMISSION_RANGE = 30
_SQUARINGS, _TERMS = 6, 6


@inner_kernel
def _exponential(values: Lanes) -> Lanes:
    """Sum the series for a small fraction of each value, and square the sum back up."""
    fraction = multiply(values, splat(0.5**_SQUARINGS))
    result = splat(1)
    for term in range(_TERMS, 0, -1):
        result = add(splat(1), multiply(multiply(fraction, splat(1 / term)), result))
    for _ in range(_SQUARINGS):
        result = multiply(result, result)
    return result


@inner_kernel
def _to_potentials(emissions: Floats, start: int, stop: int) -> None:
    """Exponentiate emissions in place, scaled so that each token's largest potential is 1."""
    for token in range(start, stop):
        top = load(emissions, token, 0)
        for block in range(LANES, emissions.shape[1], LANES):
            top = maximum(top, load(emissions, token, block))
        shift = splat(-highest(top))
        for block in range(0, emissions.shape[1], LANES):
            below = maximum(add(load(emissions, token, block), shift), splat(-_EMISSION_RANGE))
            store(emissions, token, block, _exponential(below))


@inner_kernel
def _pass_messages(
    potentials: Floats, first: int, last: int, transitions: Floats, messages: Floats, shift: int
) -> None:
    """Write the messages of the tokens from `first` to `last`, forward or backward.

    A token's message, in row `token - shift`, is each tag's probability given the tokens already
    passed, up to a factor. The last row of `messages` is scratch space.
    """
    count, width = len(transitions) - 1, transitions.shape[1]
    spare = np.uint64(len(messages) - 1)
    direction = 1 if last >= first else -1
    for block in range(0, width, LANES):
        store(messages, first - shift, block, load(transitions, count, block))
    for token in range(first, last, direction):
        mass = TINY
        for block in range(0, width, LANES):
            own = load(potentials, token, block)
            weighted = multiply(load(messages, token - shift, block), own)
            store(messages, spare, block, weighted)
            mass += total(weighted)
        for block in range(0, width, LANES):
            # Two sums, so that each addition need not wait for the one before it.
            even, odd = splat(0), splat(0)
            for tag in range(count):
                weight = splat(messages[spare, tag])
                even, odd = odd, add(even, multiply(weight, load(transitions, tag, block)))
            message = multiply(add(even, odd), splat(np.float32(1) / mass))
            store(messages, token + direction - shift, block, message)


@kernel
def forward_backward(
    emissions: Floats,
    bounds: Ints,
    onward: Floats,
    back: Floats,
    forward: Floats,
    backward: Floats,
) -> None:
    """Turn emissions into potentials, and write the messages. Neither holds its own token's."""
    for sentence in range(len(bounds) - 1):
        start, stop = wide(bounds[sentence]), wide(bounds[sentence + 1])
        _to_potentials(emissions, start, stop)
        _pass_messages(emissions, start, stop - 1, onward, forward, wide(0))
        _pass_messages(emissions, stop - 1, start, back, backward, wide(0))


@inner_kernel
def _tag_probability(
    priors: Floats, prior: int, potentials: Floats, token: int, backward: Floats, row: int, tag: int
) -> np.float32:
    """Return a tag's probability at a token, given a row of priors from the tokens before it."""
    mass = TINY
    for block in range(0, priors.shape[1], LANES):
        own = multiply(load(priors, prior, block), load(potentials, token, block))
        mass += total(multiply(own, load(backward, row, block)))
    share: np.float32 = priors[prior, tag] * potentials[token, tag] * backward[row, tag] / mass
    return min(share, np.float32(1))


@kernel
def score_spans(
    emissions: Floats,
    bounds: Ints,
    onward: Floats,
    back: Floats,
    forward: Floats,
    backward: Floats,
    tags: Ints,
    spans: Ints,
    probabilities: Floats,
) -> int:
    """Write the first token, stop and label of each span of BIO tags, and its probability.

    Return how many there are. `forward` and `backward` are scratch space for one sentence.
    """
    count = 0
    for sentence in range(len(bounds) - 1):
        start, stop = wide(bounds[sentence]), wide(bounds[sentence + 1])
        first_span = count
        for token in range(start, stop):
            if tags[token] & 1:
                spans[0, count], spans[2, count] = token, tags[token] >> 1
                count += 1
            if tags[token]:
                spans[1, count - 1] = token + 1
        if count == first_span:
            continue
        # Each pass goes only as far as some span needs it.
        _to_potentials(emissions, start, stop)
        _pass_messages(emissions, start, wide(spans[0, count - 1]), onward, forward, start)
        _pass_messages(emissions, stop - 1, wide(spans[0, first_span]), back, backward, start)
        for span in range(first_span, count):
            # The probability that the span begins, continues at each of its tokens, and then ends.
            first, end, tag = wide(spans[0, span]), spans[1, span], 2 * spans[2, span] + 1
            row, inside = first - start, tag + 1
            probability = _tag_probability(forward, row, emissions, first, backward, row, tag)
            for token in range(first + 1, min(end + 1, stop)):
                row = token - start
                continues = _tag_probability(onward, tag, emissions, token, backward, row, inside)
                probability *= continues if token < end else np.float32(1) - continues
                tag = inside
            probabilities[span] = probability
    return count
