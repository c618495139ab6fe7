"""Varies training text, so that a student leans on context rather than on case or known names."""

import random
import re
import string
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from aetagger.distilling.pseudo_labels import content_key
from aetagger.document import Document, Entity
from aetagger.labels import DRUGS, USUAL_SCHEME
from aetagger.resources.word_classes import word_classes
from aetagger.text.batch import Batch
from aetagger.text.spans import document_slices, labels_of, to_entities, to_spans

# Only ASCII letters, since others may change the text's length.
_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_UPPER_SHARE, _LOWER_SHARE = 0.12, 0.04
_RENAMED_SHARE, _SWAPPED_SHARE = 0.15, 0.3
_SHORTEST_NAME = 6
_SHORT_SENTENCE = 16  # tokens
_LONG_WORD = re.compile(r"\b[A-Za-z][a-z]{5,}\b")
_MISSPELLED_COMMON_SHARE, _MISSPELLED_RARE_SHARE = 0.02, 0.25


def copies(documents: Sequence[Document], count: int, seed: int = 0) -> list[Document]:
    """Return the documents `count` times. After the first, some mentions change places."""
    generator = random.Random(seed)
    originals = _flattened(documents)
    by_label = defaultdict(list)
    for entity in (entity for document in originals for entity in document.entities):
        by_label[entity.label].append(entity.text)

    def swap(entity: Entity) -> str:
        is_swapped = "|" not in entity.label and generator.random() < _SWAPPED_SHARE
        return generator.choice(by_label[entity.label]) if is_swapped else entity.text

    return originals + [_rewritten(one, swap) for _ in range(count - 1) for one in originals]


def planted(
    documents: Sequence[Document], label: str, mentions: Sequence[str], seed: int = 0
) -> list[Document]:
    """Return a short sentence for each mention, where it stands in for one with the same label."""
    generator = random.Random(seed)
    hosts = [
        (sentence, entity)
        for sentence in _short_sentences(documents)
        for entity in sentence.entities
        if entity.label == label
    ]

    def plant(mention: str) -> Document:
        sentence, host = generator.choice(hosts)
        if host.start == 0:
            mention = mention[0].upper() + mention[1:]
        return _rewritten(sentence, lambda entity: mention if entity is host else entity.text)

    return list(map(plant, mentions))


def misspelled(documents: Sequence[Document], seed: int = 0) -> list[Document]:
    """Return the documents with a wrong letter inside some long words, most often the rare ones.

    A student learns the rare words of oversampled text by heart. Without these, nearly all the
    unknown words that it meets in training are made-up drug names.
    """
    generator = random.Random(seed)

    def misspell(match: re.Match[str]) -> str:
        word = match[0]
        share = _MISSPELLED_COMMON_SHARE if word_classes(word.lower()) else _MISSPELLED_RARE_SHARE
        if generator.random() >= share:
            return word
        place = generator.randrange(2, len(word) - 2)
        return word[:place] + generator.choice("aeioulnrst") + word[place + 1 :]

    return [_respelled(one, _LONG_WORD.sub(misspell, one.text)) for one in documents]


def varied(documents: Sequence[Document], seed: int) -> list[Document]:
    """Return the documents, some in one case, and with made-up names for some drugs.

    Entities must be in order and must not overlap.
    """
    generator = random.Random(seed)
    names = sorted({e.text.lower() for d in documents for e in d.entities if _is_drug_name(e)})

    def rename(entity: Entity) -> str:
        if not _is_drug_name(entity) or generator.random() >= _RENAMED_SHARE:
            return entity.text
        # Two real names, spliced, look like a drug and are in no word list.
        name = generator.choice(names)[: generator.randint(3, 5)] + generator.choice(names)[-4:]
        if entity.text.isupper():
            return name.upper()
        return name.title() if entity.text[0].isupper() else name

    results = []
    for document in documents:
        document, draw = _rewritten(document, rename), generator.random()
        if draw < _UPPER_SHARE + _LOWER_SHARE:
            table = _UPPER if draw < _UPPER_SHARE else _LOWER
            document = _respelled(document, document.text.translate(table))
        results.append(document)
    return results


def _respelled(document: Document, text: str) -> Document:
    """Put in a text of the same length."""
    entities = [Entity(one.start, one.end, one.label) for one in document.entities]
    return replace(document, text=text, entities=entities)


def _is_drug_name(entity: Entity) -> bool:
    name = entity.text
    return (
        USUAL_SCHEME.meaning(entity.label) in DRUGS
        and name.isalpha()
        and len(name) >= _SHORTEST_NAME
    )


def _flattened(documents: Sequence[Document]) -> list[Document]:
    """Remove overlaps. By the ID, training counts copies and picked sentences as one report."""
    batch = Batch([document.text for document in documents])
    spans = to_spans(batch, documents, labels_of(documents)).flattened()
    entities = to_entities(batch, spans)
    return [
        Document(
            one.text,
            entities[own],
            content_key(one.text),
            group=one.group or one.id,
            annotated_labels=one.annotated_labels,
        )
        for one, own in zip(documents, document_slices(batch, spans.first), strict=True)
    ]


def _short_sentences(documents: Sequence[Document]) -> Iterator[Document]:
    batch = Batch([document.text for document in documents])
    first, stop = batch.sentence_bounds[:-1], batch.sentence_bounds[1:]
    is_short = stop - first <= _SHORT_SENTENCE
    starts, ends = batch.offsets(first[is_short], stop[is_short])
    owners = batch.document_ids[first[is_short]]
    for owner, start, end in zip(owners.tolist(), starts.tolist(), ends.tolist(), strict=True):
        entities = [
            Entity(entity.start - start, entity.end - start, entity.label)
            for entity in documents[owner].entities
            if start <= entity.start and entity.end <= end
        ]
        yield Document(documents[owner].text[start:end], entities, documents[owner].id)


def _rewritten(document: Document, mention_for: Callable[[Entity], str]) -> Document:
    text, entities, position = "", [], 0
    for entity in document.entities:
        mention = mention_for(entity)
        text += document.text[position : entity.start] + mention
        entities.append(Entity(len(text) - len(mention), len(text), entity.label))
        position = entity.end
    text += document.text[position:]
    return replace(document, text=text, entities=entities)
