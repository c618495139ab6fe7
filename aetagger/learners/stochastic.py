"""Trains a CRF by AdaGrad with feature dropout, on the engine's own decoder."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from aetagger.decoding.chain import Chain
from aetagger.kernels import Bytes, Floats, Ints, Longs, kernel
from aetagger.learners.training_data import TrainingData, sentence_tokens
from aetagger.linear.weights import NEVER, Weights, sum_rows

# Keeps AdaGrad's first steps on a faint gradient small.
_DAMPING = 0.1
# A token whose probabilities are all this near its label is left out of a step.
_NEGLIGIBLE_ERROR = np.float32(0.01)
# Its features still take a step once they owe this share of an epoch's penalty.
_OVERDUE_PENALTY = np.float32(0.5)


class FixedScores(NamedTuple):
    """Another model's scores, to which a learner adds a correction.

    Tag i gets correction number `ties[i]`, so tags with one number keep their order.
    """

    emissions: Floats
    transitions: Floats
    ties: Longs


@dataclass(frozen=True, kw_only=True)
class StochasticLearner:
    """`c1` and `c2` mean what they do for CRFsuite. `dropout` hides a share of the features.

    A small corpus gets more than `epochs`, up to `max_epochs`, so as to take `min_steps`.
    """

    epochs: int = 5
    min_steps: int = 0
    max_epochs: int = 1000
    rate: float = 0.15
    c1: float = 0.1
    c2: float = 0.1
    dropout: float = 0.0
    batch_sentences: int = 64
    seed: int = 0
    progress: bool = False

    def __call__(self, data: TrainingData, fixed: FixedScores | None = None) -> Weights:
        matrix = data.matrix
        ties = np.arange(data.tag_count) if fixed is None else fixed.ties
        count = int(ties.max()) + 1
        merge = np.eye(count, dtype=np.float32)[ties]
        entries = matrix.indptr, matrix.indices, matrix.data.astype(np.float32, copy=False)
        features = np.zeros((matrix.shape[1], count), np.float32)
        squares, gradient = np.full_like(features, _DAMPING), np.zeros_like(features)
        shares = (1 / np.maximum(data.uses, 1)).astype(np.float32)
        penalties = np.zeros(len(features), np.float32)
        # The uses that dropout leaves pay the whole penalty.
        c1, c2 = self.c1 / (1 - self.dropout), self.c2 / (1 - self.dropout)
        # The transitions, then the bias.
        shared = np.zeros((count + 1, count), np.float32)
        shared_squares = np.full_like(shared, _DAMPING)

        random = np.random.default_rng(self.seed)
        row_sizes = np.diff(matrix.indptr)
        for sentences, rate in self._schedule(len(data.bounds) - 1, random):
            tokens, bounds = sentence_tokens(data.bounds, sentences)
            draws = np.frombuffer(random.bytes(int(row_sizes[tokens].sum())), np.uint8)
            seen = _apply_dropout(tokens, *entries, draws, round(256 * self.dropout))
            emissions, transitions = np.empty((len(tokens), count), np.float32), shared[:-1]
            sum_rows(*seen, features, emissions)
            emissions += shared[-1]
            if fixed is not None:
                emissions = emissions.take(ties, axis=1) + fixed.emissions[tokens]
                transitions = transitions[np.ix_(ties, ties)] + fixed.transitions
            errors, transition_errors = _errors(data, tokens, bounds, emissions, transitions)
            if fixed is not None:
                errors, transition_errors = errors @ merge, merge.T @ transition_errors @ merge

            rows = _add_gradient(*seen, errors, shares, gradient, penalties)
            _step(rows, gradient, penalties, features, squares, rate, c1, c2)
            shared_gradient = np.vstack([transition_errors, errors.sum(axis=0)])
            shared_gradient += 2 * self.c2 * len(tokens) / len(data.tags) * shared
            shared_squares += shared_gradient**2
            shared -= rate * shared_gradient / np.sqrt(shared_squares)
        features = features if fixed is None else features.take(ties, axis=1)
        return Weights(features, shared[-1, ties], shared[np.ix_(ties, ties)])

    def _schedule(
        self, sentence_count: int, random: np.random.Generator
    ) -> Iterator[tuple[Longs, float]]:
        """Yield each step's sentences and rate. The rate falls to zero over the second half."""
        parts = -(-sentence_count // self.batch_sentences)
        epochs = min(max(self.epochs, -(-self.min_steps // parts)), self.max_epochs)
        orders = (random.permutation(sentence_count) for _ in range(epochs))
        batches = [batch for order in orders for batch in np.array_split(order, parts)]
        for step, batch in enumerate(tqdm(batches, "Training", disable=not self.progress or None)):
            yield batch, self.rate * min(1.0, 2 * (1 - step / len(batches)))


def _errors(
    data: TrainingData, tokens: Longs, bounds: Ints, emissions: Floats, transitions: Floats
) -> tuple[Floats, Floats]:
    """Return what the model expects less what the labels show, of tags and of transitions."""
    chain = Chain.bio(transitions) if data.bio else Chain(transitions)
    if data.allowed is None:
        errors, transition_errors = chain.expectations(emissions, bounds)
        _subtract_tags(data.tags[tokens], bounds, errors, transition_errors)
        return errors, transition_errors
    limited = np.where(data.allowed[tokens], emissions, np.float32(NEVER))
    seen, seen_transitions = chain.expectations(limited, bounds)
    expected, expected_transitions = chain.expectations(emissions, bounds)
    return expected - seen, expected_transitions - seen_transitions


@kernel
def _subtract_tags(tags: Ints, bounds: Ints, errors: Floats, transition_errors: Floats) -> None:
    for sentence in range(len(bounds) - 1):
        for token in range(bounds[sentence], bounds[sentence + 1]):
            errors[token, tags[token]] -= 1
            if token > bounds[sentence]:
                transition_errors[tags[token - 1], tags[token]] -= 1


@kernel
def _apply_dropout(
    tokens: Longs, bounds: Ints, columns: Ints, values: Floats, draws: Bytes, threshold: int
) -> tuple[Ints, Ints, Floats]:
    """Return the tokens' compressed rows, without the entries whose draw is under `threshold`."""
    kept_bounds = np.empty(len(tokens) + 1, np.int32)
    kept_columns, kept_values = np.empty(len(draws), np.int32), np.empty(len(draws), np.float32)
    scale = np.float32(256 / (256 - threshold))
    kept_bounds[0] = kept = drawn = np.uint64(0)
    for place, token in enumerate(tokens):
        for entry in range(np.uint64(bounds[token]), np.uint64(bounds[token + 1])):
            # Always written and sometimes kept, since a random branch would be slow.
            kept_columns[kept], kept_values[kept] = columns[entry], values[entry] * scale
            kept += np.uint64(draws[drawn] >= threshold)
            drawn += np.uint64(1)
        kept_bounds[place + 1] = kept
    return kept_bounds, kept_columns, kept_values


@kernel
def _add_gradient(
    bounds: Ints,
    rows: Ints,
    values: Floats,
    errors: Floats,
    shares: Floats,
    gradient: Floats,
    penalties: Floats,
) -> Ints:
    """Add up each feature's gradient and its share of the penalty. Return the rows to step on."""
    changed = np.empty(len(rows), np.int32)
    tags = np.empty(errors.shape[1], np.uint32)
    count = 0
    for token in range(len(errors)):
        wrong = 0
        for tag in range(errors.shape[1]):
            tags[wrong] = tag
            wrong += abs(errors[token, tag]) > _NEGLIGIBLE_ERROR
        for entry in range(np.uint64(bounds[token]), np.uint64(bounds[token + 1])):
            row = np.uint32(rows[entry])
            penalties[row] += shares[row]
            for index in range(wrong):
                gradient[row, tags[index]] += values[entry] * errors[token, tags[index]]
            changed[count] = row
            count += (wrong > 0) | (penalties[row] > _OVERDUE_PENALTY)
    return changed[:count]


@kernel
def _step(
    rows: Ints,
    gradient: Floats,
    penalties: Floats,
    weights: Floats,
    squares: Floats,
    rate: float,
    c1: float,
    c2: float,
) -> None:
    """Step once on each of the rows. An epoch's steps add up to the whole penalty."""
    for entry in range(len(rows)):
        row = np.uint32(rows[entry])
        if penalties[row] == 0:
            continue
        pull, decay = np.float32(c1 * penalties[row]), np.float32(2 * c2 * penalties[row])
        penalties[row] = 0
        for tag in range(weights.shape[1]):
            slope = gradient[row, tag] + decay * weights[row, tag]
            gradient[row, tag] = 0
            squares[row, tag] += slope * slope
            size = np.float32(rate) / np.sqrt(squares[row, tag])
            moved = weights[row, tag] - size * slope
            weights[row, tag] = moved - max(min(moved, size * pull), -size * pull)
