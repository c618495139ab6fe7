"""From labelled documents and word vectors to a BiLSTM model."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from aetagger.decoding.forward_backward import TINY
from aetagger.document import Document
from aetagger.files import PathLike
from aetagger.kernels import Flags, Ints, Longs
from aetagger.linear.weights import NEVER
from aetagger.models.base import Model
from aetagger.models.neural.bilstm import BiLSTMModel
from aetagger.models.neural.runtime import seeded, send
from aetagger.models.neural.training_loop import run_epochs
from aetagger.models.neural.word2vec import read_word2vec
from aetagger.resources.word_classes import word_vectors
from aetagger.text.batch import Batch
from aetagger.text.partial import allowed_tags, definite_labels

# A small corpus needs more epochs than a large one.
_TOKENS_TO_SEE = 600_000
_EPOCH_RANGE = (15, 50)


def train_bilstm(
    documents: Sequence[Document],
    vectors_file: PathLike | None,
    validate: Callable[[Model], float] | None,
    *,
    hidden_size: int,
    learning_rate: float,
    batch_size: int,
    epochs: int | None = None,
    seed: int = 0,
) -> BiLSTMModel:
    """Train from a word2vec file, or else from the shipped vectors."""
    batch = Batch([document.text for document in documents])
    labels, lengths = definite_labels(documents), np.diff(batch.sentence_bounds)
    allowed = allowed_tags(batch, documents, labels)
    words, vectors = (
        word_vectors()
        if vectors_file is None
        else read_word2vec(vectors_file, set(batch.lower.keys))
    )
    with seeded(seed):
        model = BiLSTMModel(labels, words, vectors.shape[1], hidden_size)
        model.network.vectors[1:] = torch.from_numpy(vectors / (vectors.std() + TINY))

        def loss_of(chosen: Longs) -> Tensor:
            tokens, emissions = model.score_sentences(batch, chosen)
            bounds = np.append(0, lengths[chosen].cumsum()).astype(np.int32)
            return crf_loss(model, emissions, allowed[tokens], bounds) / len(chosen)

        run_epochs(
            model.network,
            {model.network: learning_rate},
            loss_of,
            lengths,
            epochs=epochs or int(np.clip(_TOKENS_TO_SEE // len(batch), *_EPOCH_RANGE)),
            batch_size=batch_size,
            seed=seed,
            validate=(lambda: validate(model)) if validate else None,
        )
    return model


def crf_loss(model: BiLSTMModel, emissions: Tensor, allowed: Flags, bounds: Ints) -> Tensor:
    """Return a loss with the gradient of the CRF's negative log-likelihood of the allowed tags.

    The gradient is the expected counts minus those over the allowed tags. The decoder computes
    them far faster than autograd. The value, used only for display, is the tokens' log loss.
    """
    chain, values = model.chain(), emissions.detach().cpu().numpy()
    constrained = np.where(allowed, values, np.float32(NEVER))
    true_tags, true_transitions = chain.expectations(constrained, bounds)
    tags, transitions = chain.expectations(values.copy(), bounds)
    surrogate = (emissions * send(tags - true_tags, model.device)).sum()
    surrogate += (
        model.network.transitions * send(transitions - true_transitions, model.device)
    ).sum()
    return surrogate - surrogate.detach() - float(np.log((tags * allowed).sum(axis=1) + TINY).sum())
