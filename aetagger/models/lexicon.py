"""A user's phrases that are always, or never, tagged. They overrule any model."""

import logging
from collections.abc import Mapping, Sequence

import numpy as np

from aetagger.analysis.concepts import concept_matches, spread
from aetagger.errors import InputError
from aetagger.kernels import Flags, Ints
from aetagger.labels import LabelScheme
from aetagger.text.batch import Batch
from aetagger.text.phrases import PhraseMatcher
from aetagger.text.spans import Spans

_NEVER_LABEL, _NEVER_ID = "O", -1
# A term in capitals that is this short, such as ALL, matches only in capitals.
_LONGEST_ACRONYM = 3


class UserLexicon:
    """Terms with their labels, or with "O" for never. The longest term matches, in any case."""

    def __init__(self, labels_by_term: Mapping[str, str]) -> None:
        texts = [*labels_by_term, *labels_by_term.values()]
        if not all(isinstance(text, str) and text.strip() for text in texts):
            raise InputError('a lexicon gives each term a label, as in {"Zorva": "Medication"}')
        terms = [term.strip().rstrip("®™") for term in labels_by_term]
        self._labels = sorted(set(labels_by_term.values()))
        numbers = {label: number for number, label in enumerate(self._labels)}
        self._label_ids = np.array([numbers[one] for one in labels_by_term.values()], np.int32)
        self._is_acronym = np.array([_is_acronym(term) for term in terms], np.bool_)
        self._has_warned = False
        _point_out_broken(terms)
        # Of two spellings of a term the first counts, so acronyms go last.
        order = np.argsort(self._is_acronym, kind="stable").tolist()
        self._matcher = PhraseMatcher.of([terms[index] for index in order], order)

    def labels_with(self, known: Sequence[str]) -> tuple[str, ...]:
        """Return a model's labels together with those of the lexicon."""
        return tuple(sorted({*known, *self._spelled_like(known)} - {_NEVER_LABEL}))

    def point_out_unplaced(self, known: Sequence[str], scheme: LabelScheme) -> None:
        """Warn, once, of labels that the model lacks and whose meaning is unknown."""
        new = [label for label in self.labels_with(known) if label not in known]
        unplaced = [label for label in new if not scheme.meaning(label)]
        if unplaced and not self._has_warned:
            self._has_warned = True
            logging.getLogger(__name__).warning(
                "These labels of the lexicon have no known meaning, so they get no roles, links or "
                f"onset: {', '.join(map(repr, unplaced))}. The model has {list(known)}."
            )

    def apply(self, batch: Batch, found: Spans) -> Spans:
        """Return the model's spans, corrected."""
        labels = self.labels_with(found.labels)
        numbers = {label: number for number, label in enumerate(labels)} | {_NEVER_LABEL: _NEVER_ID}
        renumbered = np.array([numbers[label] for label in found.labels], np.int32)
        found = Spans(found.first, found.stop, renumbered[found.label_ids], found.scores, labels)
        own = np.array([numbers[label] for label in self._spelled_like(labels)], np.int32)
        first, stop, terms = self._matches(batch)
        scores = np.ones(len(terms), np.float32)
        listed = Spans(first, stop, own[self._label_ids[terms]], scores, labels)
        if not len(listed):
            return found
        spans = _merged(batch, found, listed) if len(found) else listed
        return spans.select(spans.label_ids != _NEVER_ID)

    def _matches(self, batch: Batch) -> tuple[Ints, Ints, Ints]:
        first, stop, terms = self._matcher.find(batch)
        kept = ~self._is_acronym[terms]
        kept[~kept] = list(map(str.isupper, batch.slices(first[~kept], stop[~kept])))
        return first[kept], stop[kept], terms[kept]

    def _spelled_like(self, known: Sequence[str]) -> list[str]:
        """Return the lexicon's labels, each in the case of a model's label that it matches."""
        usual = {label.casefold(): label for label in (*known, _NEVER_LABEL)}
        return [one if one in known else usual.get(one.casefold(), one) for one in self._labels]


def _merged(batch: Batch, found: Spans, listed: Spans) -> Spans:
    """Let listed spans replace the found ones that they overlap.

    A longer mention stays around a term that is never tagged, and around one of its own label if
    the terminology knows the whole: "cold sweat" with `cold,O`, and "chest pain" with `pain,AE`.
    """
    concepts = batch.get(concept_matches)
    concept_stops = np.zeros(len(batch), np.int32)
    concept_stops[concepts.first] = concepts.stop
    holder, is_inside = _holders(found, listed.first, listed.stop)
    is_inside &= (found.stop - found.first)[holder] > listed.stop - listed.first
    is_known = (concept_stops[found.first] == found.stop)[holder]
    agrees = is_known & (found.label_ids[holder] == listed.label_ids)
    overruling = listed.select(~(is_inside & (agrees | (listed.label_ids == _NEVER_ID))))
    ones = np.ones(len(overruling), np.int32)
    is_taken = spread(len(batch), overruling.first, overruling.stop, ones, ones)
    taken_before = np.append(0, is_taken.cumsum())
    kept = found.select(taken_before[found.stop] == taken_before[found.first])

    # An overruled mention may have been a list, as "rash and itching" is. Its other terms stay.
    holder, is_inside = _holders(found, concepts.first, concepts.stop)
    left = np.maximum(concepts.first - 1, found.first[holder])
    right = np.minimum(concepts.stop + 1, found.stop[holder])
    others = Spans(*concepts[:2], found.label_ids[holder], found.scores[holder], found.labels)
    others = others.select(is_inside & (taken_before[left] == taken_before[right]))

    first, stop, label_ids, scores = (
        np.concatenate([getattr(part, name) for part in (kept, listed, others)])
        for name in ("first", "stop", "label_ids", "scores")
    )
    spans = Spans(first, stop, label_ids, scores, found.labels)
    return spans.without_overlaps(np.arange(len(spans)))


def _point_out_broken(terms: Sequence[str]) -> None:
    batch = Batch(terms)
    sentence_counts = np.bincount(batch.document_ids[batch.sentence_bounds[:-1]])
    if broken := [terms[index] for index in np.flatnonzero(sentence_counts > 1).tolist()]:
        logging.getLogger(__name__).warning(
            f"A mention cannot cross the end of a sentence, so {len(broken):,} of the lexicon's "
            f"terms may not match as written. The first is {broken[0]!r}."
        )


def _is_acronym(term: str) -> bool:
    return term.isalpha() and term.isupper() and len(term) <= _LONGEST_ACRONYM


def _holders(spans: Spans, first: Ints, stop: Ints) -> tuple[Ints, Flags]:
    """For each run of tokens, return the last span to start by then, and whether that holds it."""
    holder = (spans.first.searchsorted(first, side="right") - 1).clip(0).astype(np.int32)
    return holder, (spans.first[holder] <= first) & (stop <= spans.stop[holder])
