import pytest

from aetagger.document import Time
from aetagger.formats.views.case.disagreements import disagreements
from aetagger.formats.views.case.reduction import case_of

MODERNA = "COVID19 (COVID19 (MODERNA))"


def roles(case):
    return {drug.name: drug.role for drug in case.drugs}


def test_an_event_is_listed_once_with_its_surest_assertion_and_first_onset(report):
    mentions = {
        "headaches": {"assertion": "negated"},
        "Headache": {"assertion": "possible", "onset_days": 2},
        "headache": {"onset_days": 5},
    }
    document = report("No [headaches:AE]. [Headache:AE]? Yes, [headache:AE].", set=mentions)
    [event] = case_of(document).events
    assert (event.name, event.assertion, event.onset_days) == ("Headache", "present", 2)
    assert event.mentions == [0, 1, 2]
    assert case_of(document, assertions=["present"]).events[0].onset_days == 5


def test_a_product_gathers_its_details(report):
    document = report(
        "[Tylenol:Drug] [1 g:Dose] was stopped. [Acetaminophen:Drug] [orally:Route].",
        links=[("dosage", "Tylenol", "1 g"), ("route", "Acetaminophen", "orally")],
        facts=[("action", "withdrawn", "stopped", "Tylenol")],
    )
    [drug] = case_of(document).drugs
    assert drug.details == [("dosage", "1 g"), ("route", "orally"), ("action", "withdrawn")]


def test_the_fields_decide_a_role_and_the_narrative_may_disagree(report):
    fields = {"coded_drugs": ["ASPIRIN", "WARFARIN"], "drug_roles": {"ASPIRIN": "concomitant"}}
    case = case_of(report("[Aspirin:Drug] caused it.", **fields))
    assert roles(case) == {"Aspirin": "concomitant", "Warfarin": "suspect"}
    assert list(disagreements(case)) == [("role of Aspirin", "concomitant", "suspect")]


def test_in_vaers_only_the_vaccines_of_the_fields_are_suspects(report):
    document = report(
        "The [shot:Vaccine], a [COVID-19 vaccine:Vaccine], [0.5 mL:Dose]. [Benadryl:Drug].",
        links=[("dosage", "shot", "0.5 mL")],
        coded_drugs=[MODERNA],
        vaccine_types=["COVID19"],
    )
    case = case_of(document)
    assert roles(case) == {MODERNA: "suspect", "Diphenhydramine": None}
    assert case.suspects[0].details == [("dosage", "0.5 mL")]


def test_the_disease_in_a_vaccines_name_is_no_event(report):
    named = "Received [Herpes zoster:AE] ([Shingrix:Vaccine]), had [fever:AE] ([Shingrix:Vaccine])."
    assert [event.name for event in case_of(report(named)).events] == ["Fever"]
    assert case_of(report("[Herpes zoster:AE] after [Shingrix:Vaccine].")).events


def test_without_roles_a_suspect_is_a_drug_with_an_event(report):
    document = report(
        "[Aspirin:Drug] gave [nausea:AE]; took [ondansetron:Drug].",
        set={"Aspirin": {"role": None}, "ondansetron": {"role": None}},
        links=[("event", "Aspirin", "nausea")],
    )
    assert roles(case_of(document)) == {"Aspirin": "suspect", "Ondansetron": None}


@pytest.mark.parametrize(
    "source",
    [
        {"seriousness": ["death"]},
        {"outcome": "fatal"},
        {"facts": [("seriousness", "death", "died")]},
        {"facts": [("outcome", "fatal", "died")], "outcome": "recovered", "serious": False},
    ],
)
def test_a_death_from_any_source_is_serious_fatal_and_an_event(report, source):
    case = case_of(report("She died.", **source))
    assert (case.serious, case.criteria, case.final_outcome) == (True, ["death"], "fatal")
    assert [event.name for event in case.events] == ["Death"]


def test_the_onset_of_a_death(report):
    document = report("She died two days later.", facts=[("seriousness", "death", "died")])
    document.times = [Time(9, 23, "two days later", "relative", days=2)]
    assert case_of(document).events[0].onset_days == 2
    document.meta = {"start_date": "2021-01-01", "death_date": "2021-01-04"}
    assert case_of(document).events[0].onset_days == 3


def test_the_outcome_is_the_worst_until_one_covers_the_report(report):
    text = "[Rash:AE] persists, [fever:AE] resolved. Later she was well."
    facts = [
        ("outcome", "not_recovered", "persists", "Rash"),
        ("outcome", "recovered", "resolved", "fever"),
        ("outcome", "recovered", "well"),
    ]
    assert case_of(report(text, facts=facts[:2])).final_outcome == "not_recovered"
    assert case_of(report(text, facts=facts, outcome="unknown")).final_outcome == "recovered"


@pytest.mark.parametrize(
    ("fields", "fact", "disagrees"),
    [
        ({"age": 54}, ("age", 55), False),
        ({"age": 54}, ("age", 45), True),
        ({"sex": "male"}, ("sex", "female"), True),
        ({}, ("seriousness", "hospitalisation"), False),
        ({"seriousness": []}, ("seriousness", "hospitalisation"), True),
        ({"seriousness": ["hospitalisation"]}, ("seriousness", "death"), True),
        ({"seriousness": ["death", "disability"]}, ("seriousness", "death"), False),
        ({"seriousness": ["disability"]}, ("seriousness", "medically_important"), False),
        ({"outcome": "not_recovered"}, ("outcome", "recovering"), False),
        ({"outcome": "unknown"}, ("outcome", "recovered"), False),
        ({"outcome": "not_recovered"}, ("outcome", "recovered"), True),
    ],
)
def test_disagreements(report, fields, fact, disagrees):
    case = case_of(report("Words.", facts=[(*fact, "Words")], **fields))
    assert [one.about for one in disagreements(case)] == [fact[0]] * disagrees


def test_a_users_own_meta_of_another_type_is_passed_over(report):
    case = case_of(report("Words.", age="54 years", sex="F", outcome="fatal"))
    assert (case.age.value, case.sex.value, case.fatal) == (None, None, True)
