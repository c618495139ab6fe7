"""Which features drove a decision of the mention classifier."""

from typing import Literal

import numpy as np

from aetagger.cases.assertion.examples import assertion_examples
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.facts.candidates import fact_examples
from aetagger.cases.facts.statements import VALUES
from aetagger.cases.links.attributes import attribute_pairs
from aetagger.cases.links.events import event_pairs
from aetagger.cases.links.products import Products
from aetagger.cases.links.roles import assign_roles, role_examples
from aetagger.document import Document, Entity, Fact, Relation
from aetagger.errors import InputError
from aetagger.kernels import Longs
from aetagger.models.linear.explanations import Contribution

_Decision = tuple[str, Examples, Longs, str]  # a classifier, its examples' rows, and the class


def explain_decision(
    document: Document,
    item: Entity | Relation | Fact,
    *,
    field: Literal["role", "assertion"] | None = None,
    top: int | None = 10,
) -> list[Contribution]:
    """Return the features that weighed most for or against a role, assertion, link or fact.

    Parameters
    ----------
    document : Document
        A tagged report.
    item : Entity, Relation or Fact
        One of its entities, relations or facts.
    field : {"role", "assertion"}, optional
        What to explain of an entity: by default its role if it has one, or else its assertion.
    top : int or None, default=10
        How many features to return; None for all.

    Returns
    -------
    list of Contribution
        The strongest first. `before[-1:].frame=treated` is the last word before the mention,
        other mentions and list punctuation aside.

    Raises
    ------
    InputError
        If the item is not the document's, or no classifier decides it.

    Examples
    --------
    >>> from aetagger import CRFTagger
    >>> report = CRFTagger.load("faers").tag("Hives after Keflex, treated with Benadryl.")
    >>> report.entities[-1].role
    'treatment'
    >>> explain_decision(report, report.entities[-1], top=1)[0].weight > 0
    True
    """
    if not any(item is own for own in (*document.entities, *document.relations, *document.facts)):
        raise InputError("the item to explain must be an entity, relation or fact of the document")
    cases = CaseBatch.of_labelled([document])
    cases.assertions[:] = [entity.assertion for entity in document.entities]
    if isinstance(item, Entity):
        field = field or ("role" if item.role else "assertion")
        name, examples, rows, value = _of_entity(cases, document.entities.index(item), item, field)
    elif isinstance(item, Relation):
        name, examples, rows, value = _of_link(cases, item)
    else:
        name, examples, rows, value = _of_fact(cases, item)
    if not len(rows):
        raise InputError(f"no classifier decides the {name} of this item")
    return shipped_classifiers()[name].explain(examples, rows, value)[:top]


def _of_entity(cases: CaseBatch, index: int, entity: Entity, field: str) -> _Decision:
    if field == "assertion":
        rows = np.array([0] if entity.assertion else [], np.int64)
        return field, assertion_examples(cases, np.array([index])), rows, entity.assertion or ""
    products = cases.get(Products)
    rows = np.flatnonzero(np.isin(products.owners, products.owners[products.mentions == index]))
    return "role", role_examples(cases), rows, entity.role or "none"


def _of_link(cases: CaseBatch, link: Relation) -> _Decision:
    is_event = link.type == "event"
    pairs, examples = (
        event_pairs(cases, assign_roles(cases)) if is_event else attribute_pairs(cases)
    )
    rows = np.flatnonzero((pairs.tails == link.tail) & (pairs.heads == link.head))
    return "event" if is_event else "attribute", examples, rows, "yes"


def _of_fact(cases: CaseBatch, fact: Fact) -> _Decision:
    candidates, examples = fact_examples(cases)
    name, value = ("seriousness", "death") if fact.value == "fatal" else (fact.type, fact.value)
    rows = candidates.rows[name]
    rows = rows[cases.batch.starts[candidates.first[rows]] == fact.start]
    return name, examples, rows, str(value) if value in VALUES[name] else "stated"
