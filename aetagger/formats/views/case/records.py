"""What a case holds. `mentions` index the entities of the report's Document."""

from typing import Generic, TypeVar

from msgspec import Struct

from aetagger.document import SERIOUSNESS, Assertion, Concept, Role, Term

Value = TypeVar("Value")

UNCODED = "uncoded"
# From the worst to the best.
OUTCOMES = (
    "fatal",
    "not_recovered",
    "recovering",
    "recovered_with_sequelae",
    "recovered",
    "unknown",
)


def name_and_code(text: str, concept: Concept | None) -> tuple[str, str]:
    """Return a concept's name and ID (for MedDRA, the preferred term's), or else the words."""
    if concept is None:
        return " ".join(text.lower().split()), UNCODED
    return concept.preferred_term or concept.name, concept.preferred_id or concept.id


class Answers(Struct, Generic[Value], array_like=True, gc=False):
    """What the report's own field says, and what its narrative says. None is silence."""

    field: Value | None = None
    narrative: Value | None = None

    @property
    def value(self) -> Value | None:
        return self.narrative if self.field is None else self.field


class CaseDrug(Struct, array_like=True, gc=False):
    """A product, once however often it is named. `details` are its doses, action, lot and so on.

    Each detail is the type of a Relation or Fact, and the linked words or the fact's value.
    `score` and `start` are those of its first mention, if the fields lack it.
    """

    name: str
    code: str
    concept: Concept | None
    role: Role | None
    in_fields: bool = False
    narrative_role: Role | None = None
    mentions: list[int] = []
    details: list[tuple[str, str]] = []
    score: float = 1.0
    start: int = 0


class CaseEvent(Struct, array_like=True, gc=False):
    """An event, once however often it is named. Its span is that of its surest mention.

    `drugs` names the suspects that the text ties it to; with none, it goes to every suspect.
    """

    name: str
    code: str
    assertion: Assertion = "present"
    onset_days: int | None = None
    score: float = 1.0
    start: int = 0
    end: int = 0
    drugs: list[str] = []
    mentions: list[int] = []


class Case(Struct, array_like=True, gc=False):
    """A report's patient, seriousness, outcome, products and events."""

    id: str
    age: Answers[float]
    sex: Answers[str]
    seriousness: Answers[list[str]]
    outcome: Answers[str]
    lots: Answers[list[str]]
    drugs: list[CaseDrug]
    events: list[CaseEvent]
    serious_by_field: bool | None = None
    lists_vaccines: bool = False
    coded_events: list[str] = []
    start_date: str | None = None
    received_date: str | None = None
    follow_up: int | None = None
    has_narrative: bool = True
    columns: dict[str, str] = {}
    text: str = ""
    terms: list[Term] = []

    @property
    def suspects(self) -> list[CaseDrug]:
        return [drug for drug in self.drugs if drug.role == "suspect"]

    @property
    def criteria(self) -> list[str]:
        """The seriousness criteria that field or narrative gives, the gravest first."""
        given = {*(self.seriousness.field or ()), *(self.seriousness.narrative or ())}
        return [criterion for criterion in SERIOUSNESS if criterion in given]

    @property
    def serious(self) -> bool:
        return bool(self.serious_by_field or self.seriousness.narrative)

    @property
    def fatal(self) -> bool:
        return "fatal" in (self.outcome.field, self.outcome.narrative)

    @property
    def final_outcome(self) -> str | None:
        """Fatal if either source says so. Otherwise the field's, unless that is unknown."""
        if self.fatal:
            return "fatal"
        if self.outcome.field == "unknown":
            return self.outcome.narrative or "unknown"
        return self.outcome.value
