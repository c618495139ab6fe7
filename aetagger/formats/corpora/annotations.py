"""Builds a labelled document from the spans and links that labelling tools export."""

from collections.abc import Hashable, Iterable
from typing import cast, get_args

from aetagger.document import Document, Entity, Relation, RelationType, Time
from aetagger.formats.io.source import SkippedCounts
from aetagger.labels import ATTRIBUTES, DRUGS, USUAL_SCHEME

_Key = tuple[int, int, str]


class Annotations:
    """The labels of one text. Each distinct (start, end, label) becomes one entity."""

    def __init__(self, text: str, losses: SkippedCounts) -> None:
        self.text = text
        self._losses = losses
        self._entities: dict[_Key, Entity] = {}
        self._named: dict[Hashable, list[Entity]] = {}
        self._links: list[tuple[str, Hashable, Hashable]] = []

    def add(
        self, label: str, fragments: Iterable[tuple[int, int]], *, name: Hashable = None
    ) -> list[Entity]:
        """Add a mention, which links refer to by `name`, and return an entity per fragment."""
        found = []
        for start, end in fragments:
            if start == end:
                self._losses["empty spans"] += 1
            else:
                entity = Entity(start, end, label)
                found.append(self._entities.setdefault((start, end, label), entity))
        if len(found) > 1:
            self._losses["discontinuous mentions, split into their fragments"] += 1
        if name is not None:
            self._named[name] = found
        return found

    def named(self, name: Hashable) -> list[Entity]:
        """Return the entities of a mention; none if it is unknown."""
        return self._named.get(name, [])

    def link(self, kind: str, first: Hashable, second: Hashable) -> None:
        """Link two mentions, which may be added later. The drug becomes the head."""
        self._links.append((kind.lower(), first, second))

    def document(self, id: str, *, times: Iterable[Time] = ()) -> Document:
        """Return the document, with its entities in order of place."""
        keys = sorted(self._entities)
        indexes = {key: index for index, key in enumerate(keys)}
        links = set()
        for kind, *names in self._links:
            ends = [entity for name in names for entity in self.named(name)[:1]]
            ends.sort(key=lambda entity: USUAL_SCHEME.meaning(entity.label) not in DRUGS)
            if len(ends) == 2 and kind not in get_args(RelationType):
                drug, attribute = (USUAL_SCHEME.meaning(end.label) for end in ends)
                kind = attribute if drug in DRUGS and attribute in ATTRIBUTES else ""
            if len(ends) == 2 and kind:
                head, tail = (indexes[end.start, end.end, end.label] for end in ends)
                links.add((head, tail, cast(RelationType, kind)))
            else:
                self._losses["relations of other types"] += 1
        relations = [Relation(kind, head, tail) for head, tail, kind in sorted(links)]
        entities = [self._entities[key] for key in keys]
        return Document(self.text, entities, id, times=list(times), relations=relations)
