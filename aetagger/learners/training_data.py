"""What a learner is given."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from aetagger.kernels import Flags, Ints, Longs
from aetagger.linear.weights import Weights


@dataclass(frozen=True)
class TrainingData:
    """A row of `matrix` and a tag for each token, with the `bounds` of the sentences.

    `allowed`, of shape (tokens, tags), replaces `tags` where labels are only partly known.
    `bio` says that tags are BIO tags, of which some may not follow others.
    """

    matrix: sparse.csr_matrix
    tags: Ints
    bounds: Ints
    tag_count: int
    allowed: Flags | None = None
    bio: bool = True

    @cached_property
    def uses(self) -> Longs:
        """How many tokens have each feature."""
        return np.asarray(self.matrix.getnnz(axis=0), np.int64)

    def sentences(self, which: Ints | Longs) -> "TrainingData":
        """Return the data of the given sentences, in that order."""
        tokens, bounds = sentence_tokens(self.bounds, which)
        allowed = None if self.allowed is None else self.allowed[tokens]
        return replace(
            self, matrix=self.matrix[tokens], tags=self.tags[tokens], bounds=bounds, allowed=allowed
        )


def sentence_tokens(bounds: Ints, sentences: Ints | Longs) -> tuple[Longs, Ints]:
    """Return the tokens of some sentences, and the sentences' bounds among those tokens."""
    starts = bounds[sentences]
    lengths = bounds[sentences + 1] - starts
    own_bounds = np.zeros(len(starts) + 1, np.int32)
    lengths.cumsum(out=own_bounds[1:])
    return np.arange(own_bounds[-1]) + (starts - own_bounds[:-1]).repeat(lengths), own_bounds


Learner = Callable[[TrainingData], Weights]
