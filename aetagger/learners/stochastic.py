"""Trains a CRF by AdaGrad on the engine's own decoder.

It is for what CRFsuite cannot do: millions of tokens in minutes, and partly known tags.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from tqdm import tqdm

from aetagger.decoding.chain import Chain
from aetagger.kernels import Floats, Ints, kernel
from aetagger.learners.training_data import TrainingData
from aetagger.linear.weights import NEVER, Weights, sum_rows

# Keeps AdaGrad's first steps on a faint gradient small.
_DAMPING = 0.1


@dataclass(frozen=True, kw_only=True)
class StochasticLearner:
    """`c1` and `c2` mean what they do for CRFsuite. `dropout` hides a share of the features."""

    epochs: int = 5
    rate: float = 0.15
    c1: float = 0.1
    c2: float = 0.1
    dropout: float = 0.0
    batch_sentences: int = 64
    seed: int = 0
    progress: bool = False

    def __call__(self, problem: TrainingData) -> Weights:
        count = problem.tag_count
        features = np.zeros((problem.matrix.shape[1], count), np.float32)
        # The transitions, then the bias.
        shared = np.zeros((count + 1, count), np.float32)
        squares, shared_squares = np.full_like(features, _DAMPING), np.full_like(shared, _DAMPING)
        gradient = np.zeros_like(features)
        shares = (1 / np.maximum(problem.uses, 1)).astype(np.float32)
        touched = np.zeros(len(features), np.float32)

        random = np.random.default_rng(self.seed)
        sentence_count = len(problem.bounds) - 1
        parts = -(-sentence_count // self.batch_sentences)
        orders = (random.permutation(sentence_count) for _ in range(self.epochs))
        batches = [batch for order in orders for batch in np.array_split(order, parts)]
        for step, batch in enumerate(tqdm(batches, "Training", disable=not self.progress or None)):
            part = problem.sentences(batch)
            matrix = self._apply_dropout(part.matrix, random)
            sparse_rows = matrix.indptr, matrix.indices, matrix.data
            scores = np.empty((matrix.shape[0], count), np.float32)
            sum_rows(*sparse_rows, features, scores)
            errors, move_errors = _errors(part, scores + shared[-1], shared[:-1])

            rate = self.rate * min(1.0, 2 * (1 - step / len(batches)))
            _gather(*sparse_rows, errors, shares, gradient, touched)
            _descend(matrix.indices, gradient, touched, features, squares, rate, self.c1, self.c2)
            shared_gradient = np.vstack([move_errors, errors.sum(axis=0)])
            shared_squares += shared_gradient**2
            shared -= 4 * rate * shared_gradient / np.sqrt(shared_squares)
        return Weights(features, shared[-1], shared[:-1])

    def _apply_dropout(
        self, matrix: sparse.csr_matrix, random: np.random.Generator
    ) -> sparse.csr_matrix:
        if self.dropout:
            kept = random.random(matrix.nnz, np.float32) >= self.dropout
            matrix.data *= kept / np.float32(1 - self.dropout)
        return matrix


def _errors(part: TrainingData, scores: Floats, transitions: Floats) -> tuple[Floats, Floats]:
    """Return what the model expects less what the labels show, of tags and of moves."""
    chain = Chain.bio(transitions) if part.bio else Chain(transitions)
    if part.allowed is None:
        seen = np.eye(part.tag_count, dtype=np.float32)[part.tags]
        leaving = seen[:-1].copy()
        leaving[part.bounds[1:-1] - 1] = 0
        seen_moves = leaving.T @ seen[1:]
    else:
        bound = np.where(part.allowed, scores, np.float32(NEVER))
        seen, seen_moves = chain.expectations(bound, part.bounds)
    expected, expected_moves = chain.expectations(scores, part.bounds)
    return expected - seen, expected_moves - seen_moves


@kernel
def _gather(
    bounds: Ints,
    rows: Ints,
    values: Floats,
    errors: Floats,
    shares: Floats,
    gradient: Floats,
    touched: Floats,
) -> None:
    """Add up each feature's gradient, and the share of its uses that this batch holds."""
    for token in range(len(errors)):
        error = errors[token]
        for entry in range(bounds[token], bounds[token + 1]):
            row, value = np.uint32(rows[entry]), values[entry]
            touched[row] += shares[row]
            for tag in range(len(error)):
                gradient[row, tag] += value * error[tag]


@kernel
def _descend(
    rows: Ints,
    gradient: Floats,
    touched: Floats,
    weights: Floats,
    squares: Floats,
    rate: float,
    c1: float,
    c2: float,
) -> None:
    """Step on the features of one batch. An epoch's steps add up to the whole penalty."""
    for entry in range(len(rows)):
        row = np.uint32(rows[entry])
        if touched[row] == 0:
            continue
        pull, decay = np.float32(c1 * touched[row]), np.float32(2 * c2 * touched[row])
        touched[row] = 0
        for tag in range(weights.shape[1]):
            slope = gradient[row, tag] + decay * weights[row, tag]
            gradient[row, tag] = 0
            squares[row, tag] += slope * slope
            size = np.float32(rate) / np.sqrt(squares[row, tag])
            moved = weights[row, tag] - size * slope
            weights[row, tag] = moved - max(min(moved, size * pull), -size * pull)
