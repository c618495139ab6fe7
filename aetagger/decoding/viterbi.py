"""Finds the best tags, exactly, without trying most moves.

At most tokens one tag leads by more than any move could make up, and only its moves are tried.
"""

from typing import NamedTuple

import numpy as np

from aetagger.decoding.forward_backward import longest_sentence
from aetagger.kernels import Flags, Floats, Ints, kernel

_RIVALLED = -1


class Trellis(NamedTuple):
    """Transition weights of shape (tag, next tag), arranged for `best_path`.

    Attributes:
        is_free: the tags that may follow any tag.
        catch_up: the most that one move to a free tag can gain on the leader, as (leader, tag).
        bound_moves: the allowed moves to the other tags, as rows of (tag, next tag).
    """

    moves: Floats
    initial: Floats
    is_free: Flags
    catch_up: Floats
    bound_moves: Ints

    @classmethod
    def of(cls, moves: Floats, opens: Flags) -> "Trellis":
        allowed = np.isfinite(moves)
        is_free: Flags = np.asarray(allowed.all(axis=0))
        free = moves[:, is_free]
        catch_up = (free - free[:, None]).max(axis=2, initial=-np.inf)
        initial = np.where(opens, 0, -np.inf).astype(np.float32)
        bound = np.argwhere(allowed & ~is_free).astype(np.int32, order="C")
        return cls(moves, initial, is_free, np.ascontiguousarray(catch_up), bound)


@kernel
def best_path(
    scores: Floats,
    bounds: Ints,
    moves: Floats,
    initial: Floats,
    is_free: Flags,
    catch_up: Floats,
    bound_moves: Ints,
) -> Ints:
    """Return the best tags. Choices are found again on the way back, which beats noting them."""
    count = len(moves)
    tags = np.empty(len(scores), np.int32)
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
                best[here, tag] += scores[token, tag]
                if best[here, tag] > top:
                    top, leader = best[here, tag], np.uint64(tag)
            tags[token] = leader
            if step == length - 1:
                break
            for following in range(count):
                best[ahead, following] = top + moves[leader, following]
            for tag in range(count):
                if best[here, tag] + catch_up[leader, tag] > top:
                    tags[token] = _RIVALLED
                    for following in range(count):
                        reached = best[here, tag] + moves[tag, following]
                        best[ahead, following] = max(best[ahead, following], reached)
            for move in range(len(bound_moves)):
                source, target = np.uint32(bound_moves[move, 0]), np.uint32(bound_moves[move, 1])
                reached = best[here, source] + moves[source, target]
                best[ahead, target] = max(best[ahead, target], reached)
        for step in range(length - 2, -1, -1):
            chosen = tags[start + step + 1]
            if tags[start + step] == _RIVALLED or not is_free[chosen]:
                top, tags[start + step] = np.float32(-np.inf), 0
                for tag in range(count):
                    if best[step, tag] + moves[tag, chosen] > top:
                        top, tags[start + step] = best[step, tag] + moves[tag, chosen], tag
    return tags
