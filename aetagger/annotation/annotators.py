"""Pairs two annotators' copies of the same reports, and merges them into one corpus."""

import logging
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence

from msgspec.structs import replace

from aetagger.document import Document, Entity, Relation, RelationType
from aetagger.errors import InputError

_Mention = tuple[int, int, str]


def paired(
    first: Sequence[Document], second: Sequence[Document]
) -> tuple[list[Document], list[Document]]:
    """Return the reports that both hold, in one order, limited to labels that both looked for."""
    pairs = [
        (ours, theirs)
        for ours, theirs in zip(first, _counterparts(first, second), strict=True)
        if theirs
    ]
    if not pairs:
        raise InputError("the two corpora have no report in common; the texts must be identical")
    if len(pairs) < max(len(first), len(second)):
        logging.getLogger(__name__).warning(
            "Left out reports whose text the other corpus lacks: %d of A and %d of B.",
            len(first) - len(pairs),
            len(second) - len(pairs),
        )
    return [_limited(*pair) for pair in pairs], [_limited(*pair[::-1]) for pair in pairs]


def merge(
    first: Sequence[Document],
    second: Sequence[Document],
    tiebreaker: Sequence[Document] | None = None,
) -> list[Document]:
    """Return the FAERS paper's Comb corpus or, with a tiebreaker, its Tie corpus.

    Comb keeps the spans, assertions, concepts, roles and relations on which the two agree exactly.
    Tie adds the tiebreaker's spans that one of them has, or that overlap only disputed ones.
    """
    first, second = paired(first, second)
    judges = _counterparts(first, tiebreaker or [])
    merged = []
    for position, (one, other, judge) in enumerate(zip(first, second, judges, strict=True)):
        ours, theirs = _mentions(one), _mentions(other)
        kept = {key: _agreed(ours[key], theirs[key]) for key in ours.keys() & theirs.keys()}
        disputed = ours.keys() ^ theirs.keys()
        if disputed and tiebreaker is not None:
            if judge is None:
                name = repr(one.id) if one.id else position + 1
                raise InputError(f"the tiebreaker lacks document {name}, on which the two differ")
            kept |= {
                key: _agreed(entity, entity)
                for key, entity in _mentions(_limited(judge, one)).items()
                if key in disputed or (_overlaps(key, disputed) and not _overlaps(key, kept))
            }
        places = {key: place for place, key in enumerate(sorted(kept))}
        relations = [
            Relation(kind, places[head], places[tail])
            for kind, head, tail in sorted(_links(one) & _links(other))
        ]
        entities = [kept[key] for key in places]
        merged.append(
            replace(one, entities=entities, relations=relations, times=[], facts=[], terms=[])
        )
    return merged


def _counterparts(
    documents: Sequence[Document], others: Sequence[Document]
) -> list[Document | None]:
    """Find each text among `others`. Tools rename reports, so IDs only tell equal texts apart."""
    found: dict[int, int] = {}
    keys: list[Callable[[Document], Hashable]] = [
        lambda one: (one.id, one.text),
        lambda one: one.text,
    ]
    for key in keys:
        taken = set(found.values())
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for place, other in enumerate(others):
            if place not in taken:
                waiting[key(other)].append(place)
        for place, document in enumerate(documents):
            if place not in found and waiting[key(document)]:
                found[place] = waiting[key(document)].popleft()
    return [others[found[place]] if place in found else None for place in range(len(documents))]


def _limited(document: Document, other: Document) -> Document:
    limits = [
        set(one.annotated_labels) for one in (document, other) if one.annotated_labels is not None
    ]
    return replace(document, annotated_labels=sorted(set.intersection(*limits)) if limits else None)


def _mentions(document: Document) -> dict[_Mention, Entity]:
    return {
        _key(entity): entity
        for entity in document.entities
        if document.annotated_labels is None or entity.label in document.annotated_labels
    }


def _links(document: Document) -> set[tuple[RelationType, _Mention, _Mention]]:
    keys, counted = list(map(_key, document.entities)), _mentions(document)
    return {
        (link.type, keys[link.head], keys[link.tail])
        for link in document.relations
        if keys[link.head] in counted and keys[link.tail] in counted
    }


def _key(entity: Entity) -> _Mention:
    return entity.start, entity.end, entity.label


def _agreed(one: Entity, other: Entity) -> Entity:
    return Entity(
        *_key(one),
        one.text,
        assertion=one.assertion if one.assertion == other.assertion else None,
        concept=one.concept if one.concept == other.concept else None,
        role=one.role if one.role == other.role else None,
    )


def _overlaps(mention: _Mention, others: Iterable[_Mention]) -> bool:
    return any(start < mention[1] and mention[0] < end for start, end, _ in others)
