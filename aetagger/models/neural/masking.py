"""The masked-language-model task: text packed into full sequences, and the loss on them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from aetagger.kernels import Ints
from aetagger.models.neural.runtime import mixed_precision
from aetagger.models.neural.wordpieces import PieceSplitter
from aetagger.text.batch import batches_of

_CHOSEN_SHARE = 0.17
# Of the chosen pieces, these shares are masked and replaced at random. The rest stay.
_MASKED_SHARE = 0.85
_REPLACED_SHARE = 0.075


def pack_sequences(texts: Sequence[str], splitter: PieceSplitter, length: int) -> Ints:
    """Join the texts with the closing piece, and cut them into rows that need no padding."""
    parts = []
    for batch in batches_of(texts):
        pieces, bounds = splitter.split(batch.words)
        ends = bounds[batch.document_bounds[1:]].repeat(len(splitter.closing))
        parts.append(np.insert(pieces, ends, splitter.closing * len(batch.texts)))
    stream, room = np.concatenate(parts), length - splitter.special_count
    # The last row is filled up from the start.
    rows = np.resize(stream, (-(-len(stream) // room), room))
    opening, closing = (
        np.tile(np.array(special, np.int32), (len(rows), 1))
        for special in (splitter.opening, splitter.closing)
    )
    return np.hstack([opening, rows, closing])


class MaskedLoss:
    """Hides some pieces of each sequence, and scores the network's predictions of them."""

    def __init__(self, network: Any, tokenizer: Any) -> None:
        self._network = network
        self._mask, self._vocabulary_size = tokenizer.mask_token_id, len(tokenizer)
        self._is_special = torch.zeros(len(tokenizer), dtype=torch.bool)
        self._is_special[tokenizer.all_special_ids] = True
        self._is_special = self._is_special.to(network.device)

    def __call__(self, sequences: Tensor) -> Tensor:
        pieces = sequences.long()
        # The same count in each row, so that no shape depends on the data and the GPU never waits.
        draws = torch.rand(pieces.shape, device=pieces.device)
        count = round(_CHOSEN_SHARE * pieces.shape[1])
        places = draws.masked_fill(self._is_special[pieces], -1).topk(count).indices
        targets = pieces.gather(1, places)
        action = torch.rand(targets.shape, device=pieces.device)
        random_pieces = torch.randint_like(targets, self._vocabulary_size)
        shown = torch.where(action < 1 - _REPLACED_SHARE, targets, random_pieces)
        shown = shown.masked_fill(action < _MASKED_SHARE, self._mask)
        logits = self._logits(pieces.scatter(1, places, shown), places)
        return cross_entropy(logits.flatten(0, 1).float(), targets.flatten())

    def _logits(self, pieces: Tensor, places: Tensor) -> Tensor:
        """Run the head, which spans the whole vocabulary, at the chosen places only."""

        def keep_chosen(_: object, __: object, output: Any) -> None:
            states = output.last_hidden_state
            index = places[..., None].expand(-1, -1, states.shape[2])
            output.last_hidden_state = states.gather(1, index)

        hook = self._network.base_model.register_forward_hook(keep_chosen)
        with hook, mixed_precision(pieces.device):
            logits: Tensor = self._network(input_ids=pieces).logits
        return logits
