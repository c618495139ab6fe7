"""A fine-tuned transformer that tags the first word piece of each token."""

from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from aetagger.bundle import Bundle
from aetagger.decoding.chain import Chain
from aetagger.kernels import Floats, Longs
from aetagger.models.base import LoadOptions, Model
from aetagger.models.neural.batching import sorted_batches
from aetagger.models.neural.encoders import describe_encoder, rebuild_encoder
from aetagger.models.neural.runtime import (
    WEIGHTS_FILE,
    best_device,
    dump_weights,
    mixed_precision,
    restore_weights,
    send,
)
from aetagger.models.neural.windows import Windows
from aetagger.models.neural.wordpieces import PieceSplitter
from aetagger.text.batch import Batch
from aetagger.text.spans import Spans

_PIECES_AT_ONCE = {"cpu": 1024, "cuda": 32_768}


class TaggingNetwork(nn.Module):
    def __init__(self, encoder: Any, tag_count: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.dropout = nn.Dropout(0.1)
        self.head = nn.Linear(encoder.config.hidden_size, tag_count)

    def forward(self, pieces: Tensor, mask: Tensor, places: Tensor) -> Tensor:
        with mixed_precision(pieces.device):
            states = self.encoder(input_ids=pieces, attention_mask=mask)[0]
        emissions: Tensor = self.head(
            self.dropout(states.flatten(0, 1).index_select(0, places).float())
        )
        return emissions.float()


class TransformerModel(Model):
    """One input holds at most `window` word pieces and `max_sentences` sentences."""

    kind = "transformer"

    def __init__(
        self,
        labels: tuple[str, ...],
        encoder: Any,
        splitter: PieceSplitter,
        window: int,
        max_sentences: int,
    ) -> None:
        self.labels, self.window, self.max_sentences = labels, window, max_sentences
        tag_count = 2 * len(labels) + 1
        self.device = best_device()
        self.network = TaggingNetwork(encoder, tag_count).to(self.device).eval()
        self._splitter = splitter
        self._chain = Chain.bio(np.zeros((tag_count, tag_count), np.float32))

    def find(self, batch: Batch) -> Spans:
        return self._chain.spans(self._emissions(batch), batch.sentence_bounds, self.labels)

    def tag_probabilities(self, batch: Batch) -> Floats:
        return self._chain.marginals(self._emissions(batch), batch.sentence_bounds)

    def score_windows(self, windows: Windows, chosen: Longs) -> tuple[Tensor, Tensor]:
        """Return the tokens that the chosen windows tag, and their emissions as (tokens, tags)."""
        padding = getattr(self.network.encoder.config, "pad_token_id", None) or 0
        *inputs, tokens = (
            send(array, self.device) for array in windows.inputs(chosen, padding, self.window)
        )
        return tokens, self.network(*inputs)

    @torch.no_grad()
    def _emissions(self, batch: Batch) -> Floats:
        windows = Windows(batch, self._splitter, self.window, self.max_sentences)
        emissions = torch.empty(len(batch), self.network.head.out_features, device=self.device)
        for chosen in sorted_batches(windows.lengths, _PIECES_AT_ONCE[self.device.type]):
            emissions.index_copy_(0, *self.score_windows(windows, chosen))
        return emissions.cpu().numpy()

    def to_bundle(self) -> Bundle:
        settings = {
            "labels": self.labels,
            "window": self.window,
            "max_sentences": self.max_sentences,
        }
        files = describe_encoder(self.network.encoder, self._splitter)
        return Bundle(self.kind, settings, files=files | {WEIGHTS_FILE: dump_weights(self.network)})

    @classmethod
    def from_bundle(cls, bundle: Bundle, supplied: LoadOptions) -> Self:
        settings = bundle.settings
        sizes = settings["window"], settings["max_sentences"]
        model = cls(tuple(settings["labels"]), *rebuild_encoder(bundle.files), *sizes)
        restore_weights(model.network, bundle.files[WEIGHTS_FILE])
        return model
