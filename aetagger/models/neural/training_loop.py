"""Gradient descent, as all the networks use it."""

import logging
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from aetagger.errors import InputError
from aetagger.kernels import Ints, Longs
from aetagger.models.neural.batching import batch_count, shuffled_batches
from aetagger.models.neural.runtime import copied

_WEIGHT_DECAY = 0.01
_MAX_GRADIENT_NORM = 1.0


class Optimiser:
    """AdamW, with a linear warm-up to each part's peak rate and then a linear decay to zero."""

    def __init__(self, rates: Mapping[nn.Module, float], steps: int, warm_up: float = 0.1) -> None:
        self.steps, self.done = steps, 0
        self._warm_steps = max(round(warm_up * steps), 1)
        groups = [
            {
                "params": [one for one in part.parameters() if (one.ndim > 1) == is_matrix],
                "peak": rate,
                "weight_decay": _WEIGHT_DECAY * is_matrix,
            }
            for part, rate in rates.items()
            for is_matrix in (True, False)
        ]
        self._parameters = [one for part in rates for one in part.parameters()]
        self._adamw = torch.optim.AdamW(groups, eps=1e-6, fused=True)

    def step(self, loss: Tensor) -> None:
        """Move the weights against the loss's gradient."""
        rising = (self.done + 1) / self._warm_steps
        falling = (self.steps - self.done) / max(self.steps - self._warm_steps, 1)
        for group in self._adamw.param_groups:
            group["lr"] = group["peak"] * min(rising, falling, 1)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._parameters, _MAX_GRADIENT_NORM)
        self._adamw.step()
        self._adamw.zero_grad()
        self.done += 1

    def state(self) -> dict[str, Tensor]:
        """Return the weights and moments: all that `resume` needs."""
        moments = self._adamw.state_dict()["state"]
        return copied(
            {f"{index}.{name}": one for index, row in moments.items() for name, one in row.items()}
            | {f"{index}.weights": one for index, one in enumerate(self._parameters)}
        )

    def resume(self, state: Mapping[str, Tensor], done: int) -> None:
        """Go on from the state that was taken after `done` steps."""
        moments: dict[int, dict[str, Tensor]] = {}
        for key, tensor in state.items():
            index, name = key.split(".")
            if name == "weights":
                self._parameters[int(index)].data.copy_(tensor)
            else:
                moments.setdefault(int(index), {})[name] = tensor
        self._adamw.load_state_dict(self._adamw.state_dict() | {"state": moments})
        self.done = done


def run_epochs(
    network: nn.Module,
    rates: Mapping[nn.Module, float],
    loss_of: Callable[[Longs], Tensor],
    lengths: Ints | Longs,
    *,
    epochs: int,
    batch_size: int,
    seed: int,
    validate: Callable[[], float] | None,
) -> None:
    """Train on sequences of these lengths. Keep the epoch that `validate`, if any, scores best."""
    optimiser = Optimiser(rates, epochs * batch_count(len(lengths), batch_size))
    rng = np.random.default_rng(seed)
    best_score, best_epoch, best_weights = -np.inf, epochs, None
    with progress_bar("Training", optimiser) as bar:
        for epoch in range(1, epochs + 1):
            network.train()
            losses = []
            for chosen in shuffled_batches(lengths, batch_size, rng):
                loss = loss_of(chosen)
                optimiser.step(loss)
                losses.append(loss.detach())
                bar.update()
            network.eval()
            bar.set_postfix(loss=mean_loss(losses), refresh=False)
            if validate and (score := validate()) >= best_score:
                best_score, best_epoch, best_weights = score, epoch, copied(network.state_dict())
    if best_weights:
        network.load_state_dict(best_weights)
        logging.getLogger(__name__).info(
            "Kept epoch %d of %d, with validation F1 %.3f", best_epoch, epochs, best_score
        )


def progress_bar(title: str, optimiser: Optimiser) -> Any:
    """Return a bar of steps, which shows only on a terminal."""
    return tqdm(
        desc=title, initial=optimiser.done, total=optimiser.steps, unit="step", disable=None
    )


def mean_loss(losses: Iterable[Tensor]) -> float:
    """Average losses. This waits for the GPU, so it is not for every step."""
    mean = torch.stack(list(losses)).mean().item()
    if not np.isfinite(mean):
        raise InputError("training diverged: lower the learning rate")
    return mean
