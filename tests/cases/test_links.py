import pytest
from hypothesis import given
from hypothesis import strategies as st


def links(document):
    entities = document.entities
    return {f"{entities[one.tail].text}>{entities[one.head].text}" for one in document.relations}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            "[M metformin] [D 500 mg] [F twice daily] for [I diabetes] and [D 10 mg] of "
            "[M lisinopril] [R po]",
            "500 mg>metformin;twice daily>metformin;diabetes>metformin;10 mg>lisinopril;"
            "po>lisinopril",
        ),
        ("Took [D 81 mg] [M A], [D 10 mg] [M B] and [D 5 mg] [M C].", "81 mg>A;10 mg>B;5 mg>C"),
        ("[M A] [D 81 mg] [R po] [F daily] [M B] [D 10 mg]", "81 mg>A;po>A;daily>A;10 mg>B"),
        ("[R IV] [M A] for [U 7 days] and [R oral] [M B]", "IV>A;7 days>A;oral>B"),
        ("[M A] for [I gout], [M B] for [I pain] and [M C] for [I acne]", "gout>A;pain>B;acne>C"),
        ("On [M A] and [M B] for [I lymphoma].", "lymphoma>A;lymphoma>B"),
        ("[M isoniazid] ([M INH]) [D 300 mg] was given", "300 mg>isoniazid"),
        ("[M antibiotics] ([M ceftriaxone] [D 1 g]) were given", "1 g>ceftriaxone"),
        ("Drug: [M A]\nDose: [D 5 mg]\nRoute: [R oral]\nFor: [I gout]", "5 mg>A;oral>A;gout>A"),
        ("Started [M zorvalimab]. The dose was [D 10 mg].", "10 mg>zorvalimab"),
        ("[D 10 mg] [F daily] by [X pump]", ""),
    ],
)
def test_attributes(analyse, text, wanted):
    assert links(analyse(text)) == set(filter(None, wanted.split(";")))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("[E Rash] after [M lisinopril].", "Rash>lisinopril"),
        ("[E Hepatitis] in a patient treated with [M isoniazid].", "Hepatitis>isoniazid"),
        ("On [M warfarin] and [M aspirin] he had [E melena].", "melena>warfarin;melena>aspirin"),
        (
            "[M Warfarin] caused [E melena] and [M ramipril] caused [E cough].",
            "melena>Warfarin;cough>ramipril",
        ),
        ("[E Cough] on [M ramipril] and [E myalgia] on [M Zocor].", "Cough>ramipril;myalgia>Zocor"),
        ("Got [V MMR] and [V DTaP]. Went home. Later [N seizure].", "seizure>MMR;seizure>DTaP"),
        ("Got [V MMR]. No [E fever], but a [E rash].", "rash>MMR"),
        ("Got [V MMR]. History of [E migraine].", ""),
        ("Took [M Keflex]. Had [E hives] and was treated with [M Benadryl].", "hives>Keflex"),
        ("Got [V Td]. Took [M Tylenol] for [E fever].", "fever>Td"),
        ("Got [V Td]. [E Headache] resolved with [M ibuprofen].", "Headache>Td"),
        ("Seen for [E rash]. She started [M Lamictal] 12 days ago.", "rash>Lamictal"),
        ("[E Hives] appeared. [M Benadryl] was given.", ""),
        ("[E Shock] set in. [M Epinephrine] was given. She had received [M Ancef].", "Shock>Ancef"),
        (
            "Started [M Humira]. Concomitant drugs: [M aspirin], [M Zocor]. Had [E sepsis].",
            "sepsis>Humira",
        ),
        (
            "[E Rash] after [M Keflex], treated with [M prednisone], which caused [E mania].",
            "Rash>Keflex;mania>prednisone",
        ),
        ("[M Ramipril] was switched to [M losartan] because of [E cough].", "cough>Ramipril"),
    ],
)
def test_events(analyse, text, wanted):
    document = analyse(text)
    assert links(document) == set(filter(None, wanted.split(";")))
    assert all(relation.type == "event" for relation in document.relations)


def test_a_run_on_text_has_a_bounded_number_of_links(analyse):
    document = analyse("".join(f"[E Rash] after [M drug{n}]. [E Fever]. " for n in range(1500)))
    assert 1500 <= len(document.relations) <= 24 * 3000


PIECES = [
    *("[M aspirin]", "[V MMR]", "[E rash]", "[D 5 mg]", "[R IV]", "[I pain]", "[X stent]"),
    *("and", "no", "after", "treated with", "for", "vaccine", "resolved", ".", ";", "\n\n", "("),
    *("on 1/14/21", "two days later", "next day", "for 3 days", "on 3/4"),
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join), max_size=5))
def test_a_report_does_not_depend_on_its_batch(analyse, analyse_all, texts):
    documents = analyse_all(texts, start_date="2021-01-03")
    assert documents == [analyse(text, start_date="2021-01-03") for text in texts]
    for document in documents:
        document.check()
        for relation in document.relations:
            assert document.entities[relation.head].label in ("Medication", "Vaccine")
            assert document.entities[relation.tail].assertion != "negated"
        assert all(one.time is None or one.time < len(document.times) for one in document.entities)
