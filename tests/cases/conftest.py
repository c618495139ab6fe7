"""All texts in these tests are invented. A mention is marked up as `[E rash]`."""

import re

import pytest

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.steps import resolve_steps
from aetagger.document import Document, Entity

LABELS = {
    "M": "Medication",
    "V": "Vaccine",
    "E": "AE",
    "N": "nervous_AE",
    "D": "Dosage",
    "R": "Route",
    "F": "Frequency",
    "U": "Duration",
    "I": "Indication",
    "X": "Device",
    "O": "OSSD",
}


def _parse(marked_up, meta):
    text, entities = "", []
    for place, part in enumerate(re.split(r"\[(\w [^\]]*)\]", marked_up)):
        if place % 2:
            entities.append(Entity(len(text), len(text) + len(part) - 2, LABELS[part[0]]))
        text += part[2:] if place % 2 else part
    return Document(text, entities, meta=dict(meta))


@pytest.fixture(scope="session")
def analyse_all():
    """Run assertion, links, the timeline and facts over marked-up texts, as one batch."""

    def analyse_all(texts, **meta):
        documents = [_parse(text, meta) for text in texts]
        cases = CaseBatch.of_labelled(documents)
        for step in resolve_steps(["assertion", "links", "timeline", "facts"]):
            step(cases)
        return cases.to_documents()

    return analyse_all


@pytest.fixture(scope="session")
def analyse(analyse_all):
    return lambda text, **meta: analyse_all([text], **meta)[0]
