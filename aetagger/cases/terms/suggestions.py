"""The terms that a report may deserve, each with its best evidence and its features."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aetagger.cases.terms.passages import AFFIRMED, STATUSES, Passages, TermVocabulary, ranges
from aetagger.cases.terms.triggers import (
    NAMED_TERM,
    PAIR_DISTANCE,
    SINGLE_WORD,
    Triggers,
    find_clues,
)
from aetagger.kernels import Flags, Floats, Ints, Longs
from aetagger.text.pairs import MISSING, find_pairs, pair_table

# A context's key is (term * CONTEXT_KINDS + kind, value). The value is a word, or for OTHER_TERM a
# term. ANY_TERM stands in the keys that all terms share.
TERM_ALONE, NEARBY_WORD, OTHER_TERM, PLACE = range(4)
CONTEXT_KINDS = 4
ANY_TERM = -1
_NEARBY_WORDS = 10
_LIKELY = 0.3
_PAIR_APPEAL = 0.6


class Suggestions(NamedTuple):
    """Ordered by report. `left` and `right` are the first and last word of the best evidence.

    Every term weighs the `features` alike, so a rare term gains from the common ones. Row `i` of
    `context_keys` describes the suggestion `context_owners[i]`.
    """

    reports: Ints
    terms: Ints
    left: Ints
    right: Ints
    features: dict[str, Floats]
    context_keys: Ints
    context_owners: Longs


def find_suggestions(
    passages: Passages, vocabulary: TermVocabulary, triggers: Triggers
) -> Suggestions:
    """Return each term that some clue in a report suggests."""
    clues = find_clues(passages)
    found, entries = triggers.match(clues)
    left, right = clues.left[found], clues.right[found]
    terms, strengths = triggers.terms[entries], triggers.strengths[entries]

    # Terms compete for words: "pain" counts for little inside "injection site pain".
    rivals = _maxima(np.append(left, right), np.tile(strengths, 2), len(passages.words))
    share = strengths / np.maximum(rivals[left], rivals[right])
    part_share = strengths / np.minimum(rivals[left], rivals[right])
    claims = strengths * share

    pairs = passages.reports[left].astype(np.int64) * len(vocabulary.names) + terms
    order = np.lexsort((left, -claims, pairs))
    firsts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    best = order[firsts]

    def greatest(values: NDArray[Any]) -> Floats:
        return np.maximum.reduceat(values[order], firsts).astype(np.float32)

    subjects, kinds = clues.keys[found].T
    reports, first, last = passages.reports[left[best]], left[best], right[best]
    report_bounds = passages.reports.searchsorted(np.arange(passages.report_count + 1))
    strength = _log_odds(greatest(strengths))
    precision = _log_odds(greatest(triggers.precisions[entries]))
    support = np.log1p(triggers.supports[entries[best]]) / 4
    length = np.log(np.diff(report_bounds)[reports]) / 4
    affirmed = greatest(strengths * (subjects % STATUSES == AFFIRMED))
    features = {
        "precision": precision,
        "strength": strength,
        "support": support,
        "precision * support": precision * support,
        "strength * support": strength * support,
        "strength * length": strength * length,
        "strength if unrivalled": strength * (share[best] == 1),
        "strength if affirmed": affirmed,
        "strength as a word": greatest(strengths * (kinds == SINGLE_WORD)),
        "strength as a pair": greatest(strengths * (kinds >= 0)),
        "strength as a mention": greatest(strengths * (kinds == NAMED_TERM)),
        "claim": claims[best],
        "claim on one word": greatest(strengths * part_share),
        "all claims": np.log1p(np.add.reduceat(claims[order], firsts)),
        "share": share[best],
        "clues": np.log(np.diff(firsts, append=len(order))),
        "named": greatest((kinds == NAMED_TERM) & (subjects == terms * STATUSES)),
        "term's reports": np.log1p(triggers.term_counts[terms[best]]) / 4,
        "length": length,
        "position": np.log1p(first - report_bounds[reports]) / 4,
        "pair": kinds[best] >= 0,
        "pair's distance": (last - first) * (kinds[best] >= 0),
        "two clauses": passages.clauses[first] != passages.clauses[last],
        "one mention": (passages.starts[first] == passages.starts[last]) & (first < last),
        **_name_features(passages, vocabulary, terms[best], first, affirmed),
    }
    contexts = _contexts(passages, terms[best], first, last, claims[best] > _LIKELY)
    columns = {name: values.astype(np.float32) for name, values in features.items()}

    # A reader wants "fainted", although "patient fainted" may be a slightly better clue.
    shown = np.lexsort((left, -claims * np.where(kinds >= 0, _PAIR_APPEAL, 1), pairs))[firsts]
    evidence = _with_name_words(passages, vocabulary, terms[best], left[shown], right[shown])
    return Suggestions(reports, terms[best], *evidence, columns, *contexts)


def _with_name_words(
    passages: Passages, vocabulary: TermVocabulary, terms: Ints, first: Ints, last: Ints
) -> tuple[Ints, Ints]:
    """Widen evidence over the adjoining words of the term's name: "[chest x-]ray was normal"."""
    clauses, edges = passages.clauses, []
    for edge, step in ((first, -1), (last, 1)):
        edge, moving = edge.copy(), np.arange(len(terms))
        for _ in range(PAIR_DISTANCE):
            beside = (edge[moving] + step).clip(0, len(clauses) - 1)
            joins = vocabulary.is_in_name(terms[moving], passages.words[beside])
            joins &= clauses[beside] == clauses[edge[moving]]
            moving = moving[joins]
            edge[moving] = beside[joins]
        edges.append(edge)
    return edges[0], edges[1]


def _name_features(
    passages: Passages, vocabulary: TermVocabulary, terms: Ints, first: Ints, strengths: Floats
) -> dict[str, Floats]:
    """Measure how much of each term's name the report says, itself or through other suggestions."""
    all_words, bounds = vocabulary.name_words
    places, owners = ranges(bounds[terms], bounds[terms + 1])
    words, evidence = all_words[places], first[owners]
    sizes = np.diff(bounds)[terms].clip(1)
    wanted = np.isin(passages.words, words, kind="table")

    def is_said(units: Ints, among: Flags) -> Flags:
        table = pair_table(np.stack([units[among], passages.words[among]], axis=1))
        said: Flags = find_pairs(table, np.stack([units[evidence], words], axis=1)) != MISSING
        return said

    def mean(values: Floats | Flags) -> Floats:
        means: Floats = np.bincount(owners, values, len(terms)) / sizes
        return means

    in_report = is_said(passages.reports, wanted & (passages.statuses == AFFIRMED))
    in_clause = mean(is_said(passages.clauses, wanted))
    keys = np.stack([passages.reports[evidence], words], axis=1)
    shared = find_pairs(pair_table(keys), keys)
    implied = _maxima(shared, strengths[owners], len(keys))[shared]
    return {
        "name in clause": in_clause,
        "whole name in clause": in_clause == 1,
        "name in sentence": mean(is_said(passages.sentences, wanted)),
        "name in report": mean(in_report),
        "name implied": mean(np.maximum(implied, in_report)),
        "name in stronger terms": mean(implied - strengths[owners]),
    }


def _contexts(
    passages: Passages, terms: Ints, first: Ints, last: Ints, is_likely: Flags
) -> tuple[Ints, Longs]:
    """Pair each term with the words around its evidence, and with the report's likely terms."""
    sentences, reports = passages.sentences, passages.reports[first]
    nearby, near = ranges(
        np.maximum(first - _NEARBY_WORDS, sentences.searchsorted(sentences[first])),
        np.minimum(last + _NEARBY_WORDS + 1, sentences.searchsorted(sentences[last], "right")),
    )
    likely = reports[is_likely]
    others, beside = ranges(likely.searchsorted(reports), likely.searchsorted(reports, "right"))
    each, shared = np.arange(len(terms)), np.full_like(terms, ANY_TERM)
    parts = [
        (terms * CONTEXT_KINDS + TERM_ALONE, np.zeros_like(terms), each),
        (terms[near] * CONTEXT_KINDS + NEARBY_WORD, passages.words[nearby], near),
        (terms[beside] * CONTEXT_KINDS + OTHER_TERM, terms[is_likely][others], beside),
        (shared * CONTEXT_KINDS + PLACE, passages.sections[first], each),
        (shared * CONTEXT_KINDS + PLACE, passages.meanings[first], each),
        (shared * CONTEXT_KINDS + PLACE, passages.meanings[last], each),
    ]
    subjects, values, owners = map(np.concatenate, zip(*parts, strict=True))
    return np.stack([subjects, values], axis=1), owners


def _maxima(places: Ints, values: Floats, size: int) -> Floats:
    maxima = np.zeros(size, np.float32)
    np.maximum.at(maxima, places, values)
    return maxima


def _log_odds(shares: Floats) -> Floats:
    odds: Floats = np.log((shares + 0.01) / (1.01 - shares))
    return odds
