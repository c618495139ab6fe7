"""Gives mentions of drugs, conditions and procedures a concept, or leaves them uncoded."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from operator import attrgetter
from typing import Any

from aetagger.analysis.variants import stem
from aetagger.cases.abbreviations import definitions
from aetagger.cases.term_index import Kind, Search, TermIndex, embedded_index, mention_keys
from aetagger.cases.term_keys import CACHE_SIZE, LONGEST_MENTION, TermKeys, word_hash
from aetagger.document import Concept, Document, Entity
from aetagger.kernels import Longs
from aetagger.labels import CONDITION_LABELS, DRUG_LABELS, NON_CLINICAL_LABELS

# A label that is not listed may be of any kind.
_KINDS: dict[str, tuple[Kind, ...]] = {
    **dict.fromkeys(DRUG_LABELS | {"Chemical", "Drug"}, (Kind.DRUG,)),
    **dict.fromkeys(CONDITION_LABELS | {"Disease"}, (Kind.CONDITION,)),
    **dict.fromkeys(("Treatment", "procedure"), (Kind.DRUG, Kind.PROCEDURE)),
    **dict.fromkeys(("Lab", "investigation"), (Kind.PROCEDURE,)),
    **dict.fromkeys(NON_CLINICAL_LABELS | {"Status", "social_circumstance"}, ()),
}
_LONGEST_AMBIGUOUS_ACRONYM = 4
_NEW = Concept("", "", "", "")  # stands for a mention that has not been met
_text_of = attrgetter("text")


class Coder:
    """Codes against the user's own terms, and the embedded ones for the kinds that those lack.

    `formats.terminologies.read_terminology` makes one from files. Threads may share it.

    >>> [one.name for one in Coder.load().code(["mild headaches", "Tylenol"], ["AE", "Medication"])]
    ['Headache', 'Acetaminophen']
    """

    def __init__(self, own: TermIndex | None = None) -> None:
        self._own = own
        self._by_label = _ByLabel(own)

    @staticmethod
    @cache
    def load() -> "Coder":
        """Return the coder of the embedded terminology."""
        return Coder()

    def __reduce__(self) -> tuple[Any, ...]:
        return (Coder.load, ()) if self._own is None else (Coder, (self._own,))

    def code(self, mentions: Sequence[str], labels: Sequence[str]) -> list[Concept | None]:
        """Return each mention's concept, or None."""
        by_label = self._by_label
        concepts: list[Concept | None] = []
        new: defaultdict[_Mentions, list[int]] = defaultdict(list)
        for text, label in zip(mentions, labels, strict=True):
            known = by_label[label]
            concept = known.concepts.get(text, _NEW) if known.is_coded else None
            if concept is _NEW:
                new[known].append(len(concepts))
            concepts.append(concept)
        for known, places in new.items():
            found = known.find({mentions[place] for place in places})
            for place in places:
                concepts[place] = found.get(mentions[place])
        return concepts

    def code_documents(self, documents: Iterable[Document]) -> None:
        """Set each entity's concept. An abbreviation means what its own report says it means."""
        entities: list[Entity] = []
        shortened: list[Entity] = []
        expansions: list[str] = []
        for document in documents:
            entities += document.entities
            text = document.text
            if "(" in text and (defined := definitions(text, map(_text_of, document.entities))):
                for entity in document.entities:
                    if not defined.keys().isdisjoint(words := entity.text.split()):
                        shortened.append(entity)
                        expansions.append(" ".join(map(defined.get, words, words)))
        mentions = [*map(_text_of, entities), *expansions]
        concepts = self.code(mentions, [entity.label for entity in entities + shortened])
        for entity, concept in zip(entities, concepts, strict=False):
            entity.concept = concept
        for entity, concept in zip(shortened, concepts[len(entities) :], strict=True):
            if concept or len(entity.text) <= _LONGEST_AMBIGUOUS_ACRONYM:
                entity.concept = concept


class _Mentions:
    """Codes the mentions of some kinds, many at a time, and remembers their `concepts`."""

    def __init__(self, kinds: tuple[Kind, ...], keys: TermKeys, own: TermIndex | None) -> None:
        self.concepts: dict[str, Concept | None] = {}
        self._keys = keys
        covered = [kind for kind in kinds if own and kind in own.literals]
        self._own = Search(own, covered) if own and covered else None
        self._synonyms = Search(embedded_index(), covered)
        self._embedded = Search(embedded_index(), [kind for kind in kinds if kind not in covered])
        self.is_coded = bool(kinds)
        # Reports name a vaccine by its disease ("varicella"), or say it twice ("Varivax vaccine").
        self._implied = word_hash(stem("vaccine")) if kinds == (Kind.DRUG,) else 0

    def find(self, mentions: set[str]) -> dict[str, Concept | None]:
        """Return the concepts of the mentions, leaving out those that are too long to have one."""
        texts = [text for text in mentions if len(text) <= LONGEST_MENTION]
        found = dict(zip(texts, self._search(texts), strict=True))
        self.concepts.update(found)
        if len(self.concepts) > CACHE_SIZE:
            self.concepts.clear()
        return found

    def _search(self, texts: list[str]) -> list[Concept | None]:
        keys = self._keys.of(texts, self._implied)
        embedded = self._embedded.find(texts, keys)
        if self._own is None:
            return embedded
        choices = zip(*self._find_own(self._own, texts, keys), embedded, strict=True)
        return [next(filter(None, choice), None) for choice in choices]

    def _find_own(self, own: Search, texts: list[str], keys: Longs) -> list[list[Concept | None]]:
        """Try the mention, then the embedded name for it ("SOB" is Dyspnea), then less of it."""
        names = [synonym.name if synonym else "" for synonym in self._synonyms.find(texts, keys)]
        return [
            own.find(texts, keys, tries=1),
            own.find(names, self._keys.of(names), tries=1),
            own.find(texts, keys),
        ]


class _ByLabel(dict[str, _Mentions]):
    """Labels of the same kinds share their mentions."""

    def __init__(self, own: TermIndex | None) -> None:
        keys = mention_keys(own)
        self._of_any_kind = _Mentions(tuple(Kind), keys, own)
        shared = {kinds: _Mentions(kinds, keys, own) for kinds in set(_KINDS.values())}
        self.update({label: shared[kinds] for label, kinds in _KINDS.items()})

    def __missing__(self, label: str) -> _Mentions:
        return self._of_any_kind
