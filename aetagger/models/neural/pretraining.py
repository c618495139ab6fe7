"""Continued masked-language-model training, which can be stopped and resumed."""

import hashlib
import logging
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from aetagger.errors import InputError
from aetagger.files import PathLike, replacing
from aetagger.kernels import Ints
from aetagger.models.neural.batching import batch_count
from aetagger.models.neural.encoders import (
    fitting_window,
    open_encoder,
    quietly,
    size_class,
    splitter_of,
)
from aetagger.models.neural.masking import MaskedLoss, pack_sequences
from aetagger.models.neural.runtime import best_device, seeded, send
from aetagger.models.neural.training_loop import Optimiser, mean_loss, progress_bar

CHECKPOINT_FILE = "checkpoint.safetensors"
# For small, base and large encoders.
_RATES = (2e-4, 1e-4, 5e-5)
_DEFAULT_PASSES = 10
_WARM_UP = 0.06
_STEPS_PER_READING = 25

_log = logging.getLogger(__name__)


def adapt_encoder(
    texts: Sequence[str],
    held_out: Sequence[str],
    source: PathLike,
    folder: Path,
    *,
    batch_size: int,
    window: int,
    seed: int,
    checkpoint_minutes: float,
    steps: int | None = None,
    learning_rate: float | None = None,
) -> tuple[float, float]:
    """Write the adapted encoder to `folder`, and return the held-out loss before and after."""
    with seeded(seed):
        network, tokenizer = open_encoder(source, with_masked_head=True)
        if tokenizer.mask_token_id is None:
            raise InputError(f"the encoder {str(source)!r} has no mask token to pretrain with")
        splitter, length = splitter_of(tokenizer), fitting_window(window, network, tokenizer)
        packed = pack_sequences(texts, splitter, length)
        steps = steps or batch_count(_DEFAULT_PASSES * len(packed), batch_size)
        rate = learning_rate or _RATES[size_class(network)]
        _log.info("Pretraining on %s word pieces for %s steps", f"{packed.size:,}", f"{steps:,}")

        device = best_device()
        loss_of = MaskedLoss(network.to(device), tokenizer)
        sequences = send(packed, device)
        checks = torch.split(send(pack_sequences(held_out, splitter, length), device), batch_size)
        optimiser = Optimiser({network: rate}, steps, _WARM_UP)
        settings = str(source), steps, batch_size, length, rate, seed
        checkpoint = Checkpoint(folder / CHECKPOINT_FILE, packed, settings)
        before = _held_out_loss(network, loss_of, checks)
        _log.info("Held-out loss before: %.3f", before)
        checkpoint.resume(optimiser)

        rng = np.random.default_rng(seed)
        passes = batch_count(steps * batch_size, len(packed))
        order = send(np.concatenate([rng.permutation(len(packed)) for _ in range(passes)]), device)
        step_seeds = rng.integers(2**62, size=steps).tolist()
        network.train()
        losses, saved_at = [], time.monotonic()
        with progress_bar("Pretraining", optimiser) as bar:
            for step in range(optimiser.done, steps):
                # A seed for each step gives a resumed run the masks and dropout of an unbroken one.
                torch.manual_seed(step_seeds[step])
                loss = loss_of(sequences[order[step * batch_size : (step + 1) * batch_size]])
                optimiser.step(loss)
                losses.append(loss.detach())
                bar.update()
                if len(losses) == _STEPS_PER_READING:
                    bar.set_postfix(loss=mean_loss(losses), refresh=False)
                    losses.clear()
                if time.monotonic() - saved_at >= 60 * checkpoint_minutes:
                    checkpoint.save(optimiser)
                    saved_at = time.monotonic()
        after = _held_out_loss(network, loss_of, checks)
    with quietly():
        network.to("cpu", torch.float16).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    checkpoint.path.unlink(missing_ok=True)
    return before, after


class Checkpoint:
    """The state of one run, which no run on other text or with other settings may take up."""

    def __init__(self, path: Path, sequences: Ints, settings: tuple[object, ...]) -> None:
        self.path = path
        self._run = hashlib.sha256(sequences.tobytes() + repr(settings).encode()).hexdigest()

    def save(self, optimiser: Optimiser) -> None:
        with replacing(self.path) as draft:
            notes = {"run": self._run, "done": str(optimiser.done)}
            safetensors.torch.save_file(optimiser.state(), draft, notes)
        _log.info("Saved step %s of %s", f"{optimiser.done:,}", f"{optimiser.steps:,}")

    def resume(self, optimiser: Optimiser) -> None:
        if not self.path.exists():
            return
        try:
            with safetensors.safe_open(self.path, "pt") as file:
                notes = file.metadata() or {}
        except safetensors.SafetensorError as error:
            raise InputError(f"{self.path} is damaged; delete it to start again") from error
        if notes.get("run") != self._run:
            raise InputError(
                f"{self.path} is from a run with other reports or settings; "
                "repeat those, or choose another folder"
            )
        optimiser.resume(safetensors.torch.load_file(self.path), int(notes["done"]))
        _log.info("Resuming after step %s", f"{optimiser.done:,}")


@torch.no_grad()
def _held_out_loss(network: Any, loss_of: MaskedLoss, batches: Sequence[Tensor]) -> float:
    """Return the loss in nats per hidden piece. The same pieces are hidden each time."""
    network.eval()
    with seeded(0):
        share = len(batches) / sum(map(len, batches))
        return mean_loss(loss_of(batch) * len(batch) * share for batch in batches)
