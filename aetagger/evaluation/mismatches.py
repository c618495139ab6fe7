"""Lines up two sets of labels on the same texts, and says how each difference arose."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from aetagger.document import Document, Entity
from aetagger.evaluation.scores import Span, check_same_texts, match_overlaps
from aetagger.formats.views.result_tables import Cell

MatchType = Literal["exact", "boundary", "wrong type", "false positive", "false negative"]
_Mention = tuple[Span, str]

_CONTEXT = 25


class Match(NamedTuple):
    """A gold entity, a found one, or both. `document` is the gold document, at `position`."""

    kind: MatchType
    position: int
    document: Document
    gold: Entity | None
    found: Entity | None

    @property
    def entities(self) -> list[Entity]:
        """Those that are present, the gold one first."""
        return [entity for entity in (self.gold, self.found) if entity]

    def example(self) -> list[Cell]:
        """Return the document's name, both mentions and the words around them."""
        start = max(0, min(entity.start for entity in self.entities) - _CONTEXT)
        end = max(entity.end for entity in self.entities) + _CONTEXT
        text = self.document.text
        context = "..." * (start > 0) + text[start:end] + "..." * (end < len(text))
        mentions = [f"{one.text} ({one.label})" if one else None for one in (self.gold, self.found)]
        return [self.document.id or f"#{self.position + 1}", *mentions, context]


def align(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    *,
    labels: Collection[str] | None = None,
) -> list[Match]:
    """Put every distinct span that `score_documents` counts in exactly one Match.

    Equal spans pair first, then overlaps with the same label, then overlaps with another label.

    >>> gold = [Document("severe rash", [Entity(7, 11, "AE")])]
    >>> [match.kind for match in align(gold, [Document("severe rash", [Entity(0, 11, "AE")])])]
    ['boundary']
    """
    check_same_texts(gold, predicted)
    matches = []
    for position, (truth, guess) in enumerate(zip(gold, predicted, strict=True)):
        limits = [limit for limit in (labels, truth.annotated_labels) if limit is not None]
        true, found = (
            {
                ((entity.start, entity.end), entity.label): entity
                for entity in document.entities
                if all(entity.label in limit for limit in limits)
            }
            for document in (truth, guess)
        )
        own = [Match(kind, position, truth, *pair) for kind, *pair in _pair_off(true, found)]
        matches += sorted(own, key=lambda match: match.entities[0].start)
    return matches


def _pair_off(
    true: dict[_Mention, Entity], found: dict[_Mention, Entity]
) -> Iterator[tuple[MatchType, Entity | None, Entity | None]]:
    """Yield the pairs and then the unpaired entities, removing each pair from the dictionaries."""
    for mention in sorted(true.keys() & found.keys()):
        yield "exact", true.pop(mention), found.pop(mention)
    ours, theirs = _spans_of_labels(true), _spans_of_labels(found)
    for label in sorted(ours):
        for first, second in match_overlaps(ours[label], theirs[label]):
            yield "boundary", true.pop((first, label)), found.pop((second, label))
    # A span may have several labels, and each round pairs only one of them.
    while True:
        left, right = dict(sorted(true)), dict(sorted(found))
        equal = [(span, span) for span in left if span in right]
        if not (pairs := equal or match_overlaps(left, right)):
            break
        for first, second in pairs:
            yield "wrong type", true.pop((first, left[first])), found.pop((second, right[second]))
    yield from (("false negative", entity, None) for entity in true.values())
    yield from (("false positive", None, entity) for entity in found.values())


def _spans_of_labels(mentions: Iterable[_Mention]) -> dict[str, list[Span]]:
    spans = defaultdict(list)
    for span, label in mentions:
        spans[label].append(span)
    return spans
