"""Word and character embeddings, a bidirectional LSTM, and a CRF layer."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from aetagger.bundle import Bundle
from aetagger.decoding.chain import Chain
from aetagger.kernels import Floats, Longs
from aetagger.models.base import LoadOptions, Model
from aetagger.models.neural.batching import sorted_batches
from aetagger.models.neural.runtime import (
    WEIGHTS_FILE,
    best_device,
    dump_weights,
    restore_weights,
    send,
)
from aetagger.models.neural.wordpieces import joined_ranges
from aetagger.text.batch import Batch
from aetagger.text.spans import Spans

_TOKENS_AT_ONCE = 4096
_SPELLING_BYTES = 16
_BYTE_WIDTH = 16
_SPELLING_WIDTH = 48
_DROPOUT = 0.5
# Hiding some words teaches the network what to do with unknown ones.
_WORD_DROPOUT = 0.05


class BiLSTMNetwork(nn.Module):
    """Row 0 of `vectors` stands for unknown words. The vectors stay fixed, so that words unseen
    in training stay comparable with the words that were seen."""

    vectors: Tensor

    def __init__(self, word_count: int, width: int, hidden_size: int, tag_count: int) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.zeros(word_count + 1, width, dtype=torch.float16))
        self.characters = nn.Embedding(256, _BYTE_WIDTH, padding_idx=0)
        self.spelling = nn.Conv1d(_BYTE_WIDTH, _SPELLING_WIDTH, 3, padding=1)
        self.dropout = nn.Dropout(_DROPOUT)
        # Two one-way LSTMs over padded rows are much quicker on a CPU than a packed two-way one.
        self.rightward = nn.LSTM(width + _SPELLING_WIDTH, hidden_size, batch_first=True)
        self.leftward = nn.LSTM(width + _SPELLING_WIDTH, hidden_size, batch_first=True)
        self.head = nn.Linear(2 * hidden_size, tag_count)
        self.transitions = nn.Parameter(torch.zeros(tag_count, tag_count))

    def forward(self, rows: Tensor, spellings: Tensor, words: Tensor, lengths: Tensor) -> Tensor:
        """Return the emissions of joined sentences. `words` indexes `rows` and `spellings`."""
        spelled = self.spelling(self.characters(spellings).transpose(1, 2)).amax(2).tanh()
        rows = rows[words]
        if self.training:
            rows = rows * (torch.rand(len(rows), device=rows.device) >= _WORD_DROPOUT)
        inputs = self.dropout(torch.cat([self.vectors[rows].float(), spelled[words]], 1))
        longest = int(lengths.max())
        sentences, places = torch.where(
            torch.arange(longest, device=rows.device) < lengths[:, None]
        )
        states = []
        for lstm, steps in (
            (self.rightward, places),
            (self.leftward, lengths[sentences] - 1 - places),
        ):
            padded = inputs.new_zeros(len(lengths), longest, inputs.shape[1])
            states.append(lstm(padded.index_put((sentences, steps), inputs))[0][sentences, steps])
        emissions: Tensor = self.head(self.dropout(torch.cat(states, 1)))
        return emissions


class BiLSTMModel(Model):
    """`words` are those that have vectors, in lower case."""

    kind = "bilstm"

    def __init__(
        self, labels: tuple[str, ...], words: Sequence[str], width: int, hidden_size: int
    ) -> None:
        self.labels, self.device = labels, best_device()
        network = BiLSTMNetwork(len(words), width, hidden_size, 2 * len(labels) + 1)
        self.network = network.to(self.device).eval()
        self._settings = {"words": words, "width": width, "hidden_size": hidden_size}
        self._rows = {word: row for row, word in enumerate(words, 1)}

    def find(self, batch: Batch) -> Spans:
        return self.chain().spans(self._emissions(batch), batch.sentence_bounds, self.labels)

    def tag_probabilities(self, batch: Batch) -> Floats:
        return self.chain().marginals(self._emissions(batch), batch.sentence_bounds)

    def chain(self) -> Chain:
        """Return the CRF layer, with its present weights."""
        return Chain.bio(self.network.transitions.detach().cpu().numpy())

    def score_sentences(self, batch: Batch, chosen: Longs) -> tuple[Longs, Tensor]:
        """Return the tokens of the chosen sentences, and their emissions as (tokens, tags)."""
        first = batch.sentence_bounds[chosen]
        lengths = batch.sentence_bounds[chosen + 1] - first
        tokens = joined_ranges(first, lengths)
        distinct, words = np.unique(batch.words.ids[tokens], return_inverse=True)
        rows = np.array([self._rows.get(batch.lower.keys[key], 0) for key in distinct])
        spellings = np.array(
            [_spelling(batch.words.keys[key]) for key in distinct], f"S{_SPELLING_BYTES}"
        )
        arrays = rows, spellings.view(np.uint8).reshape(len(distinct), -1), words, lengths
        return tokens, self.network(*(send(one.astype(np.int64), self.device) for one in arrays))

    @torch.no_grad()
    def _emissions(self, batch: Batch) -> Floats:
        emissions = np.empty((len(batch), 2 * len(self.labels) + 1), np.float32)
        for chosen in sorted_batches(np.diff(batch.sentence_bounds), _TOKENS_AT_ONCE):
            tokens, found = self.score_sentences(batch, chosen)
            emissions[tokens] = found.cpu().numpy()
        return emissions

    def to_bundle(self) -> Bundle:
        settings = {"labels": self.labels, **self._settings}
        return Bundle(self.kind, settings, files={WEIGHTS_FILE: dump_weights(self.network)})

    @classmethod
    def from_bundle(cls, bundle: Bundle, supplied: LoadOptions) -> Self:
        settings = bundle.settings
        model = cls(
            tuple(settings["labels"]), settings["words"], settings["width"], settings["hidden_size"]
        )
        restore_weights(model.network, bundle.files[WEIGHTS_FILE])
        return model


def _spelling(word: str) -> bytes:
    """Return a word's UTF-8 bytes; of a long word, those at both ends."""
    spelling, half = word.encode(errors="replace"), _SPELLING_BYTES // 2
    return spelling[:half] + spelling[half:][-half:]
