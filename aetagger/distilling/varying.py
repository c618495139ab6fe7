"""Varies training text, so that a student leans on neither letter case nor known drug names."""

import random
import string
from collections.abc import Sequence

from aetagger.document import Document, Entity
from aetagger.labels import DRUG_LABELS

# Only ASCII letters, since others may change the text's length.
_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_UPPER_SHARE, _LOWER_SHARE, _RENAMED_SHARE = 0.12, 0.04, 0.15
_SHORTEST_NAME = 6


def varied(documents: Sequence[Document], seed: int) -> list[Document]:
    """Return the documents, some of them in one case, or with made-up names for their drugs."""
    chance = random.Random(seed)
    names = sorted({e.text.lower() for d in documents for e in d.entities if _is_drug_name(e)})
    results = []
    for document in documents:
        if chance.random() < _RENAMED_SHARE:
            document = _renamed(document, names, chance)
        draw = chance.random()
        if draw < _UPPER_SHARE + _LOWER_SHARE:
            document = _translated(document, _UPPER if draw < _UPPER_SHARE else _LOWER)
        results.append(document)
    return results


def upper_cased(document: Document) -> Document:
    """Return the document in capitals, with the same offsets."""
    return _translated(document, _UPPER)


def _translated(document: Document, table: dict[int, int]) -> Document:
    entities = [Entity(one.start, one.end, one.label) for one in document.entities]
    text = document.text.translate(table)
    return Document(text, entities, annotated_labels=document.annotated_labels)


def _is_drug_name(entity: Entity) -> bool:
    name = entity.text
    return entity.label in DRUG_LABELS and name.isalpha() and len(name) >= _SHORTEST_NAME


def _renamed(document: Document, names: Sequence[str], chance: random.Random) -> Document:
    """Splice two real names into one that no word list has. Entities must not overlap."""
    text, entities, position = "", [], 0
    for entity in document.entities:
        mention = entity.text
        if _is_drug_name(entity):
            made_up = chance.choice(names)[: chance.randint(3, 5)] + chance.choice(names)[-4:]
            if mention.isupper():
                mention = made_up.upper()
            else:
                mention = made_up.title() if mention[0].isupper() else made_up
        text += document.text[position : entity.start] + mention
        entities.append(Entity(len(text) - len(mention), len(text), entity.label))
        position = entity.end
    text += document.text[position:]
    return Document(text, entities, annotated_labels=document.annotated_labels)
