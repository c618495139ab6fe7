"""Gives mentions of drugs, conditions and procedures a concept, or leaves them uncoded."""

from collections.abc import Iterable, Sequence
from functools import cache
from operator import attrgetter
from typing import Any

from aetagger.analysis.variants import stem
from aetagger.cases.abbreviations import definitions
from aetagger.cases.spelling import Speller
from aetagger.cases.term_index import AMBIGUOUS, Kind, TermIndex, embedded_index
from aetagger.cases.term_keys import CACHE_SIZE, LONGEST_MENTION, TermKeys, word_hash
from aetagger.document import Concept, Document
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
        return [by_label[label][text] for text, label in zip(mentions, labels, strict=True)]

    def code_documents(self, documents: Iterable[Document]) -> None:
        """Set each entity's concept. An abbreviation means what its own report says it means."""
        by_label = self._by_label
        for document in documents:
            for entity in document.entities:
                entity.concept = by_label[entity.label][entity.text]
            text = document.text
            if "(" in text and (defined := definitions(text, map(_text_of, document.entities))):
                self._expand(document, defined)

    def _expand(self, document: Document, defined: dict[str, str]) -> None:
        for entity in document.entities:
            words = entity.text.split()
            if not defined.keys().isdisjoint(words):
                expanded = " ".join(defined.get(word, word) for word in words)
                concept = self._by_label[entity.label][expanded]
                if concept or len(entity.text) <= _LONGEST_AMBIGUOUS_ACRONYM:
                    entity.concept = concept


class _Search:
    """Looks in those of an index's tables that have the wanted kinds."""

    def __init__(self, index: TermIndex, kinds: Iterable[Kind]) -> None:
        self._concept = index.concept
        self._tables = [index.tables[kind] for kind in kinds if kind in index.tables]

    def find(self, text: str, keys: Sequence[int]) -> Concept | None:
        """Return the concept of the literal text, or else of the first key that is known."""
        for _, literals in self._tables:
            if (number := literals.get(text, literals.get(text.lower()))) is not None:
                return None if number == AMBIGUOUS else self._concept(number)
        for key in keys:
            for numbers, _ in self._tables:
                if (number := numbers.get(key)) is not None:
                    return None if number == AMBIGUOUS else self._concept(number)
        return None


class _Mentions(dict[str, Concept | None]):
    """The concepts of the mentions of some kinds, found when first asked for."""

    def __init__(self, kinds: tuple[Kind, ...], keys: TermKeys, own: TermIndex | None) -> None:
        self._keys = keys
        covered = [kind for kind in kinds if own and kind in own.tables]
        self._own = _Search(own, covered) if own and covered else None
        self._synonyms = _Search(embedded_index(), covered)
        self._embedded = _Search(embedded_index(), [kind for kind in kinds if kind not in covered])
        self._is_coded = bool(kinds)
        # Reports name a vaccine by its disease ("varicella"), or say it twice ("Varivax vaccine").
        self._implied = word_hash(stem("vaccine")) if kinds == (Kind.DRUG,) else 0

    def __missing__(self, text: str) -> Concept | None:
        if len(text) > LONGEST_MENTION:
            return None
        concept = None
        if self._is_coded and (keys := self._keys.of(text)):
            if self._implied:
                keys += (keys[-1] + self._implied, keys[-1] - self._implied)
            if self._own:
                concept = self._find_own(self._own, text, keys)
            concept = concept or self._embedded.find(text, keys)
        if len(self) >= CACHE_SIZE:
            self.clear()
        self[text] = concept
        return concept

    def _find_own(self, own: _Search, text: str, keys: Sequence[int]) -> Concept | None:
        """Try the mention, then the embedded name for it ("SOB" is Dyspnea), then less of it."""
        if concept := own.find(text, keys[:1]):
            return concept
        if synonym := self._synonyms.find(text, keys):
            concept = own.find(synonym.name, self._keys.of(synonym.name)[:1])
        return concept or own.find(text, keys)


class _ByLabel(dict[str, _Mentions]):
    """Labels of the same kinds share their mentions."""

    def __init__(self, own: TermIndex | None) -> None:
        lexicons = [index.lexicon for index in (own, embedded_index()) if index]
        keys = TermKeys(Speller(*lexicons).stem)
        self._of_any_kind = _Mentions(tuple(Kind), keys, own)
        shared = {kinds: _Mentions(kinds, keys, own) for kinds in set(_KINDS.values())}
        self.update({label: shared[kinds] for label, kinds in _KINDS.items()})

    def __missing__(self, label: str) -> _Mentions:
        return self._of_any_kind
