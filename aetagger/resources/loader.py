"""Finds the files that ship with the package."""

import hashlib
from functools import cache
from pathlib import Path

from aetagger.errors import ModelError
from aetagger.files import PathLike

DEFAULT_MODEL = "faers"
SHIPPED_MODELS = ("faers", "vaers", "vaers-gbs")


def resource_path(name: str) -> Path:
    """Return the path of a shipped file."""
    return Path(__file__).parent / name


@cache
def resource_digest(name: str) -> str:
    """Return the hash by which a model names a shipped file that it depends on."""
    return hashlib.sha256(resource_path(name).read_bytes()).hexdigest()[:16]


def model_path(model: PathLike) -> Path:
    """Return the file of a shipped model's name, or else the path as given."""
    if isinstance(model, str) and model in SHIPPED_MODELS:
        return resource_path(f"models/{model}.model")
    if not Path(model).is_file():
        raise ModelError(
            f"there is no model file {model}; the shipped models are {', '.join(SHIPPED_MODELS)}"
        )
    return Path(model)
