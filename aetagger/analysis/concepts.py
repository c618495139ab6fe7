"""Finds terms of the embedded terminology, and gives each token its semantic type and concept."""

import re
from functools import cache

import numpy as np

from aetagger.kernels import Flags, Ints, kernel
from aetagger.resources.terminology import embedded_terminology, sense_concept_ids
from aetagger.text.batch import Batch
from aetagger.text.column import Column
from aetagger.text.phrases import Matches

_CONTEXT = 12  # characters on each side of an acronym
_CAPITALS_FOLLOW = re.compile(r" [A-Z]{2,}\b")


def concept_matches(batch: Batch) -> Matches:
    """Return the longest terms, each with its sense in the embedded terminology."""
    terminology = embedded_terminology()
    matches = terminology.matcher.find(batch)
    kept = ~terminology.is_acronym.take(matches.values)
    if kept.all():
        return matches
    acronyms = (~kept).nonzero()[0]
    kept[acronyms] = written_as_acronyms(batch, matches.first[acronyms], matches.stop[acronyms])
    return Matches(*(array[kept] for array in matches))


def written_as_acronyms(batch: Batch, first: Ints, stop: Ints) -> Flags:
    """Mark the runs of tokens that are in capitals where the text around them is not."""
    owners = batch.document_bounds.searchsorted(first, side="right") - 1
    shifts = batch.text_starts[owners]
    starts, ends = batch.starts[first] - shifts, batch.ends[stop - 1] - shifts
    texts = map(batch.texts.__getitem__, owners.tolist())
    return np.fromiter(map(_stands_out, texts, starts.tolist(), ends.tolist()), np.bool_)


def concept_types(batch: Batch) -> Column:
    """Give the terms of the embedded terminology their UMLS semantic types.

    Parameters
    ----------
    batch : Batch
        The tokenised texts.

    Returns
    -------
    Column
        For each token of a term, B or I and the type, such as "I-T047/nervous"; for others, "".

    Examples
    --------
    >>> concept_types(Batch(["Bell's palsy"])).values()[0]
    'B-T047/nervous'
    """
    first, stop, senses = batch.get(concept_matches)
    opening = 2 * embedded_terminology().type_numbers.take(senses).astype(np.int32) + 1
    return Column(spread(len(batch), first, stop, opening, opening + 1), _type_keys())


def concept_ids(batch: Batch) -> Column:
    """Give each token of a term the ID of its concept."""
    first, stop, senses = batch.get(concept_matches)
    numbers = senses + np.int32(1)
    return Column(spread(len(batch), first, stop, numbers, numbers), _concept_keys())


def spread(length: int, first: Ints, stop: Ints, opening: Ints, following: Ints) -> Ints:
    """Return a value for each token: one for a run's first token, one for its others, else 0."""
    values = np.zeros(length, np.int32)
    _spread(first, stop, opening, following, values)
    return values


@kernel
def _spread(first: Ints, stop: Ints, opening: Ints, following: Ints, values: Ints) -> None:
    for run in range(len(first)):
        values[first[run]] = opening[run]
        for token in range(first[run] + 1, stop[run]):
            values[token] = following[run]


def _stands_out(text: str, start: int, end: int) -> bool:
    if not text[start:end].isupper() or _CAPITALS_FOLLOW.match(text, end):
        return False
    return not (text[max(start - _CONTEXT, 0) : start] + text[end : end + _CONTEXT]).isupper()


@cache
def _type_keys() -> tuple[str, ...]:
    return ("", *(f"{place}-{name}" for name in embedded_terminology().types for place in "BI"))


@cache
def _concept_keys() -> tuple[str, ...]:
    return ("", *sense_concept_ids())
