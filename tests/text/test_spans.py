"""Entities to tags and back, and labels that are only partly known."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from aetagger import Document, Entity
from aetagger.decoding.chain import Chain
from aetagger.text.batch import Batch
from aetagger.text.partial import allowed_tags, definite_labels, is_partial
from aetagger.text.spans import document_slices, tag_names, to_entities, to_spans, to_tags

LABELS = ("AE", "Drug")


def document(text, *spans, **fields):
    return Document(text, [Entity(*span) for span in spans], **fields)


def tags(one):
    batch = Batch([one.text])
    numbers = to_tags(batch, to_spans(batch, [one], LABELS).flattened())
    return " ".join(tag_names(LABELS)[number] for number in numbers)


def allowed(one):
    names = np.array(tag_names(LABELS))
    return [" ".join(names[row]) for row in allowed_tags(Batch([one.text]), [one], LABELS)]


@st.composite
def documents(draw):
    text, entities = "", []
    mentions = st.sampled_from(["rash", "😷", "İlaç 5", "chest  pain", "81mg"])
    for mention, label in draw(st.lists(st.tuples(mentions, st.sampled_from([None, *LABELS])))):
        if label:
            entities.append(Entity(len(text), len(text) + len(mention), label, score=1.0))
        text += mention + draw(st.sampled_from([" ", "/", ". ", "\r\n"]))
    return Document(text, entities)


@given(st.lists(documents(), max_size=3))
def test_entities_survive_the_trip_through_tags(gold):
    batch = Batch([one.text for one in gold])
    numbers = to_tags(batch, to_spans(batch, gold, LABELS).flattened())
    scores = 50 * np.eye(5, dtype=np.float32)[numbers]
    spans = Chain.bio(np.zeros((5, 5))).spans(scores, batch.sentence_bounds, LABELS)
    entities = to_entities(batch, spans)
    assert [entities[own] for own in document_slices(batch, spans.first)] == [
        one.entities for one in gold
    ]


def test_the_shorter_of_two_nested_spans_is_tagged():
    assert tags(document("statin myopathy", (0, 15, "AE"), (0, 6, "Drug"))) == "B-Drug O"


def test_a_span_is_widened_to_whole_tokens_or_dropped_if_it_has_none():
    assert tags(document("bad rashes  today", (1, 8, "AE"), (10, 11, "Drug"))) == "B-AE I-AE O"


def test_a_span_opens_again_in_a_new_sentence():
    assert tags(document("Bad rash. Then fever", (4, 20, "AE"))) == "O B-AE I-AE B-AE I-AE"


def test_partial_corpora_are_recognised():
    rash, drug = document("rash", (0, 4, "AE")), document("Taxol", (0, 5, "Drug"))
    choice = document("rash", (0, 4, "OSSD|AE|O"))
    assert not is_partial([rash, drug, document("", annotated_labels=list(LABELS))])
    assert is_partial([drug, document("rash", (0, 4, "AE"), annotated_labels=["AE"])])
    assert is_partial([choice])
    assert definite_labels([choice, drug]) == ("AE", "Drug", "OSSD")


def test_complete_labels_allow_one_tag():
    assert allowed(document("a bad rash", (2, 10, "AE"))) == ["O", "B-AE", "I-AE"]


def test_a_label_that_was_not_looked_for_stays_open_outside_entities():
    one = document("Taxol rash", (6, 10, "AE"), annotated_labels=["AE"])
    assert allowed(one) == ["O B-Drug I-Drug", "B-AE"]


def test_a_choice_keeps_its_edges_unless_it_may_be_nothing():
    assert allowed(document("a bad rash", (2, 10, "AE|Drug"))) == [
        "O",
        "B-AE B-Drug",
        "I-AE I-Drug",
    ]
    assert allowed(document("a bad rash", (2, 10, "AE|O"))) == ["O", "O B-AE", "O B-AE I-AE"]


def test_a_choice_may_have_begun_on_open_tokens():
    one = document("bad rash", (4, 8, "AE|Drug"), annotated_labels=["Drug"])
    assert allowed(one) == ["O B-AE I-AE", "B-AE I-AE B-Drug"]


def test_a_certain_entity_ends_where_it_was_marked():
    one = document("Taxol today", (0, 5, "Drug"), annotated_labels=["AE"])
    assert allowed(one) == ["B-Drug", "O B-Drug"]
