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
