"""Where and how PyTorch runs: device, precision, seeds, and weights as safetensors."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import safetensors.torch
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from aetagger.errors import ModelError

WEIGHTS_FILE = "model.safetensors"
# cuDNN's attention is left out: it plans anew for each batch shape, which costs more than it saves.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def best_device() -> torch.device:
    """Return the GPU if there is one. Setting CUDA_VISIBLE_DEVICES to nothing hides it."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def send(array: NDArray[Any], device: torch.device) -> Tensor:
    """Copy an array to the device without waiting for the device's queued work."""
    return torch.from_numpy(array).to(device, non_blocking=True)


@contextmanager
def mixed_precision(device: torch.device) -> Iterator[None]:
    """Compute in bfloat16 on a GPU that has it, and otherwise in float32."""
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        with sdpa_kernel(_ATTENTION), torch.autocast("cuda", torch.bfloat16):
            yield
    else:
        yield


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed PyTorch for a block, and leave the caller's random state as it was."""
    with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
        torch.manual_seed(seed)
        yield


def copied(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Return copies on the CPU that share no memory, as safetensors needs of tied weights."""
    return {name: one.detach().to("cpu", copy=True).contiguous() for name, one in tensors.items()}


def dump_weights(network: nn.Module) -> bytes:
    """Return a network's weights as a safetensors file."""
    return safetensors.torch.save(copied(network.state_dict()))


def restore_weights(network: nn.Module, content: bytes) -> None:
    """Fill a network from a safetensors file."""
    try:
        network.load_state_dict(safetensors.torch.load(content))
    except (RuntimeError, safetensors.SafetensorError) as error:
        raise ModelError(f"its weights do not fit its network: {error}") from error
