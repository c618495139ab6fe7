"""A report and what is found in it. Offsets are half-open code points into the unaltered text."""

from typing import Any, Literal

from msgspec import Struct

from aetagger.errors import InputError
from aetagger.highlight import to_html

MAX_NARRATIVE_LENGTH = 10_000_000

Assertion = Literal["present", "negated", "possible", "hypothetical", "historical", "other_person"]
RelationType = Literal["dosage", "route", "frequency", "duration", "indication", "event"]
DateOrder = Literal["month_first", "day_first"]
Role = Literal["suspect", "concomitant", "treatment", "past"]
# ICH E2B's criteria, in its order.
SERIOUSNESS = (
    "death",
    "life_threatening",
    "hospitalisation",
    "disability",
    "congenital_anomaly",
    "medically_important",
)
FactType = Literal[
    "age", "sex", "seriousness", "outcome", "action", "dechallenge", "rechallenge", "lot"
]


class Concept(Struct, frozen=True, gc=False, omit_defaults=True):
    """A terminology entry.

    Parameters
    ----------
    id, name : str
        Its identifier and name. For MedDRA, those of the lowest-level term.
    vocabulary, version : str
        The terminology that it comes from.
    preferred_id, preferred_term, organ_class : str, optional
        For MedDRA, the preferred term and its primary system organ class.
    parts : tuple of Concept
        The ingredients of a combination, or the findings of a mention that lists several.
    vaccine_type : str, optional
        For a vaccine, the name of its type.

    Examples
    --------
    >>> Concept("D005334", "Fever", "MeSH", "2024").name
    'Fever'
    """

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
    """A labelled span of a report.

    Parameters
    ----------
    start, end : int
        Half-open offsets into the report's text.
    label : str
        What it is, such as "AE".
    text : str
        Its words. A Document fills them in.
    score : float, optional
        From 0 to 1. For a CRF, the probability of exactly this span and label.
    assertion : str, optional
        "present", "negated", "possible", "hypothetical", "historical" or "other_person".
    cue : str, optional
        The words that made the assertion other than "present".
    concept : Concept, optional
        Its code.
    time : int, optional
        An index into the report's times.
    onset_days : int, optional
        For an event, the days from the start date to its onset.
    role : str, optional
        For a drug, "suspect", "concomitant", "treatment" or "past".
    concept_score : float, optional
        From 0 to 1: how sure the code is.

    Examples
    --------
    >>> Document("No rash.", [Entity(3, 7, "AE")]).entities[0].text
    'rash'
    """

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
    """A time expression.

    Parameters
    ----------
    start, end : int
        Half-open offsets into the report's text.
    text : str
        Its words.
    kind : str
        "date", "relative", "duration" or "time".
    value : str, optional
        In ISO 8601, where the report settles it.
    days : int, optional
        Days from the start date, where the report settles them.

    Examples
    --------
    >>> Time(0, 10, "3 May 2021", "date", "2021-05-03").days is None
    True
    """

    start: int
    end: int
    text: str
    kind: str
    value: str | None = None
    days: int | None = None


class Relation(Struct, gc=False):
    """A link that the report states between a drug and another mention.

    Parameters
    ----------
    type : str
        "dosage", "route", "frequency", "duration", "indication" or "event".
    head, tail : int
        Indexes into the report's entities. The head is the drug.

    Examples
    --------
    >>> entities = [Entity(0, 4, "AE"), Entity(8, 14, "Medication")]
    >>> report = Document("Rash on Keflex.", entities, relations=[Relation("event", 1, 0)])
    >>> report.entities[report.relations[0].head].text
    'Keflex'
    """

    type: RelationType
    head: int
    tail: int


class Fact(Struct, gc=False):
    """Something that the narrative states about the case.

    Parameters
    ----------
    type : str
        "age", "sex", "seriousness", "outcome", "action", "dechallenge", "rechallenge" or "lot".
    value : str or float
        The age in years, the lot as typed, or a value of ICH E2B such as "death".
    start, end : int
        Half-open offsets of the evidence.
    text : str
        The evidence.
    score : float, optional
        From 0 to 1: how sure the fact is.
    entity : int, optional
        The index of the drug or event that it is about.

    Examples
    --------
    >>> Fact("seriousness", "death", 4, 8, "died").entity is None
    True
    """

    type: FactType
    value: str | float
    start: int
    end: int
    text: str = ""
    score: float | None = None
    entity: int | None = None


class Term(Struct, gc=False):
    """A term that a learned coder gives a report.

    Parameters
    ----------
    name : str
        The term, in the vocabulary that the coder learned.
    score : float
        From 0 to 1: how sure the term is.
    start, end : int
        Half-open offsets of its best evidence.
    text : str
        The evidence.

    Examples
    --------
    >>> Term("Feeling feverish", 0.9, 4, 9, "fever").name
    'Feeling feverish'
    """

    name: str
    score: float
    start: int
    end: int
    text: str = ""


class Document(Struct):
    """One report, and what is found in it.

    Parameters
    ----------
    text : str
        The narrative, of at most 10 million characters.
    entities : list of Entity
        Its mentions. A tuple of (start, end, label) will do for one.
    id : str
        Its identifier, as typed.
    meta : dict
        Its own fields, such as `start_date`.
    group : str, optional
        Reports with the same group share a fold.
    annotated_labels : list of str, optional
        The labels that annotators looked for. None means all.
    times : list of Time
        Its time expressions.
    relations : list of Relation
        The links from its drugs.
    facts : list of Fact
        What it states about the case.
    terms : list of Term
        What a learned coder gave it.

    Examples
    --------
    >>> Document("Hives on amoxicillin.", [Entity(0, 5, "AE")], id="0007").entities[0].text
    'Hives'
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
        if self.entities and any(isinstance(entity, tuple | list) for entity in self.entities):
            given: list[Any] = self.entities
            self.entities = [one if isinstance(one, Entity) else Entity(*one) for one in given]
        for entity in self.entities:
            entity.text = self.text[entity.start : entity.end]

    def check(self, position: int | None = None) -> None:
        """Check that the text is within the limit, and that all spans and links fit it.

        Parameters
        ----------
        position : int, optional
            The report's place in a list, by which an error names it if it has no ID.

        Raises
        ------
        InputError
            If one of them does not.
        """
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
        for fact in self.facts:
            if fact.entity is not None and not 0 <= fact.entity < len(self.entities):
                raise InputError(f"{self._name(position)}: a fact names a missing entity")

    def _repr_html_(self) -> str:
        return to_html(self.text, self.entities, title=self.id, facts=self.facts, terms=self.terms)

    def _name(self, position: int | None) -> str:
        if self.id:
            return f"document {self.id!r}"
        return "the document" if position is None else f"document {position + 1}"
