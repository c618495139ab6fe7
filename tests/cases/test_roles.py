"""All texts are invented."""

import pytest

from aetagger import CRFTagger, Document


def roles(document):
    return {
        entity.text: entity.role for entity in document.entities if entity.label == "Medication"
    }


def test_each_drug_of_a_report_has_its_role(analyse):
    document = analyse(
        "She started [M Xarelto] ([M rivaroxaban]). Concomitant medications included [M ramipril]. "
        "Allergies: [M codeine].\nShe had [E melena] and was treated with [M pantoprazole]."
    )
    assert roles(document) == {
        "Xarelto": "suspect",
        "rivaroxaban": "suspect",
        "ramipril": "concomitant",
        "codeine": "past",
        "pantoprazole": "treatment",
    }
    events = [link for link in document.relations if link.type == "event"]
    assert [document.entities[link.head].text for link in events] == ["Xarelto"]


def test_a_remedy_is_no_suspect_where_none_is_named(analyse):
    document = analyse("[E Wheezing] after the injection. [M Epinephrine] and [M Benadryl] given.")
    assert set(roles(document).values()) == {"treatment"}
    assert not document.relations


def test_a_drug_that_was_not_taken_has_no_role(analyse):
    document = analyse("[E Rash] on [M Lamictal]. She did not take [M ibuprofen].")
    assert roles(document) == {"Lamictal": "suspect", "ibuprofen": None}


@pytest.mark.parametrize(
    ("suspect", "other"), [("ATORVASTATIN CALCIUM", "NORVASC"), ("NORVASC", "LIPITOR")]
)
def test_coded_roles_settle_the_suspects(analyse, suspect, other):
    text = "He took [M amlodipine] and [M Lipitor]. He had [E myalgia]."
    document = analyse(text, drug_roles={suspect: "suspect", other: "concomitant"})
    wanted = "amlodipine" if suspect == "NORVASC" else "Lipitor"
    assert [name for name, role in roles(document).items() if role == "suspect"] == [wanted]
    assert [document.entities[link.head].text for link in document.relations] == [wanted]


def test_only_vaccines_are_suspects_of_a_vaers_report(analyse):
    text = "Took [M Advil] and got [E hives] after the [M flu shot]."
    document = analyse(text, vaccine_types=["FLU4"], coded_drugs=["INFLUENZA (FLUZONE)"])
    assert roles(document)["flu shot"] == "suspect" != roles(document)["Advil"]


def test_skipping_links_leaves_no_roles_and_keeps_facts():
    tagger = CRFTagger.load("faers", steps=["facts"])
    document = tagger.tag(Document("Lisinopril was stopped because of a cough."))
    assert [entity.role for entity in document.entities] == [None, None]
    assert [(fact.value, fact.entity) for fact in document.facts] == [("withdrawn", 0)]


def test_a_home_drug_does_not_join_the_drug_begun_after_it(analyse):
    document = analyse(
        "A man of 60 takes [M atenolol]. He began [M naproxen] in May. Later he had [E melena]."
    )
    assert roles(document) == {"atenolol": "concomitant", "naproxen": "suspect"}
    assert [document.entities[link.head].text for link in document.relations] == ["naproxen"]


def test_drugs_that_interact_are_both_suspected_and_both_withdrawn(analyse):
    document = analyse(
        "A woman on [M digoxin] was given [M verapamil] and had [E heart block] from the "
        "interaction. Both drugs were stopped."
    )
    assert set(roles(document).values()) == {"suspect"}
    withdrawn = {fact.entity for fact in document.facts if fact.value == "withdrawn"}
    assert withdrawn == {0, 1}


def test_the_drug_that_was_meant_is_no_suspect(analyse):
    document = analyse(
        "[M Hydralazine] was dispensed instead of [M hydroxyzine]. She took it and felt [E dizzy]."
    )
    assert roles(document) == {"Hydralazine": "suspect", "hydroxyzine": None}


def test_a_dose_that_was_only_meant_has_no_drug(analyse):
    document = analyse("He injected [M insulin] [D 40 units] instead of [D 14 units].")
    assert [document.entities[link.tail].text for link in document.relations] == ["40 units"]


def test_events_go_to_their_drugs_respectively(analyse):
    document = analyse(
        "He had [E colitis] and [E edema], due to [M nivolumab] and [M axitinib] respectively."
    )
    assert [(link.head, link.tail) for link in document.relations] == [(2, 0), (3, 1)]
