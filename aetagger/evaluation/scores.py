"""Exact and lenient span scores, per label and micro-averaged."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from aetagger.document import Document
from aetagger.errors import InputError

Span = tuple[int, int]


@dataclass(frozen=True)
class Counts:
    """Matched, gold and predicted spans. A ratio over nothing is zero."""

    hits: int = 0
    gold: int = 0
    predicted: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.hits + other.hits, self.gold + other.gold, self.predicted + other.predicted
        )

    @property
    def precision(self) -> float:
        return self.hits / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.hits / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.hits / max(self.gold + self.predicted, 1)


@dataclass(frozen=True)
class Scores(Counts):
    """Micro-averaged counts, with those of each label and of each document."""

    by_label: dict[str, Counts] = field(default_factory=dict, repr=False)
    by_document: list[Counts] = field(default_factory=list, repr=False)


def score_documents(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    *,
    lenient: bool = False,
    labels: Iterable[str] | None = None,
) -> Scores:
    """Score every distinct gold span, overlapping ones included.

    A lenient hit is an overlap with the same label, and each span is matched at most once.
    Only `labels` count, if given, and only those among a gold document's `annotated_labels`.

    >>> from aetagger.document import Entity
    >>> gold = [Document("rash and fever", [Entity(0, 4, "AE"), Entity(9, 14, "AE")])]
    >>> found = [Document("rash and fever", [Entity(0, 14, "AE")])]
    >>> score_documents(gold, found).f1, score_documents(gold, found, lenient=True).recall
    (0.0, 0.5)
    """
    if len(gold) != len(predicted):
        raise InputError(f"{len(gold)} gold documents cannot be scored against {len(predicted)}")
    wanted = None if labels is None else set(labels)
    by_label: dict[str, Counts] = defaultdict(Counts)
    by_document = []
    for truth, guess in zip(gold, predicted, strict=True):
        true_spans, found_spans = _spans_by_label(truth), _spans_by_label(guess)
        scored = {*true_spans, *found_spans}
        for limit in (wanted, truth.annotated_labels):
            scored = scored if limit is None else scored.intersection(limit)
        total = Counts()
        for label in scored:
            true, found = true_spans[label], found_spans[label]
            hits = len(match_overlaps(true, found)) if lenient else len(true & found)
            counts = Counts(hits, len(true), len(found))
            by_label[label] += counts
            total += counts
        by_document.append(total)
    micro = sum(by_document, Counts())
    return Scores(
        micro.hits, micro.gold, micro.predicted, dict(sorted(by_label.items())), by_document
    )


def match_overlaps(first: Iterable[Span], second: Iterable[Span]) -> list[tuple[Span, Span]]:
    """Pair overlapping spans one to one, making as many pairs as possible.

    The span that ends soonest has the fewest chances left, so it chooses first, and takes the
    partner that ends soonest.
    """
    sides = (first, second)
    spans = [(span, side) for side in (0, 1) for span in sides[side]]
    unopened = sorted(spans, reverse=True)
    opened: tuple[list[Span], list[Span]] = ([], [])  # heaps of (end, start)
    done: set[tuple[Span, int]] = set()
    pairs = []
    for span, side in sorted(spans, key=lambda item: item[0][::-1]):
        while unopened and unopened[-1][0][0] < span[1]:
            (start, end), its_side = unopened.pop()
            heapq.heappush(opened[its_side], (end, start))
        while (span, side) not in done and opened[1 - side]:
            end, start = heapq.heappop(opened[1 - side])
            if ((start, end), 1 - side) not in done:
                done |= {(span, side), ((start, end), 1 - side)}
                pairs.append(((start, end), span) if side else (span, (start, end)))
        done.add((span, side))
    return pairs


def _spans_by_label(document: Document) -> dict[str, set[Span]]:
    spans = defaultdict(set)
    for entity in document.entities:
        spans[entity.label].add((entity.start, entity.end))
    return spans
