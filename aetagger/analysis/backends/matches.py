"""Concepts found in a batch, in one form whichever back end found them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from aetagger.text.batch import Batch
from aetagger.text.column import Column
from aetagger.text.spans import non_overlapping


class ConceptMatch(NamedTuple):
    """A concept over tokens `first` up to `stop`. Its main semantic type comes first."""

    first: int
    stop: int
    id: str
    types: tuple[str, ...]
    similarity: float = 1.0


def longest_first(candidates: Iterable[ConceptMatch]) -> list[ConceptMatch]:
    """Remove overlaps, keeping the longer candidate and then the closer."""
    ranked = sorted(candidates, key=lambda one: (one.first - one.stop, -one.similarity, one))
    return without_overlaps(ranked)


def without_overlaps(ranked: Sequence[ConceptMatch]) -> list[ConceptMatch]:
    """Keep each candidate that overlaps none kept before it; sort by place."""
    first, stop = np.array([found[:2] for found in ranked], np.int32).reshape(-1, 2).T.copy()
    kept = non_overlapping(first, stop, np.arange(len(ranked), dtype=np.int32))
    return [ranked[index] for index in kept.tolist()]


def type_column(batch: Batch, concepts: Sequence[ConceptMatch]) -> Column:
    """Give each token its place in a concept and the semantic types, such as "B-T109+T121"."""
    keys = [""] * len(batch)
    for first, stop, _, types, _ in concepts:
        name = "+".join(types)
        keys[first:stop] = [f"B-{name}", *[f"I-{name}"] * (stop - first - 1)]
    return Column.of(keys)


def id_column(batch: Batch, concepts: Sequence[ConceptMatch]) -> Column:
    """Give each token the ID of its concept."""
    keys = [""] * len(batch)
    for found in concepts:
        keys[found.first : found.stop] = [found.id] * (found.stop - found.first)
    return Column.of(keys)


def token_run(batch: Batch, start: int, end: int) -> tuple[int, int] | None:
    """Return the tokens under offsets into `batch.text`, unless they span two sentences."""
    first = int(batch.ends.searchsorted(np.int32(start), side="right"))
    stop = int(batch.starts.searchsorted(np.int32(end)))
    if first < stop and batch.sentence_ids[first] == batch.sentence_ids[stop - 1]:
        return first, stop
    return None
