"""A report and what is found in it. Offsets are half-open code points into the unaltered text."""

from typing import Any, Literal

from msgspec import Struct

from aetagger.errors import InputError
from aetagger.highlight import to_html

MAX_NARRATIVE_LENGTH = 10_000_000

Assertion = Literal["present", "negated", "possible", "hypothetical", "historical", "other_person"]
RelationType = Literal["dosage", "route", "frequency", "duration", "indication", "event"]
Role = Literal["suspect", "concomitant", "treatment", "past"]
FactType = Literal[
    "age", "sex", "seriousness", "outcome", "action", "dechallenge", "rechallenge", "lot"
]


class Concept(Struct, frozen=True, gc=False, omit_defaults=True):
    """A terminology entry. For MedDRA, `id` and `name` are those of the lowest-level term."""

    id: str
    name: str
    vocabulary: str
    version: str
    preferred_id: str | None = None
    preferred_term: str | None = None
    organ_class: str | None = None
    parts: tuple["Concept", ...] = ()
    vaccine_type: str | None = None


class Entity(Struct, gc=False):
    """A labelled span. `cue` decided the assertion; `time` is an index into the report's times."""

    start: int
    end: int
    label: str
    text: str = ""
    score: float | None = None
    assertion: Assertion | None = None
    cue: str | None = None
    concept: Concept | None = None
    time: int | None = None
    onset_days: int | None = None
    role: Role | None = None
    concept_score: float | None = None


class Time(Struct, gc=False):
    """A time expression, with its ISO 8601 `value` and its `days` from the start date, if known."""

    start: int
    end: int
    text: str
    kind: str
    value: str | None = None
    days: int | None = None


class Relation(Struct, gc=False):
    """A link that the report states, as indexes into its entities. The head is the drug."""

    type: RelationType
    head: int
    tail: int


class Fact(Struct, gc=False):
    """A statement about the case. The span is its evidence; `entity` indexes what it is about."""

    type: FactType
    value: str | float
    start: int
    end: int
    text: str = ""
    score: float | None = None
    entity: int | None = None


class Term(Struct, gc=False):
    """A term that a learned coder gives the report. The span is its best evidence."""

    name: str
    score: float
    start: int
    end: int
    text: str = ""


class Document(Struct):
    """One report.

    Reports with the same `group` share a fold. `annotated_labels` lists the labels that
    annotators looked for; None means all.
    """

    text: str
    entities: list[Entity] = []
    id: str = ""
    meta: dict[str, Any] = {}
    group: str | None = None
    annotated_labels: list[str] | None = None
    times: list[Time] = []
    relations: list[Relation] = []
    facts: list[Fact] = []
    terms: list[Term] = []

    def __post_init__(self) -> None:
        self.id = "" if self.id is None else str(self.id)  # a table's IDs are often numbers
        for entity in self.entities:
            entity.text = self.text[entity.start : entity.end]

    def check(self, position: int | None = None) -> None:
        """Raise InputError unless the text is within the limit and all spans and links fit it."""
        if not isinstance(self.text, str):
            kind = type(self.text).__name__
            raise InputError(f"{self._name(position)}: the text is of type {kind}, not a string")
        if len(self.text) > MAX_NARRATIVE_LENGTH:
            raise InputError(
                f"{self._name(position)} has {len(self.text):,} characters; the limit for one "
                f"narrative is {MAX_NARRATIVE_LENGTH:,}"
            )
        for entity in self.entities:
            if not 0 <= entity.start < entity.end <= len(self.text):
                fault = "ends past" if entity.end > len(self.text) else "is empty or starts before"
                raise InputError(
                    f"{self._name(position)}: the span {entity.start}-{entity.end} {fault} "
                    f"the text, which has {len(self.text)} characters"
                )
        for relation in self.relations:
            if not all(0 <= end < len(self.entities) for end in (relation.head, relation.tail)):
                raise InputError(f"{self._name(position)}: a relation names a missing entity")

    def _repr_html_(self) -> str:
        return to_html(self.text, self.entities, title=self.id)

    def _name(self, position: int | None) -> str:
        if self.id:
            return f"document {self.id!r}"
        return "the document" if position is None else f"document {position + 1}"
