import pytest


def onsets(document):
    return [entity.onset_days for entity in document.entities if entity.label.endswith("AE")]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Two days later she developed [E hives] and [E fever].", [2, 2]),
        ("10 min p/vax [E syncope]; on 6JAN21 [E fever] x 3 days", [0, 3]),
        ("[E Fever] and [E chills] began on January 7, 2021.", [4, 4]),
        ("On 7 Jan 2021 she had a [E rash] but no [E fever].", [4, None]),
        ("The [E rash] resolved on 7 Jan 2021.", [None]),
        ("On 7 Jan 2021 the [E rash] had cleared.", [None]),
        ("Information was received on 8 Jan 2021. She experienced a [E rash].", [None]),
        ("[E Rash] for 3 days.", [None]),
        ("[E Rash] in January 2021.", [None]),
        ("[E Rash] on 7 Dec 2020.", [None]),
        ("Vaccinated on 3 Jan 2021 and had a [E rash].", [None]),
    ],
)
def test_onset(analyse, text, wanted):
    assert onsets(analyse(text, start_date="2021-01-03")) == wanted


def test_onset_fields_are_not_read(analyse):
    assert onsets(
        analyse("Got [V Td], then a [E rash].", onset_days=3, onset_date="2021-01-06")
    ) == [None]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("He had a second infusion of [M zorvalimab] and, two weeks later, had [E colitis].", 14),
        ("She started [M zorvalimab]. Three days later she was admitted with [E angioedema].", 3),
        ("He had taken [M zorvalimab] for two weeks when he developed a [E rash].", 14),
        ("She has a [E rash] that appeared 3 days ago. She began [M zorvalimab] 10 days ago.", 7),
        ("I took [M zorvalimab] on Friday, and on Monday I had [E hives].", 3),
        ("[E Rigors] during the infusion of [M zorvalimab].", 0),
        (
            "Began [M zorvalimab] on 2 May 2021. Admitted on 16 May 2021 with a 3-day history of "
            "[E vomiting].",
            11,
        ),
        ("I started [M zorvalimab] in January. The ER said I had [E gallstones].", None),
        ("Began [M zorvalimab] 2 May 2021. From 6 May 2021 to 9 May 2021 he had [E fever].", 4),
        ("She takes [M zorvalimab]. She had a [E rash] for two days when she was seen.", None),
    ],
)
def test_onset_without_a_start_date(analyse, text, wanted):
    assert onsets(analyse(text)) == [wanted]
