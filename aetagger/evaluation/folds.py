"""Seeded folds and splits that never separate a group, a report's follow-ups or near-duplicates."""

from collections.abc import Sequence

import numpy as np

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.evaluation.intervals import group_numbers
from aetagger.evaluation.overlap import connected, near_duplicates
from aetagger.formats.datasets.catalogue import SPLITS
from aetagger.kernels import Longs


def assign_folds(documents: Sequence[Document], folds: int = 10, *, seed: int = 0) -> Longs:
    """Return each document's fold, from 0. Folds hold about as many documents each."""
    if folds < 2:
        raise InputError(f"cross-validation needs at least 2 folds, not {folds}")
    return _assign_parts(documents, [1] * folds, seed, "folds")


def split_corpus(
    documents: Sequence[Document], *, ratio: Sequence[float] = (7, 1, 2), seed: int = 0
) -> dict[str, list[Document]]:
    """Split a corpus, keeping groups, follow-ups and near-duplicates together.

    Parameters
    ----------
    documents : sequence of Document
        The corpus.
    ratio : three numbers, default=(7, 1, 2)
        The relative sizes of the splits. Large groups make them inexact.
    seed : int, default=0
        Fixes the assignment.

    Returns
    -------
    dict of str to list of Document
        The "train", "validation" and "test" splits, each in the corpus's order.

    Raises
    ------
    InputError
        If the ratio is not three positive numbers, or there are fewer than three groups.

    Examples
    --------
    >>> splits = split_corpus([Document(f"report {number}") for number in range(20)])
    >>> {name: len(split) for name, split in splits.items()}
    {'train': 14, 'validation': 2, 'test': 4}
    """
    if len(ratio) != len(SPLITS) or not all(0 < share < np.inf for share in ratio):
        raise InputError("the ratio must be three numbers above zero, such as 7:1:2")
    parts = _assign_parts(documents, ratio, seed, "splits")
    return {
        name: [documents[index] for index in np.flatnonzero(parts == number).tolist()]
        for number, name in enumerate(SPLITS)
    }


def _assign_parts(
    documents: Sequence[Document], shares: Sequence[float], seed: int, noun: str
) -> Longs:
    """Give each cluster, the largest first, to the part that has least of its share so far."""
    clusters = _clusters(documents)
    sizes = np.bincount(clusters)
    if len(sizes) < len(shares):
        held = f"{len(documents)} documents"
        if len(sizes) < len(documents):
            held += f": as groups and near-duplicates stay together, they make only {len(sizes)}"
        raise InputError(f"cannot make {len(shares)} {noun} of {held}")
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    filled, parts = np.zeros(len(shares)), np.empty(len(sizes), np.int64)
    for cluster in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        parts[cluster] = np.argmin(filled / shares)
        filled[parts[cluster]] += sizes[cluster]
    return parts[clusters]


def _clusters(documents: Sequence[Document]) -> Longs:
    reports = [
        document.id if document.id and "follow_up" in document.meta else f"\0{place}"
        for place, document in enumerate(documents)
    ]
    leaders = []
    for keys in group_numbers(documents), reports, near_duplicates([one.text for one in documents]):
        _, first, numbers = np.unique(keys, return_index=True, return_inverse=True)
        leaders.append(first[numbers])
    everyone = np.tile(np.arange(len(documents)), len(leaders))
    return connected(len(documents), everyone, np.concatenate(leaders))
