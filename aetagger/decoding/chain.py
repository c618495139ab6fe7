"""The one decoder: best tags and their probabilities under a linear chain."""

import numpy as np

from aetagger.decoding import forward_backward
from aetagger.decoding.viterbi import Trellis, best_path
from aetagger.kernels import Flags, Floats, Ints
from aetagger.text.spans import Spans


def legal_transitions(tag_count: int) -> tuple[Flags, Flags]:
    """Return which BIO tags may open a sentence, and which may follow which, as (tag, next)."""
    tags = np.arange(tag_count)
    opens = (tags == 0) | (tags % 2 == 1)
    return opens, opens | (tags[:, None] == tags) | (tags[:, None] == tags - 1)


class Chain:
    """Transition weights of shape (tag, next tag), with minus infinity for a forbidden move.

    Every method takes `scores` of shape (tokens, tags) and the `bounds` of the sentences.

    >>> scores = np.array([[0, 1, 9], [0, 0, 5], [4, 0, 0]], np.float32)
    >>> Chain.bio(np.zeros((3, 3))).best_tags(scores, np.array([0, 3], np.int32)).tolist()
    [1, 2, 0]
    """

    def __init__(self, transitions: Floats, openers: Flags | None = None) -> None:
        count = len(transitions)
        opens = np.ones(count, np.bool_) if openers is None else openers
        moves = np.array(transitions, np.float32, order="C")
        self._odds: Floats = np.exp(moves - moves.max())
        self._best = Trellis.of(moves, opens)
        self._forward = forward_backward.Transitions.of(self._odds.T, opens)
        self._backward = forward_backward.Transitions.of(self._odds, np.ones(count))

    @classmethod
    def bio(cls, transitions: Floats) -> "Chain":
        """Return a chain that forbids an I tag anywhere but inside its own label's span."""
        opens, follows = legal_transitions(len(transitions))
        return cls(np.where(follows, transitions, -np.inf), opens)

    def best_tags(self, scores: Floats, bounds: Ints) -> Ints:
        """Return the likeliest tags (Viterbi)."""
        return best_path(scores, bounds, *self._best)

    def spans(self, scores: Floats, bounds: Ints, labels: tuple[str, ...]) -> Spans:
        """Return the best BIO spans, each with the probability of exactly that span and label.

        Overwrites `scores`.
        """
        tags = self.best_tags(scores, bounds)
        found = forward_backward.score_spans(
            tags, _to_odds(scores), bounds, *self._forward, *self._backward
        )
        return Spans(*found, labels)

    def marginals(self, scores: Floats, bounds: Ints) -> Floats:
        """Return each tag's probability at each token. Overwrites `scores`."""
        return self._posterior(scores, bounds)[0]

    def expectations(self, scores: Floats, bounds: Ints) -> tuple[Floats, Floats]:
        """Return the marginals and the expected count of each move. Overwrites `scores`."""
        marginals, ahead = self._posterior(scores, bounds)
        leaving = marginals[:-1] / np.maximum(ahead[1:] @ self._odds.T, forward_backward.TINY)
        leaving[bounds[1:-1] - 1] = 0
        return marginals, self._odds * (leaving.T @ ahead[1:])

    def _posterior(self, scores: Floats, bounds: Ints) -> tuple[Floats, Floats]:
        odds = _to_odds(scores)
        forward, backward = forward_backward.messages(odds, bounds, *self._forward, *self._backward)
        ahead = odds * backward
        forward *= ahead
        return forward / np.maximum(
            forward.sum(axis=1, keepdims=True), forward_backward.TINY
        ), ahead


def _to_odds(scores: Floats) -> Floats:
    forward_backward.level(scores)
    np.exp(scores, out=scores)  # NumPy's exp is vectorised, and Numba's is not
    return scores
