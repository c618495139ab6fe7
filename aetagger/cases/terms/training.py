"""Learns a coder from reports and their terms, with no span labels."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from aetagger.analysis.sections import sections
from aetagger.cases.case_batch import Step
from aetagger.cases.terms.passages import (
    STATUSES,
    Passages,
    TermVocabulary,
    context_word,
    word_stem,
)
from aetagger.cases.terms.ranker_learning import fit_ranker
from aetagger.cases.terms.suggestions import CONTEXT_KINDS, NEARBY_WORD, PLACE, find_suggestions
from aetagger.cases.terms.term_model import TermModel
from aetagger.cases.terms.trigger_learning import ClueCounts
from aetagger.cases.terms.triggers import NAMED_TERM
from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.labels import MEANINGS
from aetagger.text.batch import Batch, batches_of

FOLDS = 5
# All reports are counted for the triggers. The ranker has few weights, and needs no more than this.
RANKER_REPORTS = 20_000
_RANKER_WEIGHT = 0.05


class CodedReport(NamedTuple):
    """A report to learn from. Its follow-ups have the same `case`, a number from 0 up."""

    document: Document
    terms: Sequence[str]
    case: int
    weight: float


def train_term_model(
    reports: Sequence[CodedReport],
    run_step: Callable[[list[Document], Step], None],
    min_reports: int,
) -> TermModel:
    """Return a coder. `run_step` tags documents in order, and calls a step on each batch."""
    vocabulary = _common_vocabulary(reports, min_reports)
    shuffled = np.random.default_rng(0).permutation(len(reports)).tolist()
    ranked = sorted(map(reports.__getitem__, shuffled), key=lambda report: -report.weight)
    sample = [report for report in ranked[:RANKER_REPORTS] if report.weight >= _RANKER_WEIGHT]
    parts = [[one for one in sample if one.case % FOLDS == fold] for fold in range(FOLDS)]
    parts.append(ranked[len(sample) :])
    ordered = [report for part in parts for report in part]

    def read(part: list[CodedReport]) -> list[Passages]:
        batches: list[Passages] = []
        run_step([one.document for one in part], lambda one: batches.append(vocabulary.read(one)))
        return batches

    batches = list(map(read, parts))
    gold = _term_matrix(ordered, vocabulary.names)
    counts = ClueCounts([passages for part in batches for passages in part], vocabulary, gold)
    weights = np.array([report.weight for report in ordered], np.float32)
    folds = np.array([report.case % FOLDS for report in ordered])

    # The ranker must see how triggers do on reports that they were not learned from.
    found, rows, shift = [], [], 0
    for fold in filter(batches.__getitem__, range(FOLDS)):
        triggers = counts.triggers(weights * (folds != fold))
        for passages in batches[fold]:
            found.append(find_suggestions(passages, vocabulary, triggers))
            rows.append(found[-1].reports + shift)
            shift += passages.report_count
    owners, terms = np.concatenate(rows), np.concatenate([one.terms for one in found])
    right = gold[owners, terms] if len(terms) else np.empty(0, np.bool_)
    ranker = fit_ranker(found, right, weights[owners])
    return _without_unused_words(TermModel(vocabulary, counts.triggers(weights), *ranker))


def _common_vocabulary(reports: Sequence[CodedReport], min_reports: int) -> TermVocabulary:
    """Keep the words that enough cases hold, and the terms that have no other word.

    A rarer word may be a person's name or number.
    """
    by_case = sorted(reports, key=lambda report: report.case)
    texts = ["\n\n".join([report.document.text, *report.terms]) for report in by_case]
    cases = iter(report.case for report in by_case)
    counts: Counter[str] = Counter()
    counted: set[str] = set()
    last_case = None
    for words in _words_of(texts):
        if (case := next(cases)) != last_case:
            last_case, counted = case, set()
        counts.update(words - counted)
        counted |= words
    common = {word for word, count in counts.items() if count >= min_reports}
    names = sorted({name for report in reports for name in report.terms})
    names = [name for name, words in zip(names, _words_of(names), strict=True) if words <= common]
    if not names:
        raise InputError(
            f"there are too few coded reports to learn from: a term must be in {min_reports} "
            "reports or more"
        )
    contexts = [context_word("meaning", meaning) for meaning in (*MEANINGS, None)]
    contexts += [context_word("section", key) for key in sections(Batch([])).keys]
    return TermVocabulary(["", *sorted(set(map(word_stem, common)) - {""}), *contexts], names)


def _words_of(texts: Sequence[str]) -> Iterator[set[str]]:
    """Yield the lower-case words and numbers of each text."""
    for batch in batches_of(texts):
        tokens = batch.lower.values()
        for first, stop in pairwise(batch.document_bounds.tolist()):
            yield {token for token in tokens[first:stop] if token[0].isalnum()}


def _term_matrix(reports: Sequence[CodedReport], names: Sequence[str]) -> Any:
    ids = {name: index for index, name in enumerate(names)}
    pairs = [
        (row, ids[name]) for row, one in enumerate(reports) for name in one.terms if name in ids
    ]
    places = tuple(np.array(pairs, np.int32).T)
    return sparse.csr_array((np.ones(len(pairs), np.bool_), places), (len(reports), len(names)))


def _without_unused_words(model: TermModel) -> TermModel:
    """Blank the words that no trigger, weight or name refers to. Their numbers stay as they are."""
    first, second = model.triggers.keys.T
    subjects, values = model.context_keys.T
    used = {
        *(first[second != NAMED_TERM] // STATUSES).tolist(),
        *second.tolist(),
        *values[np.isin(subjects % CONTEXT_KINDS, (NEARBY_WORD, PLACE))].tolist(),
        *model.vocabulary.name_words[0].tolist(),
    }
    words = [word if index in used else "" for index, word in enumerate(model.vocabulary.words)]
    return replace(model, vocabulary=TermVocabulary(words, model.names))
