"""All texts in these tests are invented. A mention is marked up as `[E rash]`."""

import re

import pytest

from aetagger.cases.assertion import assert_spans
from aetagger.cases.links import link_spans
from aetagger.cases.scene import Scene
from aetagger.cases.timeline import build_timeline
from aetagger.document import Document, Entity
from aetagger.text.batch import Batch
from aetagger.text.spans import labels_of, to_spans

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
    """Run assertion, links and the timeline over marked-up texts, as one batch."""

    def analyse_all(texts, **meta):
        documents = [_parse(text, meta) for text in texts]
        batch = Batch([document.text for document in documents])
        spans = to_spans(batch, documents, labels_of(documents))
        entities = [entity for document in documents for entity in document.entities]
        assertions = assert_spans(batch, spans)[0]
        for entity, assertion in zip(entities, assertions, strict=True):
            entity.assertion = assertion
        scene = Scene.of(batch, spans, assertions)
        times = build_timeline(scene, entities, [document.meta for document in documents])
        for document, *found in zip(documents, link_spans(scene), times, strict=True):
            document.relations, document.times = found
        return documents

    return analyse_all


@pytest.fixture(scope="session")
def analyse(analyse_all):
    return lambda text, **meta: analyse_all([text], **meta)[0]
