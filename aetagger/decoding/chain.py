"""The one decoder: best tags and their probabilities under a linear chain."""

from functools import cached_property

import numpy as np

from aetagger.decoding.forward_backward import TINY, forward_backward, score_spans
from aetagger.decoding.viterbi import best_path
from aetagger.kernels import Flags, Floats, Ints
from aetagger.lanes import lane_rows, padded
from aetagger.text.spans import Spans


def legal_transitions(tag_count: int) -> tuple[Flags, Flags]:
    """Return which BIO tags may start a sentence, and which may follow which, as (tag, next)."""
    tags = np.arange(tag_count)
    may_start = (tags == 0) | (tags % 2 == 1)
    return may_start, may_start | (tags[:, None] == tags) | (tags[:, None] == tags - 1)


class Chain:
    """Transition weights of shape (tag, next tag), with minus infinity for a forbidden one.

    Every method takes `emissions` of shape (tokens, tags) and the `bounds` of the sentences.
    Emissions that are already lane rows, padded with minus infinity, are not copied, and all but
    `best_tags` overwrite them.

    >>> emissions = np.array([[0, 1, 9], [0, 0, 5], [4, 0, 0]], np.float32)
    >>> Chain.bio(np.zeros((3, 3))).best_tags(emissions, np.array([0, 3], np.int32)).tolist()
    [1, 2, 0]
    """

    def __init__(self, transitions: Floats, may_start: Flags | None = None) -> None:
        self._count = count = len(transitions)
        self._weights = np.asarray(transitions, np.float32)
        self._may_start = np.ones(count, np.bool_) if may_start is None else may_start
        self._potentials: Floats = np.exp(self._weights - self._weights.max())
        both = np.vstack([self._potentials, self._may_start, self._potentials.T, np.ones(count)])
        passes = padded(both, 0)
        self._passes = passes[: count + 1], passes[count + 1 :]

    @classmethod
    def bio(cls, transitions: Floats) -> "Chain":
        """Return a chain that forbids an I tag anywhere but inside its own label's span."""
        may_start, may_follow = legal_transitions(len(transitions))
        return cls(np.where(may_follow, transitions, -np.inf), may_start)

    def best_tags(self, emissions: Floats, bounds: Ints) -> Ints:
        """Return the likeliest tags (Viterbi)."""
        emissions = self._as_lanes(emissions)
        return self._best_tags(emissions, bounds, _two_like(emissions))

    def spans(self, emissions: Floats, bounds: Ints, labels: tuple[str, ...]) -> Spans:
        """Return the best BIO spans, each with the probability of exactly that span and label."""
        emissions = self._as_lanes(emissions)
        scratch = _two_like(emissions)
        tags = self._best_tags(emissions, bounds, scratch)
        spans, scores = np.empty((3, len(tags)), np.int32), np.empty(len(tags), np.float32)
        count = score_spans(emissions, bounds, *self._passes, *scratch, tags, spans, scores)
        return Spans(spans[0, :count], spans[1, :count], spans[2, :count], scores[:count], labels)

    def marginals(self, emissions: Floats, bounds: Ints) -> Floats:
        """Return each tag's probability at each token."""
        return self._posterior(emissions, bounds)[0]

    def expectations(self, emissions: Floats, bounds: Ints) -> tuple[Floats, Floats]:
        """Return the marginals and each transition's expected count."""
        marginals, suffixes = self._posterior(emissions, bounds)
        leaving = marginals[:-1] / np.maximum(suffixes[1:] @ self._potentials.T, TINY)
        leaving[bounds[1:-1] - 1] = 0  # no transition crosses the end of a sentence
        return marginals, self._potentials * (leaving.T @ suffixes[1:])

    @cached_property
    def _trellis(self) -> Floats:
        """Built on first use: training makes a chain at every step, and never decodes with it."""
        return padded(np.vstack([self._weights, np.where(self._may_start, 0, -np.inf)]), -np.inf)

    def _as_lanes(self, emissions: Floats) -> Floats:
        return padded(emissions, -np.inf) if emissions.shape[1] == self._count else emissions

    def _best_tags(self, emissions: Floats, bounds: Ints, scratch: tuple[Floats, Floats]) -> Ints:
        tags = np.empty(len(emissions), np.int32)
        best_path(emissions, bounds, self._trellis, *scratch, tags)
        return tags

    def _posterior(self, emissions: Floats, bounds: Ints) -> tuple[Floats, Floats]:
        """Return the marginals, and the backward messages times each token's own potentials."""
        potentials = self._as_lanes(emissions)
        forward, suffixes = _two_like(potentials)
        forward_backward(potentials, bounds, *self._passes, forward, suffixes)
        forward, suffixes = forward[:-1], suffixes[:-1]
        suffixes *= potentials
        forward *= suffixes
        mass = np.maximum(forward.sum(axis=1, keepdims=True), TINY)
        return forward[:, : self._count] / mass, suffixes[:, : self._count]


def _two_like(emissions: Floats) -> tuple[Floats, Floats]:
    """Each has a spare row. As scratch space, only the rows that are used take up memory."""
    count = len(emissions) + 1
    rows = lane_rows(2 * count, emissions.shape[1])
    return rows[:count], rows[count:]
