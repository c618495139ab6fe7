"""The FAERS paper's error analysis: the likely cause of each mistake."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from aetagger.document import Document, Entity
from aetagger.evaluation.mismatches import Match
from aetagger.formats.views.result_tables import Cell, Table

CAUSES = ("punctuation", "pronoun", "ambiguous label", "unseen mention", "other")

_WORD = re.compile(r"[^\W_]+")
_FIRST_TO_LAST_WORD = re.compile(r"[^\W_](.*[^\W_])?", re.DOTALL)
# As in the paper, "the event" counts as a pronoun.
_PRONOUN = re.compile(
    "it|they|them|this|that|these|those|both|which"
    "|((the|this|that|these|those|both) )?(same )?(adverse )?"
    "(event|reaction|symptom|episode|drug|medication|product|vaccine)s?"
)


def without_edge_punctuation(documents: Iterable[Document]) -> list[Document]:
    """Return copies whose entities start and end with a letter or digit, where they hold one.

    >>> [document] = without_edge_punctuation([Document("(neutropenia.)", [Entity(0, 13, "AE")])])
    >>> document.entities[0].text
    'neutropenia'
    """
    return [
        replace(document, entities=[_trimmed(document, entity) for entity in document.entities])
        for document in documents
    ]


def error_causes(
    matches: Sequence[Match], training: Sequence[Document] | None = None
) -> dict[str, list[Match]]:
    """Put each error that `align` found under the first of CAUSES that fits it.

    A mention is ambiguous if the gold or `training` documents give it several labels. Unseen
    mentions can be told only when `training` is given.
    """
    trained = [entity for document in training or () for entity in document.entities]
    labels = defaultdict(set)
    for entity in [*trained, *(match.gold for match in matches if match.gold)]:
        labels[_words(entity)].add(entity.label)
    seen = set(map(_words, trained))

    def cause(match: Match) -> str:
        mention = _words(match.entities[0])
        trimmed = [_trimmed(match.document, entity) for entity in match.entities]
        if match.kind == "boundary" and len({(one.start, one.end) for one in trimmed}) == 1:
            return "punctuation"
        if match.kind != "boundary" and _PRONOUN.fullmatch(mention):
            return "pronoun"
        if match.kind != "boundary" and len(labels[mention]) > 1:
            return "ambiguous label"
        unseen = training is not None and match.gold and mention not in seen
        return "unseen mention" if unseen else "other"

    causes: dict[str, list[Match]] = {name: [] for name in CAUSES}
    for match in matches:
        if match.kind != "exact":
            causes[cause(match)].append(match)
    if training is None:
        del causes["unseen mention"]
    return causes


def cause_table(causes: Mapping[str, Sequence[Match]], *, note: str = "") -> Table:
    """Count the errors of each cause."""
    total = sum(map(len, causes.values()))
    rows: list[list[Cell]] = [
        [name, len(errors), len(errors) / total if total else None]
        for name, errors in causes.items()
    ]
    return Table("Errors by cause", ["Cause", "Errors", "Share"], rows, note)


def _trimmed(document: Document, entity: Entity) -> Entity:
    core = _FIRST_TO_LAST_WORD.search(document.text, entity.start, entity.end)
    return replace(entity, start=core.start(), end=core.end(), text=core[0]) if core else entity


def _words(entity: Entity) -> str:
    return " ".join(_WORD.findall(entity.text.casefold()))
