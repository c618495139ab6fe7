"""Finds texts that share word n-grams. Case, accents, punctuation and spacing are ignored."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from aetagger.kernels import Longs
from aetagger.text.batch import Batch, batches_of

Hashes = NDArray[np.uint64]

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_DUPLICATE_NGRAM = 4
_DUPLICATE_SHARE = 0.5
_CANDIDATES_PER_TEXT = 3


class OverlapIndex:
    """An index of word n-grams, to find texts that overlap evaluation data.

    Parameters
    ----------
    texts : iterable of str
        The texts to index. One with fewer than `run` words matches only a text that equals it.
    run : int, default=8
        The number of words in an n-gram.

    Examples
    --------
    >>> index = OverlapIndex(["Rash on both arms, 2 days later."], run=4)
    >>> index.shared_runs(["No rash.", "RASH ON BOTH ARMS 2 weeks ago"]).tolist()
    [0, 2]
    """

    def __init__(self, texts: Iterable[str], *, run: int = 8) -> None:
        self._run = run
        self._hashes = np.unique(_all_ngrams(texts, run)[1])

    def shared_runs(self, texts: Iterable[str]) -> Longs:
        """Count each text's n-grams that are in the index.

        Parameters
        ----------
        texts : iterable of str
            Any number of texts, which are read a batch at a time.

        Returns
        -------
        array of int, of shape (texts,)
        """
        counts = [np.empty(0, np.int64)]
        for batch in _normalised_batches(texts):
            owners, hashes = _ngrams(batch, self._run)
            slots = self._hashes.searchsorted(hashes)
            held = slots < len(self._hashes)
            held[held] = self._hashes[slots[held]] == hashes[held]
            counts.append(np.bincount(owners[held], minlength=len(batch.texts)))
        return np.concatenate(counts)


def near_duplicates(texts: Sequence[str]) -> Longs:
    """Cluster texts that nearly repeat each other, directly or through other texts.

    Two texts are near-duplicates when each has at least half of its word 4-grams in the other.
    To stay linear, a text is compared only with the few earlier ones that it most resembles.

    Parameters
    ----------
    texts : sequence of str
        The texts.

    Returns
    -------
    array of int, of shape (texts,)
        The number of each text's cluster.

    Examples
    --------
    >>> near_duplicates(["Fever and chills at night", "Rash", "fever and chills at work"]).tolist()
    [0, 1, 0]
    """
    owners, hashes = _all_ngrams(texts, _DUPLICATE_NGRAM)
    distinct, ngrams = np.unique(hashes, return_inverse=True)
    incidence = sparse.csr_matrix(
        (np.ones(len(ngrams), np.bool_), (owners, ngrams)), (len(texts), len(distinct))
    )
    later, earlier = _candidates(incidence)
    shared = incidence[later].multiply(incidence[earlier]).getnnz(axis=1)
    sizes = incidence.getnnz(axis=1)
    alike = shared >= _DUPLICATE_SHARE * np.maximum(sizes[later], sizes[earlier])
    return connected(len(texts), later[alike], earlier[alike])


def connected(count: int, first: Longs, second: Longs) -> Longs:
    """Number `count` items, so that each of `first` has the number of its partner in `second`."""
    links = sparse.coo_matrix((np.ones(len(first), np.bool_), (first, second)), (count, count))
    return np.asarray(connected_components(links, directed=False)[1], np.int64)


def _candidates(incidence: sparse.csr_matrix) -> tuple[Longs, Longs]:
    """Pair texts with earlier ones. Each n-gram votes for the last text that had it."""
    holders = incidence.tocsc()
    repeats = np.ones(holders.nnz, np.bool_)
    repeats[holders.indptr[:-1]] = False
    later, earlier = holders.indices[repeats], holders.indices[repeats.nonzero()[0] - 1]
    sizes = incidence.getnnz(axis=1)
    pair_sizes = np.stack([sizes[later], sizes[earlier]])
    possible = pair_sizes.min(axis=0) >= _DUPLICATE_SHARE * pair_sizes.max(axis=0)
    codes = later[possible].astype(np.int64) * len(sizes) + earlier[possible]
    pairs, votes = np.unique(codes, return_counts=True)
    later, earlier = np.divmod(pairs[np.lexsort((-votes, pairs // len(sizes)))], len(sizes))
    best = np.arange(len(later)) - later.searchsorted(later) < _CANDIDATES_PER_TEXT
    return later[best], earlier[best]


def _all_ngrams(texts: Iterable[str], n: int) -> tuple[Longs, Hashes]:
    owners, hashes = [np.empty(0, np.int64)], [np.empty(0, np.uint64)]
    texts_before = 0
    for batch in _normalised_batches(texts):
        found = _ngrams(batch, n)
        owners.append(found[0] + texts_before)
        hashes.append(found[1])
        texts_before += len(batch.texts)
    return np.concatenate(owners), np.concatenate(hashes)


def _ngrams(batch: Batch, n: int) -> tuple[Longs, Hashes]:
    """Return the text and the hash of every word n-gram. A shorter text is one n-gram."""
    keys = batch.lower.keys
    is_word = np.fromiter((key[0].isalnum() for key in keys), np.bool_)[batch.lower.ids]
    digests = (blake2b(key.encode(errors="replace"), digest_size=8).digest() for key in keys)
    words = np.frombuffer(b"".join(digests), np.uint64)[batch.lower.ids[is_word]]
    owners = batch.document_ids[is_word].astype(np.int64)

    # Zeros follow each text's words, so that no n-gram reaches the next text.
    places = np.arange(len(words)) + owners * n
    padded = np.zeros(len(words) + (len(batch.texts) + 1) * n, np.uint64)
    padded[places] = words
    hashes = padded[:-n].copy()
    for shift in range(1, n):
        hashes *= _MIXER
        hashes += padded[shift : shift - n]
    kept = (padded[places + n - 1] != 0) | (padded[places - 1] == 0)
    return owners[kept], hashes[places[kept]]


def _normalised_batches(texts: Iterable[str]) -> Iterator[Batch]:
    # A corpus that was stored as tokens has "37 . 5" where the report had "37.5".
    return batches_of(text.lower().replace(".", " ").replace(",", " ") for text in texts)
