"""Hugging Face encoders: opening one by name or folder, and storing one as plain data."""

import json
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from safetensors import SafetensorError

from aetagger.errors import InputError, ModelError, require
from aetagger.files import PathLike
from aetagger.models.neural.windows import MIN_WINDOW
from aetagger.models.neural.wordpieces import PieceSplitter

transformers = require("transformers", extra="neural")
tokenizers = require("tokenizers", extra="neural")

_BASE_WIDTH = 768
_CONFIG_FILE = "config.json"
_TOKENIZER_FILE = "tokenizer.json"


def open_encoder(source: PathLike, *, with_masked_head: bool = False) -> tuple[Any, Any]:
    """Return a network and its tokenizer. A name that is no folder is downloaded, once."""
    name = os.fspath(source)
    kind = transformers.AutoModelForMaskedLM if with_masked_head else transformers.AutoModel
    try:
        with quietly():
            network, report = kind.from_pretrained(
                name, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"cannot open the encoder {name!r}, as a folder or a Hugging Face model: {cause}"
        ) from error
    if network.config.is_encoder_decoder:
        raise InputError(f"{name!r} is an encoder-decoder; choose an encoder, such as BERT")
    # Given a folder without tokenizer files, transformers makes one of special pieces alone.
    if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) <= len(
        tokenizer.all_special_ids
    ):
        raise InputError(f"the encoder {name!r} lacks a tokenizer.json or a vocabulary")
    body = f"{network.base_model_prefix}." if with_masked_head else ""
    if lacking := [k for k in report["missing_keys"] if k.startswith(body) and "pooler" not in k]:
        logging.getLogger(__name__).warning(
            "%s lacks %d of its weights, which start at random", name, len(lacking)
        )
    return network, tokenizer


def splitter_of(tokenizer: Any) -> PieceSplitter:
    """Return a splitter with its own copy of a Hugging Face tokenizer's rules."""
    return PieceSplitter(tokenizers.Tokenizer.from_str(tokenizer.backend_tokenizer.to_str()))


def size_class(network: Any) -> int:
    """Return 0, 1 or 2 for a small, base or large encoder."""
    width: int = network.config.hidden_size
    return (width >= _BASE_WIDTH) + (width > _BASE_WIDTH)


def fitting_window(wanted: int, network: Any, tokenizer: Any) -> int:
    """Return the wanted number of pieces, or as many as the encoder can take at once."""
    # RoBERTa's family numbers positions from just after the padding index.
    padding = getattr(getattr(network.base_model, "embeddings", None), "padding_idx", None)
    positions = getattr(network.config, "max_position_embeddings", wanted)
    window = min(
        wanted, positions - (0 if padding is None else padding + 1), tokenizer.model_max_length
    )
    if window < MIN_WINDOW:
        raise InputError(f"a window must hold at least {MIN_WINDOW} word pieces, not {window}")
    return int(window)


def describe_encoder(encoder: Any, splitter: PieceSplitter) -> dict[str, bytes]:
    """Return the files from which `rebuild_encoder` makes the same encoder, less its weights."""
    config = _plain(json.loads(encoder.config.to_json_string(use_diff=False)))
    return {
        _CONFIG_FILE: json.dumps(config).encode(),
        _TOKENIZER_FILE: splitter.tokenizer.to_str().encode(),
    }


def rebuild_encoder(files: dict[str, bytes]) -> tuple[Any, PieceSplitter]:
    """Return an encoder with random weights, and its splitter, without touching the network."""
    try:
        config = transformers.AutoConfig.for_model(**_plain(json.loads(files[_CONFIG_FILE])))
        encoder = transformers.AutoModel.from_config(
            config, dtype=torch.float32, trust_remote_code=False
        )
    except ValueError as error:
        raise ModelError("this transformers cannot build its encoder: upgrade it") from error
    return encoder, PieceSplitter(tokenizers.Tokenizer.from_buffer(files[_TOKENIZER_FILE]))


@contextmanager
def quietly() -> Iterator[None]:
    """Hide the notices of transformers, which calls a new or unused head a fault."""
    notices = transformers.logging
    level, had_bars = notices.get_verbosity(), notices.is_progress_bar_enabled()
    notices.set_verbosity_error()
    if not sys.stderr.isatty():
        notices.disable_progress_bar()
    try:
        yield
    finally:
        notices.set_verbosity(level)
        if had_bars:
            notices.enable_progress_bar()


def _plain(config: dict[str, Any]) -> dict[str, Any]:
    """Leave out local paths, and the settings that can name code to fetch."""
    return {
        name: value
        for name, value in config.items()
        if not (name.startswith("_") or name.endswith("_implementation") or name == "auto_map")
    }
