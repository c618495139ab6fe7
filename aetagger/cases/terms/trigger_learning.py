"""Learns which clues suggest which terms, by counting."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from aetagger.cases.terms.passages import AFFIRMED, STATUSES, Passages, TermVocabulary
from aetagger.cases.terms.triggers import NAMED_TERM, SINGLE_WORD, Triggers, find_clues
from aetagger.kernels import Floats, Ints, Longs
from aetagger.text.pairs import MISSING, find_pairs, pair_table

# Reports imagined to hold each clue without the term: in a precision, and when clues compete.
SMOOTHING, RIVAL_SMOOTHING = 2.0, 5.0
# Reports imagined to have a term beside its whole name.
NAME_PRIOR = 1.2
MIN_STRENGTH = 0.06
# The fewest reports that tie a clue to a term. Pairs are so many that two agree by chance.
MIN_WORD_REPORTS, MIN_PAIR_REPORTS = 2, 3
# Scopes are sometimes misread. So a denied or background clue yields to an affirmed one, and
# suggests a term only by convention: when the coders gave it in this share of such reports.
UNAFFIRMED_TRUST, CONVENTION_SHARE = 0.5, 0.6


class ClueCounts:
    """Which clues each report holds, so that triggers can be learned from any of the reports.

    `gold` marks each report's terms, with the reports in the order of `batches`.
    """

    def __init__(self, batches: Sequence[Passages], vocabulary: TermVocabulary, gold: Any) -> None:
        self._gold = sparse.csc_array(gold)
        words, bounds = vocabulary.name_words
        priors = [
            _name_priors(term, words[first:stop].tolist())
            for term, (first, stop) in enumerate(pairwise(bounds))
        ]
        self._keys = _recurring_clues(batches, [key for one in priors for key in one])
        self._table = pair_table(self._keys)
        self._holds = sparse.vstack([self._matrix(passages) for passages in batches], format="csr")
        self._priors = [(self._columns(list(one)), list(one.values())) for one in priors]

        # For each pair, the columns of its two words alone.
        first, second = self._keys.T
        self._is_pair = second >= 0
        self._pair_words = np.full((2, len(first)), MISSING, np.int32)
        for side, word in enumerate([first, second * STATUSES + first % STATUSES]):
            keys = np.stack([word, np.full_like(word, SINGLE_WORD)], axis=1)
            self._pair_words[side, self._is_pair] = self._columns(keys[self._is_pair])

    def triggers(self, weights: Floats) -> Triggers:
        """Learn from the reports whose weight is not zero."""
        supports = self._holds.T @ weights
        found = [self._of_term(term, weights, supports) for term in range(len(self._priors))]
        columns, precisions, strengths = map(np.concatenate, zip(*found, strict=True))
        terms = np.arange(len(found), dtype=np.int32).repeat([len(one[0]) for one in found])
        order = columns.argsort(kind="stable")
        distinct, firsts = np.unique(columns[order], return_index=True)
        return Triggers(
            self._keys[distinct],
            np.append(firsts, len(order)).astype(np.int32),
            terms[order],
            precisions[order].astype(np.float32),
            strengths[order].astype(np.float32),
            supports[columns[order]],
            self._gold.T @ weights,
        )

    def _of_term(self, term: int, weights: Floats, supports: Floats) -> tuple[NDArray[Any], ...]:
        """Return the columns of the clues that suggest a term, their precisions and strengths."""
        reports = self._gold.indices[self._gold.indptr[term] : self._gold.indptr[term + 1]]
        reports = reports[weights[reports] > 0]
        held = self._holds[reports]
        rows = np.arange(len(reports)).repeat(np.diff(held.indptr))
        own = weights[reports][rows]
        named, name_priors = self._priors[term]
        columns, places = np.unique(np.append(held.indices, named), return_inverse=True)
        priors = np.zeros(len(columns))
        priors[places[held.nnz :]] = name_priors if len(reports) else 0
        places, supports = places[: held.nnz], supports[columns]

        is_affirmed = self._keys[columns, 0] % STATUSES == AFFIRMED
        together = np.bincount(places, own, len(columns))
        precisions = (together + priors) / (supports + SMOOTHING)
        needed = np.where(self._is_pair[columns], MIN_PAIR_REPORTS, MIN_WORD_REPORTS)
        usable = (np.bincount(places, minlength=len(columns)) >= needed) | (priors > 0)
        # A pair must say more than either of its words.
        words = self._pair_words[:, columns]
        found = columns.searchsorted(words).clip(max=len(columns) - 1)
        usable &= precisions > ((precisions * usable)[found] * (columns[found] == words)).max(
            axis=0
        )

        # Each report credits the term to the clue that the other reports trust most. So "chills"
        # is no clue to fever, although they often come together.
        trust = ((together + priors / 2)[places] - own) / (supports[places] - own + RIVAL_SMOOTHING)
        trust *= (usable * np.where(is_affirmed, 1, UNAFFIRMED_TRUST))[places]
        best = np.zeros(len(reports))
        np.maximum.at(best, rows, trust)
        credit = np.bincount(places, own * (trust >= best[rows]), len(columns))
        decided = supports - together + credit
        strengths = (credit + priors) / (decided + SMOOTHING)
        is_convention = (credit >= CONVENTION_SHARE * decided) & (credit > 1)
        kept = usable & (strengths >= MIN_STRENGTH) & (is_affirmed | is_convention)
        return columns[kept], precisions[kept], strengths[kept]

    def _matrix(self, passages: Passages) -> Any:
        clues = find_clues(passages)
        columns = self._columns(clues.keys)
        known = columns != MISSING
        places = passages.reports[clues.left[known]], columns[known]
        shape = passages.report_count, len(self._keys)
        return sparse.csr_array((np.ones(known.sum(), np.bool_), places), shape=shape)

    def _columns(self, keys: Ints | list[tuple[int, int]]) -> Ints:
        return find_pairs(self._table, unpack_keys(pack_keys(keys)))


def pack_keys(keys: Ints | list[tuple[int, int]]) -> Longs:
    """Return each pair of integers as one number, which sorts quickly."""
    return np.ascontiguousarray(keys, np.int32).view(np.int64).ravel()


def unpack_keys(packed: Longs) -> Ints:
    """Undo `pack_keys`."""
    return packed.view(np.int32).reshape(-1, 2)


def _recurring_clues(batches: Sequence[Passages], of_names: list[tuple[int, int]]) -> Ints:
    """Return the keys of the names' clues, and of those that occur twice, as most never do."""
    packed = np.concatenate([pack_keys(find_clues(passages).keys) for passages in batches])
    packed.sort()
    is_repeat = packed[1:] == packed[:-1]
    is_second = is_repeat & ~np.append(False, is_repeat)[:-1]
    return unpack_keys(np.union1d(packed[1:][is_second], pack_keys(of_names)))


def _name_priors(term: int, words: Sequence[int]) -> dict[tuple[int, int], float]:
    """The affirmed words of a term's name suggest it before any counting."""
    priors = {(term * STATUSES, NAMED_TERM): NAME_PRIOR}
    for word in words:
        priors[word * STATUSES, SINGLE_WORD] = NAME_PRIOR / len(words) ** 2
    for one, other in combinations(words, 2):
        priors[one * STATUSES, other] = NAME_PRIOR * (2 / len(words)) ** 2
    return priors
