"""Adapts an encoder to raw reports, for TransformerTagger to start from."""

import logging
import random
from collections.abc import Iterable
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from aetagger.errors import InputError
from aetagger.evaluation.overlap import OverlapIndex
from aetagger.files import PathLike
from aetagger.pipeline import Report
from aetagger.taggers.base import labelled
from aetagger.taggers.neural import DEFAULT_ENCODER, checked_settings

_HELD_OUT_SHARE = 0.02
_MOST_HELD_OUT = 500


class HeldOutLoss(NamedTuple):
    """Nats per masked word piece, on reports that training did not see."""

    before: float
    after: float


def pretrain(
    reports: Iterable[Report],
    output: PathLike,
    *,
    encoder: PathLike = DEFAULT_ENCODER,
    exclude: Iterable[Report] = (),
    steps: int | None = None,
    batch_size: int = 32,
    window: int = 128,
    learning_rate: float | None = None,
    seed: int = 0,
    checkpoint_minutes: float = 5,
) -> HeldOutLoss:
    """Continue an encoder's masked-language-model training, and write it as a new folder.

    If a run is stopped, the same call goes on from its last checkpoint.

    Parameters
    ----------
    reports : iterable of str or Document
        Unlabelled narratives.
    output : path
        A new or empty folder, or that of a stopped run.
    encoder : str or path, optional
        A folder, or the name of a model on the Hugging Face hub. It need not have a head.
    exclude : iterable of str or Document, default=()
        Evaluation texts. Reports that share a run of eight words with one are left out.
    steps : int, optional
        By default, enough for ten passes over the reports.
    batch_size : int, default=32
        The sequences in each step.
    window : int, default=128
        The word pieces in each sequence.
    learning_rate : float, optional
        The peak rate. By default it follows from the encoder's size.
    seed : int, default=0
        Seeds the held-out reports, the masks and the order of training.
    checkpoint_minutes : float, default=5
        How often the state of training is saved.

    Returns
    -------
    HeldOutLoss
        The loss `before` and `after`, in nats per masked word piece, on reports not trained on.

    Raises
    ------
    InputError
        If the folder holds other files, a setting is out of range, or under two narratives remain.

    Examples
    --------
    This one downloads an encoder, and needs the `neural` extra.

    >>> reports = ["Rash two days after the vaccine.", "Fever and chills that night."]
    >>> before, after = pretrain(reports, "my-encoder", steps=10)  # doctest: +SKIP
    """
    from aetagger.models.neural.pretraining import CHECKPOINT_FILE, adapt_encoder

    settings = checked_settings(
        steps=steps, batch_size=batch_size, window=window, learning_rate=learning_rate, seed=seed
    )
    folder = Path(output)
    if folder.exists() and not (folder / CHECKPOINT_FILE).exists() and any(folder.glob("[!.]*")):
        raise InputError(f"{folder} is not empty, and holds no run to resume; choose a new folder")
    texts = _usable_texts(reports, exclude)
    random.Random(seed).shuffle(texts)
    held_out = min(max(round(_HELD_OUT_SHARE * len(texts)), 1), _MOST_HELD_OUT)
    folder.mkdir(exist_ok=True)
    losses = adapt_encoder(
        texts[held_out:],
        texts[:held_out],
        encoder,
        folder,
        checkpoint_minutes=checkpoint_minutes,
        **settings,
    )
    return HeldOutLoss(*losses)


def _usable_texts(reports: Iterable[Report], exclude: Iterable[Report]) -> list[str]:
    """Return each distinct narrative once, so that no held-out one has a copy in training."""
    narratives = (one.text for one in labelled(reports) if not one.meta.get("no_narrative"))
    texts = list(filter(str.strip, dict.fromkeys(narratives)))
    if excluded := [document.text for document in labelled(exclude)]:
        is_clear = OverlapIndex(excluded).shared_runs(texts) == 0
        texts = list(compress(texts, is_clear))
        logging.getLogger(__name__).info(
            "Left out %d reports that overlap the excluded texts", len(is_clear) - len(texts)
        )
    if len(texts) < 2:
        raise InputError(f"pretraining needs at least 2 distinct narratives, not {len(texts)}")
    return texts
