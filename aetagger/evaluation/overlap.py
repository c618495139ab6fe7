"""Finds texts that share runs of words. Case, accents, punctuation and spacing are ignored."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from aetagger.kernels import Longs
from aetagger.text.batch import Batch

Hashes = NDArray[np.uint64]

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_TEXTS_PER_BATCH = 5_000
_DUPLICATE_RUN = 4
_DUPLICATE_SHARE = 0.5
_CANDIDATES_PER_TEXT = 3


class OverlapIndex:
    """The runs of `run` words in some texts. A shorter text matches only a text that equals it.

    >>> index = OverlapIndex(["Rash on both arms, 2 days later."], run=4)
    >>> index.shared_runs(["No rash.", "RASH ON BOTH ARMS 2 weeks ago"]).tolist()
    [0, 2]
    """

    def __init__(self, texts: Iterable[str], *, run: int = 8) -> None:
        self._run = run
        self._hashes = np.unique(_all_runs(texts, run)[1])

    def shared_runs(self, texts: Iterable[str]) -> Longs:
        """Count, for each text, its runs that the index holds. Texts are read a batch at a time."""
        counts = [np.empty(0, np.int64)]
        for chunk in _chunks(texts):
            owners, hashes = _runs(chunk, self._run)
            slots = self._hashes.searchsorted(hashes)
            held = slots < len(self._hashes)
            held[held] = self._hashes[slots[held]] == hashes[held]
            counts.append(np.bincount(owners[held], minlength=len(chunk)))
        return np.concatenate(counts)


def near_duplicates(texts: Sequence[str]) -> Longs:
    """Number the texts, so that near-duplicates, and their near-duplicates, have one number.

    Two texts are near-duplicates when each has at least half of its four-word runs in the other.
    To stay linear, a text is compared only with the few earlier ones that it most resembles.

    >>> near_duplicates(["Fever and chills at night", "Rash", "fever and chills at work"]).tolist()
    [0, 1, 0]
    """
    owners, hashes = _all_runs(texts, _DUPLICATE_RUN)
    distinct, runs = np.unique(hashes, return_inverse=True)
    holds = sparse.csr_matrix(
        (np.ones(len(runs), np.bool_), (owners, runs)), (len(texts), len(distinct))
    )
    later, earlier = _candidates(holds)
    shared = holds[later].multiply(holds[earlier]).getnnz(axis=1)
    sizes = holds.getnnz(axis=1)
    alike = shared >= _DUPLICATE_SHARE * np.maximum(sizes[later], sizes[earlier])
    return connected(len(texts), later[alike], earlier[alike])


def connected(count: int, first: Longs, second: Longs) -> Longs:
    """Number `count` items, so that each of `first` has the number of its partner in `second`."""
    links = sparse.coo_matrix((np.ones(len(first), np.bool_), (first, second)), (count, count))
    return np.asarray(connected_components(links, directed=False)[1], np.int64)


def _candidates(holds: sparse.csr_matrix) -> tuple[Longs, Longs]:
    """Pair texts with earlier ones. Each run votes for the last text that held it."""
    holders = holds.tocsc()
    repeats = np.ones(holders.nnz, np.bool_)
    repeats[holders.indptr[:-1]] = False
    later, earlier = holders.indices[repeats], holders.indices[repeats.nonzero()[0] - 1]
    sizes = holds.getnnz(axis=1)
    pair_sizes = np.stack([sizes[later], sizes[earlier]])
    possible = pair_sizes.min(axis=0) >= _DUPLICATE_SHARE * pair_sizes.max(axis=0)
    codes = later[possible].astype(np.int64) * len(sizes) + earlier[possible]
    pairs, votes = np.unique(codes, return_counts=True)
    later, earlier = np.divmod(pairs[np.lexsort((-votes, pairs // len(sizes)))], len(sizes))
    best = np.arange(len(later)) - later.searchsorted(later) < _CANDIDATES_PER_TEXT
    return later[best], earlier[best]


def _all_runs(texts: Iterable[str], run: int) -> tuple[Longs, Hashes]:
    owners, hashes = [np.empty(0, np.int64)], [np.empty(0, np.uint64)]
    for number, chunk in enumerate(_chunks(texts)):
        found = _runs(chunk, run)
        owners.append(found[0] + number * _TEXTS_PER_BATCH)
        hashes.append(found[1])
    return np.concatenate(owners), np.concatenate(hashes)


def _runs(texts: Sequence[str], run: int) -> tuple[Longs, Hashes]:
    """Return the text and the hash of every run. A text that is too short is one run."""
    # A corpus that was stored as tokens has "37 . 5" where the report had "37.5".
    batch = Batch([text.lower().replace(".", " ").replace(",", " ") for text in texts])
    keys = batch.lower.keys
    is_word = np.fromiter((key[0].isalnum() for key in keys), np.bool_)[batch.lower.ids]
    digests = (blake2b(key.encode(errors="replace"), digest_size=8).digest() for key in keys)
    words = np.frombuffer(b"".join(digests), np.uint64)[batch.lower.ids[is_word]]
    owners = batch.document_ids[is_word].astype(np.int64)

    # Zeros follow each text's words, so that no run reaches the next text.
    places = np.arange(len(words)) + owners * run
    padded = np.zeros(len(words) + (len(texts) + 1) * run, np.uint64)
    padded[places] = words
    hashes = padded[:-run].copy()
    for shift in range(1, run):
        hashes *= _MIXER
        hashes += padded[shift : shift - run]
    kept = (padded[places + run - 1] != 0) | (padded[places - 1] == 0)
    return owners[kept], hashes[places[kept]]


def _chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    remaining = iter(texts)
    while chunk := list(islice(remaining, _TEXTS_PER_BATCH)):
        yield chunk
