"""All texts are invented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st


def values(document, *types):
    return {fact.value for fact in document.facts if fact.type in types}


@pytest.mark.parametrize(
    ("text", "age", "sex"),
    [
        ("A 54-year-old woman had a [E rash].", 54, "female"),
        ("58M with [E syncope].", 58, "male"),
        ("An 18-month-old girl had a [E fever].", 1.5, "female"),
        ("A 2 1/2 year old boy had a [E fever].", 2.5, "male"),
        ("A sixty-three-year-old man had [E gout].", 63, "male"),
        ("Age: 71\nSex: F\n[E Dizziness].", 71, "female"),
        ("Lot 22F041B.", None, None),
        ("Had [E hives]. I'm 22.", 22, None),
        ("My son (14) had [E nightmares].", 14, "male"),
        ("A caller said that her husband, 68, died on [M Pradaxa].", 68, "male"),
        ("I had a [E fever] of 101.2 F for 3 days. My doctor said he would call.", None, None),
    ],
)
def test_the_patient(analyse, text, age, sex):
    document = analyse(text)
    assert (values(document, "age"), values(document, "sex")) == ({age} - {None}, {sex} - {None})


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("The patient died two days after starting [M rivaroxaban].", {"death", "fatal"}),
        ("He was admitted to the ICU with [E sepsis].", {"hospitalisation"}),
        ("The [E anaphylaxis] was life-threatening.", {"life_threatening"}),
        ("[ ] Death [x] Hospitalization [ ] Disability", {"hospitalisation"}),
        ("The [E rash] has resolved.", {"recovered"}),
        ("The [E tinnitus] has not resolved.", {"not_recovered"}),
        ("The outcome was unknown.", {"unknown"}),
        ("The vial had expired.", set()),
        ("Her father died last year.", set()),
        ("He admitted to drinking.", set()),
        ("She was not hospitalised.", set()),
        ("She passed out.", set()),
    ],
)
def test_seriousness_and_outcome(analyse, text, wanted):
    assert values(analyse(text), "seriousness", "outcome") == wanted


@pytest.mark.parametrize(
    ("ending", "wanted"),
    [
        ("It was stopped, and the [E rash] cleared.", {"positive"}),
        ("It was stopped, but the [E rash] persisted.", {"negative"}),
        ("It was continued, and the [E rash] cleared.", set()),
        ("Dechallenge: positive.", {"positive"}),
    ],
)
def test_a_dechallenge_needs_a_withdrawal_or_its_name(analyse, ending, wanted):
    assert values(analyse(f"She had a [E rash] on [M Bactrim]. {ending}"), "dechallenge") == wanted


def test_facts_are_tied_to_their_drug_or_event(analyse):
    document = analyse(
        "She took [M Crestor] (lot AB1234) and had [E myalgia] and [E nausea]. The drug was "
        "discontinued and the [E myalgia] resolved. It recurred when [M Crestor] was restarted."
    )
    tied = {
        (fact.type, fact.value, document.entities[fact.entity].text)
        for fact in document.facts
        if fact.entity is not None
    }
    assert tied == {
        ("lot", "AB1234", "Crestor"),
        ("action", "withdrawn", "Crestor"),
        ("outcome", "recovered", "myalgia"),
        ("dechallenge", "positive", "Crestor"),
        ("rechallenge", "positive", "Crestor"),
    }


PIECES = [
    *("[M aspirin]", "[E rash]", "died", "lot", "AB123", "54", "year old", "F", "😷", "she", "no"),
    *("stopped", "resolved", "admitted", ":", "[x]", "PMH:", ".", "\n", "\n\n", "²", "٣"),
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join), max_size=4))
def test_evidence_is_a_slice_and_does_not_depend_on_the_batch(analyse, analyse_all, texts):
    documents = analyse_all(texts)
    assert documents == [analyse(text) for text in texts]
    for document in documents:
        document.check()
        for fact in document.facts:
            assert document.text[fact.start : fact.end] == fact.text != ""
            assert 0 < fact.score <= 1


def test_a_dechallenge_is_of_the_drug_that_was_stopped(analyse):
    document = analyse(
        "She had [E colitis] on [M nivolumab] and [M axitinib]. [M Axitinib] was stopped. She "
        "recovered."
    )
    tied = {fact.entity for fact in document.facts if fact.type == "dechallenge"}
    assert {document.entities[index].text.lower() for index in tied} == {"axitinib"}


def test_a_relative_with_an_event_of_her_own_gives_no_sex(analyse):
    document = analyse("I had a [E rash] on [M Zoloft]. My mom also had [E seizures] on it.")
    assert values(document, "sex") == set()
