"""Viterbi decoding."""

import numpy as np

from aetagger.kernels import Floats, Ints, kernel
from aetagger.lanes import LANES, add, load, maximum, splat, store


@kernel
def best_path(
    emissions: Floats, bounds: Ints, transitions: Floats, reached: Floats, best: Floats, tags: Ints
) -> None:
    """Write the best tags. The last row of `transitions` is for the start of a sentence.

    `reached` and `best` are scratch space: the score of the best path to each tag of a sentence's
    token, without and with the tag's emission.
    """
    count, width = len(transitions) - 1, transitions.shape[1]
    for sentence in range(len(bounds) - 1):
        start, length = bounds[sentence], bounds[sentence + 1] - bounds[sentence]
        for step in range(length):
            # Unsigned indexes spare the check for negative ones.
            before = np.uint64(step - 1)
            for block in range(0, width, LANES):
                top = splat(-np.inf) if step else load(transitions, count, block)
                for tag in range(count if step else 0):
                    top = maximum(top, add(splat(best[before, tag]), load(transitions, tag, block)))
                store(reached, step, block, top)
                store(best, step, block, add(top, load(emissions, start + step, block)))
        chosen = 0
        for tag in range(count):
            if best[length - 1, tag] > best[length - 1, chosen]:
                chosen = tag
        # Finding the way back again is quicker than keeping backpointers: it is mostly by O.
        for step in range(length - 1, -1, -1):
            tags[start + step] = chosen
            for tag in range(count if step else 0):
                if best[step - 1, tag] + transitions[tag, chosen] >= reached[step, chosen]:
                    chosen = tag
                    break
