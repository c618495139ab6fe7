"""Exact and lenient span scores, per label and micro-averaged."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.io.characters import inert
from aetagger.text.spans import labels_of

Span = tuple[int, int]

# With fewer spans on either side, having no label in common may be a tagger's honest mistake.
_SPANS_TO_COMPARE_LABELS = 10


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
    """Score predicted entities against every distinct gold span, overlapping ones included.

    Parameters
    ----------
    gold : sequence of Document
        The labelled reports. A report's `annotated_labels` limit what is scored in it.
    predicted : sequence of Document
        The same texts in the same order, with a tagger's entities.
    lenient : bool, default=False
        Whether an overlap with the same label is a hit. Each span is matched at most once.
    labels : iterable of str, optional
        The labels to score. By default, all of them.

    Returns
    -------
    Scores
        The micro-averaged `precision`, `recall` and `f1`, the counts `hits`, `gold` and
        `predicted`, and the same in `by_label` and `by_document`.

    Raises
    ------
    InputError
        If the texts differ. Without `labels`, also if each side has ten entities or more and
        they share no label.

    Examples
    --------
    >>> from aetagger import Entity
    >>> gold = [Document("rash and fever", [Entity(0, 4, "AE"), Entity(9, 14, "AE")])]
    >>> found = [Document("rash and fever", [Entity(0, 14, "AE")])]
    >>> score_documents(gold, found).f1, score_documents(gold, found, lenient=True).recall
    (0.0, 0.5)
    """
    check_same_texts(gold, predicted)
    fewest_spans = min(sum(len(one.entities) for one in side) for side in (gold, predicted))
    if labels is None and fewest_spans >= _SPANS_TO_COMPARE_LABELS:
        check_shared_label(labels_of(predicted), gold, "the prediction")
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


def check_same_texts(gold: Sequence[Document], predicted: Sequence[Document]) -> None:
    """Raise InputError unless both lists hold the same texts in the same order."""
    if len(gold) != len(predicted):
        raise InputError(f"{len(gold)} gold documents cannot be scored against {len(predicted)}")
    for position, (truth, guess) in enumerate(zip(gold, predicted, strict=True)):
        if truth.text != guess.text:
            raise InputError(
                f"the gold and predicted texts of document {position + 1} differ; "
                "both lists must hold the same reports in the same order"
            )


def check_shared_label(
    labels: Collection[str], gold: Iterable[Document], name: str = "the model"
) -> None:
    """Raise InputError if the gold documents have entities, but none with one of the labels."""
    gold_labels = labels_of(gold)
    if gold_labels and set(labels).isdisjoint(gold_labels):
        raise InputError(
            inert(
                f"{name} and the corpus share no label: {name} has {', '.join(labels)}. "
                f"The corpus has {', '.join(gold_labels)}. Rename its labels with --map OLD=NEW."
            )
        )


def match_overlaps(first: Iterable[Span], second: Iterable[Span]) -> list[tuple[Span, Span]]:
    """Pair overlapping spans one to one, making as many pairs as possible.

    The span that ends soonest has the fewest possible partners, so it chooses first, and takes the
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
