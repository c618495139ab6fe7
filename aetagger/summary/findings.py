"""What one tagged report adds to a summary: drug-event pairs, and gaps in its coded fields."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from aetagger.cases.coding.coder import Coder
from aetagger.cases.times.grammar import EXPOSURE_WORDS
from aetagger.document import Concept, Document, Entity
from aetagger.labels import DRUGS, USUAL_SCHEME, LabelScheme

UNCODED = "uncoded"
_WORD = re.compile(r"[^\W_]+")
# For each kind of mention: its meanings, the key of its coded field, and a label to code that as.
_FIELDS = {
    "event": (("event",), "coded_events", "AE"),
    "drug": (DRUGS, "coded_drugs", "Medication"),
}


class Term(NamedTuple):
    """A concept's name and ID (for MedDRA, the preferred term's), or else the words as written."""

    name: str
    code: str

    @classmethod
    def of(cls, text: str, concept: Concept | None) -> "Term":
        if concept is None:
            return cls(" ".join(text.lower().split()), UNCODED)
        return cls(concept.preferred_term or concept.name, concept.preferred_id or concept.id)


NO_DRUG = Term("(no drug named)", "")


class Findings:
    """Reads the mentions that have one of `assertions`. A mention with none counts as present."""

    def __init__(self, assertions: Collection[str], coder: Coder) -> None:
        self._assertions, self._coder = assertions, coder
        self._field_terms = lru_cache(maxsize=1 << 14)(self._code_field)

    def pairs(self, document: Document) -> Iterator[tuple[Term, Term, int | None]]:
        """Yield a drug, an event and its onset for each mention of an event.

        An event that the text ties to no coded drug goes to the drugs of the report's fields.
        """
        heads = defaultdict(list)
        for relation in document.relations:
            head = document.entities[relation.head]
            if relation.type == "event" and not _is_generic(head):
                heads[relation.tail].append(Term.of(head.text, head.concept))
        names = document.meta.get("coded_drugs", ())
        in_fields = [self._field_terms(name, "Medication")[0] for name in names]
        # VAERS lists every vaccine given, so any other name is a synonym, an earlier vaccine or
        # a remedy, and must not take an event out of the vaccine's count.
        lists_vaccines = "vaccine_types" in document.meta
        for index, entity in enumerate(document.entities):
            if self._counts(document, entity, ("event",)):
                linked = heads.get(index, [])
                coded = [
                    drug
                    for drug in linked
                    if drug in in_fields or not (lists_vaccines or drug.code == UNCODED)
                ]
                for drug in (coded or in_fields if in_fields else linked) or [NO_DRUG]:
                    yield drug, Term.of(entity.text, entity.concept), entity.onset_days

    def comparisons(self, document: Document) -> Iterator[tuple[str, Term, bool]]:
        """Yield the kind and term of each mention and coded name, and if the fields hold it."""
        for kind, (labels, field, label) in _FIELDS.items():
            if not (names := document.meta.get(field)):
                continue
            held = {term for name in names for term in self._field_terms(name, label)}
            yield from ((kind, term, True) for term in held)
            wordings = [_words(name) for name in (*names, *(term.name for term in held))]
            for entity in document.entities:
                if self._counts(document, entity, labels) and not _is_generic(entity):
                    term = Term.of(entity.text, entity.concept)
                    # The report may have been tagged with another terminology.
                    again = Term.of(entity.text, self._coder.code([entity.text], [label])[0])
                    # "Injection site pain" holds "pain".
                    forms = _words(entity.text), _words(term.name)
                    worded = any(form <= wording for form in forms for wording in wordings)
                    if kind == "drug" and term.code == UNCODED:  # one word may be its brand
                        brands = {word for word in forms[0] - EXPOSURE_WORDS if len(word) > 3}
                        worded |= any(brands & wording for wording in wordings)
                    yield kind, term, worded or term in held or again in held

    def _counts(self, document: Document, entity: Entity, meanings: Collection[str]) -> bool:
        meaning = LabelScheme.of(document.meta).meaning(entity.label)
        return meaning in meanings and (entity.assertion or "present") in self._assertions

    def _code_field(self, name: str, label: str) -> list[Term]:
        """Return a coded name's terms, best first. VAERS writes a vaccine as `TYPE (BRAND)`."""
        parts = re.split(r"[()]", name) if label == "Medication" else []
        mentions = [name, *filter(None, map(str.strip, parts))]
        concepts = self._coder.code(mentions, [label] * len(mentions))
        return [Term.of(name, concept) for concept in concepts if concept] or [Term.of(name, None)]


@lru_cache(maxsize=1 << 14)
def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


def _is_generic(drug: Entity) -> bool:
    """Say whether a mention, such as "the vaccine", leaves the product unnamed."""
    return (
        USUAL_SCHEME.meaning(drug.label) in DRUGS
        and _words(drug.text) - {"the", "a"} <= EXPOSURE_WORDS
    )
