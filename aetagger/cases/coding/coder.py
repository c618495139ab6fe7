"""Gives mentions of drugs, conditions and procedures a concept, or leaves them uncoded."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, groupby, pairwise
from typing import Any

from aetagger.analysis.variants import stem
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.coding.abbreviations import definitions
from aetagger.cases.coding.term_index import Kind, Search, TermIndex, embedded_index, mention_keys
from aetagger.cases.coding.term_keys import CACHE_SIZE, LONGEST_MENTION, TermKeys, word_hash
from aetagger.document import Concept, Document
from aetagger.kernels import Longs
from aetagger.labels import (
    CONDITIONS,
    DRUGS,
    META_KEY,
    NON_CLINICAL,
    USUAL_SCHEME,
    LabelScheme,
    Meaning,
)

# A label with no meaning may be of any kind.
_KINDS: dict[Meaning | None, tuple[Kind, ...]] = {
    **dict.fromkeys(DRUGS, (Kind.DRUG,)),
    **dict.fromkeys(CONDITIONS, (Kind.CONDITION,)),
    **dict.fromkeys((*NON_CLINICAL, "other"), ()),
    "procedure": (Kind.DRUG, Kind.PROCEDURE),
    "test": (Kind.PROCEDURE,),
    None: tuple(Kind),
}
_LONGEST_AMBIGUOUS_ACRONYM = 4
_NEW = Concept("", "", "", "")  # stands for a mention that has not been met


class Coder:
    """Codes against the user's own terms, and the embedded ones for the kinds that those lack.

    `formats.terminologies.read_terminology` makes one from files. Threads may share it.

    >>> [one.name for one in Coder.load().code(["mild headaches", "Tylenol"], ["AE", "Medication"])]
    ['Headache', 'Acetaminophen']
    """

    def __init__(self, own: TermIndex | None = None) -> None:
        self._own = own
        keys = mention_keys(own)
        shared = {kinds: _Mentions(kinds, keys, own) for kinds in set(_KINDS.values())}
        self._by_meaning = {meaning: shared[kinds] for meaning, kinds in _KINDS.items()}

    @staticmethod
    @cache
    def load() -> "Coder":
        """Return the coder of the embedded terminology."""
        return Coder()

    def __reduce__(self) -> tuple[Any, ...]:
        return (Coder.load, ()) if self._own is None else (Coder, (self._own,))

    def code(
        self, mentions: Sequence[str], labels: Sequence[str], scheme: LabelScheme = USUAL_SCHEME
    ) -> list[Concept | None]:
        """Return each mention's concept, or None."""
        by_label = {label: self._by_meaning[scheme.meaning(label)] for label in set(labels)}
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

    def __call__(self, cases: CaseBatch) -> None:
        """The coding step: set each mention's concept."""
        labels = list(map(cases.spans.labels.__getitem__, cases.spans.label_ids.tolist()))
        cases.concepts[:] = self._code_reports(
            cases.batch.texts, cases.bounds.tolist(), cases.texts, labels, cases.scheme
        )

    def code_documents(self, documents: Iterable[Document]) -> None:
        """Set the concept of each entity of documents that are already tagged."""
        for _, run in groupby(documents, lambda document: document.meta.get(META_KEY)):
            alike = list(run)
            entities = [entity for document in alike for entity in document.entities]
            concepts = self._code_reports(
                [document.text for document in alike],
                list(accumulate((len(document.entities) for document in alike), initial=0)),
                [entity.text for entity in entities],
                [entity.label for entity in entities],
                LabelScheme.of(alike[0].meta),
            )
            for entity, concept in zip(entities, concepts, strict=True):
                entity.concept = concept

    def _code_reports(
        self,
        narratives: Sequence[str],
        bounds: list[int],
        mentions: list[str],
        labels: list[str],
        scheme: LabelScheme,
    ) -> list[Concept | None]:
        """Code mentions in context: an abbreviation means what its own report says it means."""
        expanded: dict[int, str] = {}
        for text, (first, stop) in zip(narratives, pairwise(bounds), strict=True):
            if "(" in text and (defined := definitions(text, mentions[first:stop])):
                for index in range(first, stop):
                    if not defined.keys().isdisjoint(words := mentions[index].split()):
                        expanded[index] = " ".join(map(defined.get, words, words))
        concepts = self.code(
            [*mentions, *expanded.values()], [*labels, *map(labels.__getitem__, expanded)], scheme
        )
        for index, concept in zip(expanded, concepts[len(mentions) :], strict=True):
            if concept or len(mentions[index]) <= _LONGEST_AMBIGUOUS_ACRONYM:
                concepts[index] = concept
        return concepts[: len(mentions)]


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
