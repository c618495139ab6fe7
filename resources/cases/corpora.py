"""The people's labels and VAERS fields that the classifiers learn from, as labelled documents."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from aetagger import Document, load_dataset
from aetagger.cases.assertion.scoped import scope_mentions
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.model import MentionClassifier
from aetagger.cases.classifier.training import UNKNOWN, Labelled
from aetagger.cases.coding import Coder
from aetagger.cases.facts.candidates import fact_examples
from aetagger.cases.facts.statements import VALUES
from aetagger.cases.links.events import event_pairs
from aetagger.cases.links.products import Products
from aetagger.cases.links.roles import SUSPECT, Roles, given_vaccines, role_examples
from aetagger.cases.pairs import best_of_each
from aetagger.kernels import Flags
from aetagger.labels import USUAL_SCHEME
from aetagger.pipeline import Pipeline
from benchmarks.assertion import read_rows
from resources.cases.targets import sexes
from resources.vaers_fields import field, is_listed, narratives_only

# The fields that say whether each kind of seriousness holds.
SERIOUSNESS_FIELDS = {"death": ("DIED",), "hospitalisation": ("HOSPITAL", "X_STAY")}
# Below this probability, a report whose field is ticked is taken not to state it.
_LEAST_STATED = 0.01


def in_order(document: Document) -> Document:
    """Return a document with its entities sorted by place."""
    order = sorted(range(len(document.entities)), key=lambda i: document.entities[i].start)
    places = {old: new for new, old in enumerate(order)}
    return replace(
        document,
        entities=[document.entities[old] for old in order],
        relations=[
            replace(link, head=places[link.head], tail=places[link.tail])
            for link in document.relations
        ],
    )


def linked_corpus(name: str, split: str) -> list[Document]:
    """Return PHEE or MACCROBAT. A drug that is linked to an event is a suspect."""
    documents = [in_order(document) for document in load_dataset(name, split)]
    for document in documents:
        for link in document.relations:
            if link.type == "event":
                document.entities[link.head].role = "suspect"
    return documents


def negex() -> list[Document]:
    """Return the tuning half of the NegEx kit, less the rows that go against our guideline.

    The kit calls a resolved finding negated, and a bare name history if its heading was.
    """
    rows = [
        row
        for row in read_rows("tuning")
        if row.document.entities
        and "resolved" not in row.document.text
        and not row.document.text.isupper()
    ]
    for document, negated, historical in rows:
        said = "negated" if negated else "historical" if historical else "present"
        document.entities[0].assertion = said  # type: ignore[assignment]
    return [row.document for row in rows]


def tagged(reports: Sequence[Document]) -> list[Document]:
    """Return reports with their fields, and the spans that `faers` finds in their narratives."""
    found = Pipeline.load(steps=()).run(narratives_only(reports))
    return [replace(new, meta=old.meta) for old, new in zip(reports, found, strict=True)]


def field_role(report: Document, mention: str, is_vaccine: bool) -> str | None:
    """Return the role that a VAERS report's fields give a drug, or None if they name it nowhere."""
    if is_vaccine:
        return "suspect"
    if is_listed(mention, report, ("ALLERGIES", "HISTORY")):
        return None if is_listed(mention, report, ("OTHER_MEDS",)) else "past"
    return "concomitant" if is_listed(mention, report, ("OTHER_MEDS",)) else None


def with_field_roles(reports: Sequence[Document]) -> list[Document]:
    """Label the drugs of tagged reports. One that no field names is mostly a treatment."""
    documents = [
        one for one in reports if any(USUAL_SCHEME.meaning(e.label) == "drug" for e in one.entities)
    ]
    products = CaseBatch.of_labelled(documents).get(Products)
    entities = [entity for document in documents for entity in document.entities]
    for mention, report, is_vaccine, concept in zip(
        products.mentions, products.reports, products.is_vaccine, products.concepts, strict=True
    ):
        role = field_role(documents[report], entities[mention].text, is_vaccine)
        entities[mention].role = role or ("treatment" if concept else None)
    return documents


def _may_be_vaccines(products: Products) -> Flags:
    """Mark the products that are vaccines, or are unknown to the terminology."""
    is_coded = np.bincount(products.owners, products.concepts.astype(np.bool_)) > 0
    marked: Flags = (np.bincount(products.owners, products.is_vaccine) > 0) | ~is_coded
    return marked


def not_suspects(cases: CaseBatch) -> Labelled:
    """Label the drugs of tagged vaccine reports, of which only vaccines are suspects."""
    products = cases.get(Products)
    classes = np.where(_may_be_vaccines(products), UNKNOWN, SUSPECT)
    return Labelled(role_examples(cases), classes, products.owners, excluded=True)


def vaccine_suspects(cases: CaseBatch) -> Labelled:
    """Label the vaccines of the same reports, lest their wording alone seem to clear a drug."""
    products = cases.get(Products)
    classes = np.where(given_vaccines(cases), SUSPECT, UNKNOWN)
    return Labelled(role_examples(cases), classes, products.owners)


def not_blamed(cases: CaseBatch, roles: Roles) -> Labelled:
    """Label the event links of tagged vaccine reports, in which no other drug is blamed."""
    (_, heads), examples = event_pairs(cases, roles)
    products = cases.get(Products)
    is_vaccine = _may_be_vaccines(products)[products.owners[products.mentions.searchsorted(heads)]]
    return Labelled(examples, np.where(is_vaccine, UNKNOWN, 0))


def with_coded_events(reports: Sequence[Document]) -> list[Document]:
    """Label an event of a tagged report present if VAERS's coders gave it and no cue denies it."""
    by_cue = iter(scope_mentions(CaseBatch.of_labelled(reports)).assertions.tolist())
    coder = Coder.load()
    for report in reports:
        names = report.meta.get("coded_events", [])
        coded = set(coder.code(names, ["AE"] * len(names))) - {None}
        concepts = coder.code([one.text for one in report.entities], ["AE"] * len(report.entities))
        for entity, concept in zip(report.entities, concepts, strict=True):
            is_present = next(by_cue) == 0 and entity.label == "AE" and concept in coded
            entity.assertion = "present" if is_present else None
    return list(reports)


def patient_fields(reports: Sequence[Document]) -> dict[str, Labelled]:
    """Label each candidate age, sex and lot by whether it agrees with the report's field."""
    cases = CaseBatch.of_labelled(reports)
    candidates, examples = fact_examples(cases)
    owners = cases.batch.document_ids[candidates.first]
    sets = {name: Labelled(examples, np.full(len(examples), UNKNOWN)) for name in ("age", "lot")}
    for row in candidates.rows["age"].tolist():
        if age := field(reports[owners[row]], "AGE_YRS"):
            sets["age"].classes[row] = abs(float(age) - float(candidates.values[row])) <= min(
                1, float(age) / 3
            )
    known = [{"F": "female", "M": "male"}.get(field(report, "SEX")) for report in reports]
    sets["sex"] = sexes(cases, candidates, examples, known)
    for row in candidates.rows["lot"].tolist():
        lot, given = (
            str(candidates.values[row]).upper(),
            field(reports[owners[row]], "VAX_LOT").upper(),
        )
        # One of another length is no lot; one of the same may be that of another dose.
        if (
            given.isalnum()
            and not given.isalpha()
            and (lot == given or abs(len(lot) - len(given)) > 1)
        ):
            sets["lot"].classes[row] = lot == given
    return sets


def seriousness_fields(reports: Sequence[Document], first: MentionClassifier) -> Labelled:
    """Label candidates by the fields, with a `first` classifier to say which is the evidence."""
    cases = CaseBatch.of_labelled(reports)
    candidates, examples = fact_examples(cases)
    rows = candidates.rows["seriousness"]
    owners = cases.batch.document_ids[candidates.first[rows]]
    chances = first.probabilities(examples, rows)
    likeliest = 1 + chances[:, 1:].argmax(axis=1)
    classes = np.full(len(examples), UNKNOWN)
    for value, names in SERIOUSNESS_FIELDS.items():
        index = 1 + VALUES["seriousness"].index(value)
        ticked = np.array([any(field(one, name) == "Y" for name in names) for one in reports])[
            owners
        ]
        stated = chances[:, index] > 0.5
        best = best_of_each(owners, chances[:, index])
        stated[best] |= chances[best, index] > _LEAST_STATED
        classes[rows[(likeliest == index) & ~ticked]] = 0
        classes[rows[stated & ticked]] = index
    return Labelled(examples, classes)
