"""Renames, merges and drops the labels of a corpus."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from aetagger.document import Document, Entity
from aetagger.errors import InputError
from aetagger.formats.io.source import SkippedCounts
from aetagger.labels import META_KEY

# From an old label to its new name, or to None to drop it.
LabelMap = Mapping[str, str | None]
_DROPPED = (None, "", "O")


def map_labels(
    documents: Iterable[Document], label_map: LabelMap, losses: SkippedCounts | None = None
) -> Iterator[Document]:
    """Yield copies with the new labels. At the end, warn of old labels that matched nothing."""
    if not isinstance(label_map, Mapping) or not all(
        isinstance(old, str) and isinstance(new, str | None) for old, new in label_map.items()
    ):
        raise InputError('label_map must be a dict, such as {"ADR": "AE", "Severity": None}')
    renamed = {old: None if new in _DROPPED else new for old, new in label_map.items()}
    losses = Counter() if losses is None else losses
    seen: set[str] = set()
    for document in documents:
        seen.update(entity.label for entity in document.entities)
        yield _mapped(document, renamed, losses)
    if unused := [old for old in renamed if old not in seen]:
        logging.getLogger(__name__).warning(
            "No label to map is named %s. The corpus has %s.",
            " or ".join(map(repr, unused)),
            ", ".join(map(repr, sorted(seen))) or "no labels",
        )


def _mapped(document: Document, renamed: LabelMap, losses: SkippedCounts) -> Document:
    entities: list[Entity] = []
    by_span: dict[tuple[int, int, str], int] = {}
    new_index: dict[int, int] = {}
    for index, entity in enumerate(document.entities):
        label = renamed.get(entity.label, entity.label)
        if label is None:
            losses[f"spans of the dropped label {entity.label}"] += 1
            continue
        # Two labels on the same words become one entity when the labels merge.
        new_index[index] = by_span.setdefault((entity.start, entity.end, label), len(entities))
        if new_index[index] == len(entities):
            entities.append(replace(entity, label=label))

    linked = [link for link in document.relations if {link.head, link.tail} <= new_index.keys()]
    if lost := len(document.relations) - len(linked):
        losses["relations of dropped labels"] += lost
    relations = {
        (link.type, head, tail): replace(link, head=head, tail=tail)
        for link in linked
        if (head := new_index[link.head]) != (tail := new_index[link.tail])
    }
    facts = [
        fact if fact.entity is None else replace(fact, entity=new_index.get(fact.entity))
        for fact in document.facts
    ]

    meta = dict(document.meta)
    if META_KEY in meta:
        meanings = meta[META_KEY].items()
        meta[META_KEY] = {new: value for old, value in meanings if (new := renamed.get(old, old))}
    if "time_links" in meta:  # the FDA corpus: each link starts with an entity's index
        links = meta["time_links"]
        meta["time_links"] = [[new_index[old], *rest] for old, *rest in links if old in new_index]
    annotated = document.annotated_labels
    if annotated is not None:
        annotated = list(dict.fromkeys(filter(None, (renamed.get(old, old) for old in annotated))))
    return replace(
        document,
        entities=entities,
        relations=list(relations.values()),
        facts=facts,
        meta=meta,
        annotated_labels=annotated,
    )
