"""From labelled documents and a pretrained encoder to a transformer model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.files import PathLike
from aetagger.kernels import Longs
from aetagger.models.base import Model
from aetagger.models.neural.encoders import fitting_window, open_encoder, size_class, splitter_of
from aetagger.models.neural.runtime import seeded, send
from aetagger.models.neural.training_loop import run_epochs
from aetagger.models.neural.transformer import TransformerModel
from aetagger.models.neural.windows import Windows
from aetagger.text.batch import Batch
from aetagger.text.partial import allowed_tags, definite_labels


@dataclass(frozen=True)
class FineTuning:
    """The new head learns `head_factor` times as fast as the encoder."""

    learning_rate: float
    epochs: int = 15
    batch_size: int = 16
    window: int = 128
    max_sentences: int = 128
    head_factor: float = 10


_BY_SENTENCE = FineTuning(2e-5, window=512, max_sentences=1, head_factor=1)
# For small, base and large encoders. "paper" is Du et al. 2021, who used no small one.
PRESETS = {
    "default": (FineTuning(1e-4), FineTuning(5e-5), FineTuning(2e-5)),
    "paper": (
        *[replace(_BY_SENTENCE, epochs=20, batch_size=8)] * 2,
        replace(_BY_SENTENCE, epochs=10, batch_size=4),
    ),
}


def fine_tune(
    documents: Sequence[Document],
    source: PathLike,
    preset: str,
    validate: Callable[[Model], float] | None,
    *,
    seed: int = 0,
    **changes: Any,
) -> TransformerModel:
    """Train with a preset's settings for the encoder's size, after making `changes` to them."""
    if preset not in PRESETS:
        raise InputError(f"preset must be one of {', '.join(PRESETS)}, not {preset!r}")
    with seeded(seed):
        encoder, tokenizer = open_encoder(source)
        settings = replace(PRESETS[preset][size_class(encoder)], **changes)
        window = fitting_window(settings.window, encoder, tokenizer)

        batch = Batch([document.text for document in documents])
        labels, splitter = definite_labels(documents), splitter_of(tokenizer)
        windows = Windows(batch, splitter, window, settings.max_sentences)
        model = TransformerModel(
            labels, encoder, splitter, window, _usual_sentences(batch, windows)
        )
        forbidden = send(~allowed_tags(batch, documents, labels), model.device)
        tokens_per_step = len(batch) * min(settings.batch_size / len(windows), 1)

        def loss_of(chosen: Longs) -> Tensor:
            tokens, emissions = model.score_windows(windows, chosen)
            allowed = emissions.masked_fill(forbidden[tokens], -torch.inf)
            # A fixed divisor, or the tokens in a batch of short windows would count for more.
            return (emissions.logsumexp(1) - allowed.logsumexp(1)).sum() / tokens_per_step

        rate = settings.learning_rate
        run_epochs(
            model.network,
            {encoder: rate, model.network.head: rate * settings.head_factor},
            loss_of,
            windows.lengths,
            epochs=settings.epochs,
            batch_size=settings.batch_size,
            seed=seed,
            validate=(lambda: validate(model)) if validate else None,
        )
    return model


def _usual_sentences(batch: Batch, windows: Windows) -> int:
    """Return how many sentences to show at once, so that prediction looks like training.

    A model that has only ever seen single sentences is then not handed paragraphs.
    """
    counts = batch.sentence_ids[windows.stop - 1] - batch.sentence_ids[windows.first] + 1
    return int(np.quantile(counts, 0.95, method="higher"))
