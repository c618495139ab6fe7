"""The labelled documents that `fit` and `score` are given, in whichever form."""

from collections.abc import Iterable, Sequence
from operator import index
from typing import Any

from aetagger.document import Document, Entity
from aetagger.errors import InputError
from aetagger.pipeline import Report, as_document, several

EntityLists = Iterable[Sequence[Entity | tuple[int, int, str]]]


def labelled(reports: Iterable[Report], entities: EntityLists | None = None) -> list[Document]:
    """Return checked documents, with `entities` in place of their own if given."""
    documents = [as_document(report, place) for place, report in enumerate(several(reports))]
    if entities is None:
        return documents
    try:
        lists = [list(map(_entity, row)) for row in entities]
    except (TypeError, ValueError):
        raise InputError(
            "expected a list of Entity(start, end, label), or of such tuples, for each text"
        ) from None
    if len(lists) != len(documents):
        raise InputError(f"there are {len(documents)} texts but {len(lists)} lists of entities")
    return labelled(
        Document(old.text, row, old.id, old.meta, old.group, old.annotated_labels)
        for old, row in zip(documents, lists, strict=True)
    )


def _entity(given: Any) -> Entity:
    start, end, label = (given.start, given.end, given.label) if hasattr(given, "label") else given
    if not isinstance(label, str):
        raise TypeError
    return Entity(index(start), index(end), label)
