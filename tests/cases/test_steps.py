"""A user's own steps and labels, and explanations. All texts are invented."""

import gc
import weakref

import pytest

from aetagger import CRFTagger, InputError, explain_decision
from aetagger.cases.steps import STEPS
from aetagger.labels import LabelScheme


def drop_denied_links(cases):
    cases.links = cases.links[:0]
    cases.assertions[cases.having("event")] = "possible"


def test_a_function_runs_after_the_built_in_steps():
    tagger = CRFTagger.load("faers", steps=[drop_denied_links, "assertion", "links"])
    document = tagger.tag("Hives after amoxicillin.")
    assert [entity.assertion for entity in document.entities] == ["possible", "present"]
    assert document.entities[1].role == "suspect"
    assert document.relations == []


@pytest.mark.parametrize("steps", ["links", ["link"], [5], None])
def test_unknown_steps_are_refused(steps):
    with pytest.raises(InputError, match="steps must be"):
        CRFTagger.load("faers", steps=steps).tag("Hives.")


def test_a_single_string_is_not_streamed_by_character():
    with pytest.raises(InputError, match="not a single one"):
        CRFTagger.load("faers").pipeline().stream("Hives.")


def test_usual_names_are_understood_in_any_case():
    names = ["Drug", "ADE", "adr", "STRENGTH", "Reason", "Adverse-Event", "Device"]
    meanings = ["drug", "event", "event", "dosage", "indication", "event", None]
    assert list(map(LabelScheme().meaning, names)) == meanings
    with pytest.raises(InputError, match="cannot mean 'medicine'"):
        LabelScheme({"Arznei": "medicine"})


def test_every_decision_can_be_explained():
    text = "She took Keflex 500 mg and died of anaphylaxis despite epinephrine. No rash."
    document = CRFTagger.load("faers").tag(text)
    items = [
        *(one for one in document.entities if one.assertion),
        *document.relations,
        *document.facts,
    ]
    assert len(items) >= 8
    for item in items:
        assert explain_decision(document, item)
    denied = explain_decision(document, document.entities[-1], top=None)
    assert next(one.weight for one in denied if one.feature == "cue=negated") > 0
    with pytest.raises(InputError, match="of the document"):
        explain_decision(CRFTagger.load("faers").tag("Rash."), document.entities[0])


def test_a_batch_is_freed_without_the_garbage_collector():
    batches = []
    tagger = CRFTagger.load(
        "faers", steps=[*STEPS, lambda cases: batches.append(weakref.ref(cases))]
    )
    gc.disable()
    try:
        tagger.tag("She died two days after Keflex.")
        assert batches[0]() is None
    finally:
        gc.enable()
