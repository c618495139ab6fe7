"""Invented sentences of hard kinds, through the default model."""

import pytest

from aetagger import CRFTagger


@pytest.fixture(scope="module")
def tag():
    return CRFTagger.load("faers").tag


def mention(document, words):
    return next(one for one in document.entities if words.lower() in one.text.lower())


def blamed(document, words):
    event = document.entities.index(mention(document, words))
    links = [link for link in document.relations if link.type == "event" and link.tail == event]
    return {document.entities[link.head].text for link in links}


@pytest.mark.parametrize(
    ("text", "words", "assertion"),
    [
        (
            "Took metformin. Medical history: Asthma. Seizures. Kidney stones.",
            "Kidney",
            "historical",
        ),
        ("Family history:\nDiabetes\nStroke\nBreast cancer", "Stroke", "other_person"),
        ("Rash: N\nFever: Y\nSeizure: N", "Seizure", "negated"),
        (
            "The label lists pancreatitis and nausea as side effects of Ozempic.",
            "nausea",
            "hypothetical",
        ),
        ("Asthma (father), migraine (mother).", "migraine", "other_person"),
        ("Seizure vs syncope after donepezil.", "Seizure", "possible"),
        ("Not a day without nausea since starting semaglutide.", "nausea", "present"),
        ("She cannot take metformin without diarrhea.", "diarrhea", "present"),
        ("I had no libido on Zoloft.", "libido", "present"),
        ("Took aspirin.<br>No fever<br>Rash<br>Vomiting", "Rash", "present"),
        ("Not vaccinated with MMR.", "MMR", "negated"),
    ],
)
def test_assertion(tag, text, words, assertion):
    assert mention(tag(text), words).assertion == assertion


@pytest.mark.parametrize(
    ("text", "event", "drugs"),
    [
        ("Started lisinopril.\nAllergies: amoxicillin (hives).", "hives", {"amoxicillin"}),
        ("Penicillin allergy. Developed a fever overnight.", "fever", set()),
        (
            "She had a fever. She took paracetamol and then had liver failure.",
            "liver",
            {"paracetamol"},
        ),
        (
            "He had a cough. He took azithromycin. Two days later he had palpitations.",
            "palp",
            {"azithromycin"},
        ),
        ("Hives and a tight throat after the injection. Epi IM, Benadryl 50 mg.", "Hives", set()),
        (
            "She received isotretinoin for acne. Co-suspect products included topiramate for "
            "migraine. She had a spontaneous abortion.",
            "abortion",
            {"isotretinoin", "topiramate"},
        ),
    ],
)
def test_links(tag, text, event, drugs):
    assert blamed(tag(text), event) == drugs


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Started naproxen. Two and a half weeks later she had a rash.", 17),
        ("One hundred and twenty days after starting nivolumab she had colitis.", 120),
        ("Began metformin on 1 May 2022. Diarrhea 3-19 May 2022.", 2),
        ("He got the injection on Friday 5 March 2021. On Monday he had a fever.", 3),
        ("I started Chantix 3 weeks ago. Nightmares began 1 week ago.", 14),
        ("Began Zoloft on 2 Jan 2022. On day 5 he had a seizure.", 5),
        (
            "Started naproxen on 10 March 2021. The lot expires on 30 June 2022. She had a rash.",
            None,
        ),
        (
            "Took ciprofloxacin on 4 June 2020. He had dizziness, reported on 25 September 2020.",
            None,
        ),
    ],
)
def test_onset(tag, text, days):
    assert [one.onset_days for one in tag(text).entities if one.label == "AE"] == [days]


def test_a_two_digit_year_follows_the_reports_dates(tag):
    document = tag("Vaccinated on 10/14/99. Born 6/20/28. She had a seizure.")
    assert [time.value for time in document.times] == ["1999-10-14", "1928-06-20"]
