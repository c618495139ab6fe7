"""Viterbi decoding, with exact pruning.

At most tokens, the leading tag is ahead by more than any transition could make up. Only the
transitions from that tag are then tried.
"""

from typing import NamedTuple

import numpy as np

from aetagger.decoding.forward_backward import longest_sentence
from aetagger.kernels import Flags, Floats, Ints, kernel

# Stands for the tag of a token where more than one is still in the running.
_UNDECIDED = -1


class Trellis(NamedTuple):
    """The transition weights, arranged for `best_path`.

    Attributes:
        transitions: of shape (tag, next tag).
        initial: 0 for each tag that may start a sentence, and minus infinity for the others.
        is_free: marks the tags that may follow any tag.
        max_gain: the most that a tag can gain on the leader by one transition to a free tag, as
            (leader, tag).
        constrained: the allowed transitions to the other tags, as rows of (tag, next tag).
    """

    transitions: Floats
    initial: Floats
    is_free: Flags
    max_gain: Floats
    constrained: Ints

    @classmethod
    def of(cls, transitions: Floats, may_start: Flags) -> "Trellis":
        allowed = np.isfinite(transitions)
        is_free: Flags = np.asarray(allowed.all(axis=0))
        free = transitions[:, is_free]
        max_gain = (free - free[:, None]).max(axis=2, initial=-np.inf)
        initial = np.where(may_start, 0, -np.inf).astype(np.float32)
        constrained = np.argwhere(allowed & ~is_free).astype(np.int32, order="C")
        return cls(transitions, initial, is_free, np.ascontiguousarray(max_gain), constrained)


@kernel
def best_path(emissions: Floats, bounds: Ints, trellis: Trellis) -> Ints:
    """Return the best tags. Backpointers are recomputed where needed, which beats storing them."""
    transitions, initial, is_free, max_gain, constrained = trellis
    count = len(transitions)
    tags = np.empty(len(emissions), np.int32)
    best = np.empty((longest_sentence(bounds) + 1, count), np.float32)
    for sentence in range(len(bounds) - 1):
        start, length = bounds[sentence], bounds[sentence + 1] - bounds[sentence]
        for tag in range(count):
            best[0, tag] = initial[tag]
        for step in range(length):
            # Unsigned indexes spare the check for negative ones.
            here, ahead, token = np.uint64(step), np.uint64(step + 1), np.uint64(start + step)
            top, leader = np.float32(-np.inf), np.uint64(0)
            for tag in range(count):
                best[here, tag] += emissions[token, tag]
                if best[here, tag] > top:
                    top, leader = best[here, tag], np.uint64(tag)
            tags[token] = leader
            if step == length - 1:
                break
            for following in range(count):
                best[ahead, following] = top + transitions[leader, following]
            for tag in range(count):
                if best[here, tag] + max_gain[leader, tag] > top:
                    tags[token] = _UNDECIDED
                    for following in range(count):
                        reached = best[here, tag] + transitions[tag, following]
                        best[ahead, following] = max(best[ahead, following], reached)
            for row in range(len(constrained)):
                source, target = np.uint32(constrained[row, 0]), np.uint32(constrained[row, 1])
                reached = best[here, source] + transitions[source, target]
                best[ahead, target] = max(best[ahead, target], reached)
        for step in range(length - 2, -1, -1):
            chosen = tags[start + step + 1]
            if tags[start + step] == _UNDECIDED or not is_free[chosen]:
                top, tags[start + step] = np.float32(-np.inf), 0
                for tag in range(count):
                    if best[step, tag] + transitions[tag, chosen] > top:
                        top, tags[start + step] = best[step, tag] + transitions[tag, chosen], tag
    return tags
