"""The one decoder: best tags and their probabilities under a linear chain."""

from functools import cached_property

import numpy as np

from aetagger.decoding.forward_backward import (
    TINY,
    Transitions,
    forward_backward,
    score_spans,
    to_potentials,
)
from aetagger.decoding.viterbi import Trellis, best_path
from aetagger.kernels import Flags, Floats, Ints
from aetagger.text.spans import Spans


def legal_transitions(tag_count: int) -> tuple[Flags, Flags]:
    """Return which BIO tags may start a sentence, and which may follow which, as (tag, next)."""
    tags = np.arange(tag_count)
    may_start = (tags == 0) | (tags % 2 == 1)
    return may_start, may_start | (tags[:, None] == tags) | (tags[:, None] == tags - 1)


class Chain:
    """Transition weights of shape (tag, next tag), with minus infinity for a forbidden one.

    Every method takes `emissions` of shape (tokens, tags) and the `bounds` of the sentences.

    >>> emissions = np.array([[0, 1, 9], [0, 0, 5], [4, 0, 0]], np.float32)
    >>> Chain.bio(np.zeros((3, 3))).best_tags(emissions, np.array([0, 3], np.int32)).tolist()
    [1, 2, 0]
    """

    def __init__(self, transitions: Floats, may_start: Flags | None = None) -> None:
        any_tag = np.ones(len(transitions), np.bool_)
        may_start = any_tag if may_start is None else may_start
        weights = np.array(transitions, np.float32, order="C")
        self._potentials: Floats = np.exp(weights - weights.max())
        self._weights, self._may_start = weights, may_start
        self._incoming = Transitions.of(self._potentials.T, may_start)
        self._outgoing = Transitions.of(self._potentials, any_tag)

    @classmethod
    def bio(cls, transitions: Floats) -> "Chain":
        """Return a chain that forbids an I tag anywhere but inside its own label's span."""
        may_start, may_follow = legal_transitions(len(transitions))
        return cls(np.where(may_follow, transitions, -np.inf), may_start)

    def best_tags(self, emissions: Floats, bounds: Ints) -> Ints:
        """Return the likeliest tags (Viterbi)."""
        return best_path(emissions, bounds, self._trellis)

    def spans(self, emissions: Floats, bounds: Ints, labels: tuple[str, ...]) -> Spans:
        """Return the best BIO spans, each with the probability of exactly that span and label.

        Overwrites `emissions`.
        """
        tags = self.best_tags(emissions, bounds)
        found = score_spans(tags, to_potentials(emissions), bounds, self._incoming, self._outgoing)
        return Spans(*found, labels)

    def marginals(self, emissions: Floats, bounds: Ints) -> Floats:
        """Return each tag's probability at each token. Overwrites `emissions`."""
        return self._posterior(emissions, bounds)[0]

    def expectations(self, emissions: Floats, bounds: Ints) -> tuple[Floats, Floats]:
        """Return the marginals and each transition's expected count. Overwrites `emissions`."""
        marginals, suffixes = self._posterior(emissions, bounds)
        leaving = marginals[:-1] / np.maximum(suffixes[1:] @ self._potentials.T, TINY)
        leaving[bounds[1:-1] - 1] = 0  # no transition crosses the end of a sentence
        return marginals, self._potentials * (leaving.T @ suffixes[1:])

    @cached_property
    def _trellis(self) -> Trellis:
        """Built on first use: training makes a chain at every step, and never decodes with it."""
        return Trellis.of(self._weights, self._may_start)

    def _posterior(self, emissions: Floats, bounds: Ints) -> tuple[Floats, Floats]:
        """Return the marginals, and the backward messages times each token's own potentials."""
        potentials = to_potentials(emissions)
        forward, backward = forward_backward(potentials, bounds, self._incoming, self._outgoing)
        suffixes = potentials * backward
        forward *= suffixes
        return forward / np.maximum(forward.sum(axis=1, keepdims=True), TINY), suffixes
