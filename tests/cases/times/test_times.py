from datetime import date, timedelta

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from aetagger.cases.times.grammar import word_sets
from aetagger.cases.times.patterns import LOOKALIKES, PATTERNS

START = "2021-01-03"


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("12MAR99", "1999-03-12"),
        ("3/14/05", "2005-03-14"),
        ("14/3/2005", "2005-03-14"),
        ("14.03.2005", "2005-03-14"),
        ("2021-01-03", "2021-01-03"),
        ("2021/1/3", "2021-01-03"),
        ("05-Jan-2021", "2021-01-05"),
        ("05Jan2021", "2021-01-05"),
        ("January 5th, 2021", "2021-01-05"),
        ("5th of January 2021", "2021-01-05"),
        ("Sept. 5, 2020", "2020-09-05"),
        ("6 Feb '13", "2013-02-06"),
        ("01 / 24 / 2000", "2000-01-24"),
        ("04/04/2021", "2021-04-04"),
        ("20140312", "2014-03-12"),
        ("Jan 5", "2021-01-05"),
        ("12/29", "2020-12-29"),
        ("June of 1998", "1998-06"),
        ("DEC91", "1991-12"),
        ("JAN01", "2001-01"),
        ("6/1998", "1998-06"),
    ],
)
def test_dates(analyse, written, value):
    [time] = analyse(f"Seen on {written}, as planned.", start_date=START).times
    assert (time.text, time.kind, time.value) == (written, "date", value)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("It began in 1998.", ("1998", "date", "1998")),
        ("17APR12: seen again", ("17APR12", "date", "2012-04-17")),
        ("Seen 17 April 10:30", ("17 April", "date", None)),
        ("Seen at 9:30 pm", ("9:30 pm", "time", "T21:30")),
        ("It went on for three weeks.", ("for three weeks", "duration", "P3W")),
        ("cough x 3 days", ("x 3 days", "duration", "P3D")),
        ("fever for 2 days after vax", ("for 2 days", "duration", "P2D")),
        ("a 20-minute seizure", ("20-minute", "duration", "PT20M")),
        ("😷 İ yesterday", ("yesterday", "relative", None)),
    ],
)
def test_other_kinds(analyse, text, found):
    time = analyse(text).times[0]
    assert (time.text, time.kind, time.value) == found
    assert text[time.start : time.end] == time.text


@pytest.mark.parametrize(
    "text",
    [
        "BP 120/80, then 90/60",
        "2/10 pain",
        "pain 7/10",
        "rated on 2/10 scale",
        "a 2 month old boy",
        "a 67-year-old",
        "67 years of age",
        "aged 6 months",
        "at 32 weeks gestation",
        "1/2 tab",
        "Lotrel 5/20 mg",
        "tapered 20-10-05 mg",
        "every 4 hours",
        "q 6 hrs",
        "3 times a day",
        "10 mg/24 hours",
        "a second dose may help",
        "2000 mg, in 2000 ml",
        "13/13/2020 and 2/30/2021",
        "lot 12345678",
    ],
)
def test_lookalikes_are_not_times(analyse, text):
    assert analyse(text, start_date=START).times == []


@pytest.mark.parametrize(
    ("written", "days"),
    [
        ("two days later", 2),
        ("twenty-one days later", 21),
        ("the next morning", 1),
        ("nextDay", 1),
        ("10 min p/vax", 0),
        ("w/in an hr following vax", 0),
        ("1 1/2 hours, post vax", 0),
        ("within 24 hrs", 1),
        ("48 hours after the shot", 2),
        ("same day", 0),
        ("that evening", 0),
        ("immediately", 0),
        ("a few hours later", 0),
        ("the day after the vaccine", 1),
        ("2-3 days later", 2),
        ("2 weeks and 3 days later", 17),
        ("a week post-vaccination", 7),
        ("3 days before vaccination", -3),
        ("several days later", None),
        ("2-4 weeks later", None),
        ("within 6 months", None),
        ("2 days after admission", None),
        ("3 days ago", None),
    ],
)
def test_relative_times(analyse, written, days):
    [time] = analyse(f"Got the vaccine and {written} it began.").times
    assert (time.kind, time.days, time.value) == ("relative", days, None)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Seen on 5 Jan 2021. Two days later it spread. The next day it faded.", [2, 4, 5]),
        ("Seen on 9 Jan 2021. It had begun 2 days after the shot.", [6, 2]),
        ("Seen on 5 Jan 2021 for 3 days. A week later it spread.", [2, None, 9]),
        ("Seen several days later. The next day it spread.", [None, None]),
        ("On 5 Jan 2021, two days later, it spread.", [2, 2]),
        ("She was admitted. It was serious. Two days later she went home.", [None]),
        ("Reported on 9 Feb 2021. She got the vaccine, and 2 days later fell ill.", [37, 2]),
        ("Seen 4 days after the shot, and again 9 days after.", [4, 9]),
        ("Seen 4 days after the shot, and 9 days after that.", [4, 13]),
        ("Second dose on 3 Feb 2021. It began 2 days after the shot.", [31, 33]),
        ("It began 3 days after starting [M lamotrigine].", [3]),
    ],
)
def test_later_counts_from_where_the_story_stands(analyse, text, days):
    assert [time.days for time in analyse(text, start_date=START).times] == days


def test_months_give_no_day(analyse):
    [time] = analyse("It began 2 months after the shot.", start_date=START).times
    assert (time.value, time.days) == ("2021-03", 61)


@pytest.mark.parametrize(
    ("rest", "meta", "value"),
    [
        ("", {}, None),
        ("", {"start_date": "2021-03-01"}, None),
        ("", {"date_order": "month_first"}, "2021-03-04"),
        ("", {"date_order": "day_first"}, "2021-04-03"),
        ("", {"start_date": "2021-04-03"}, "2021-04-03"),
        (" and 03/25/2021", {}, "2021-03-04"),
        (" and 25/04/2021", {"date_order": "month_first"}, "2021-04-03"),
        (" and 25/04/2021 and 04/26/2021", {}, None),
    ],
)
def test_an_ambiguous_date_needs_evidence(analyse, rest, meta, value):
    assert analyse(f"Seen on 03/04/2021{rest}.", **meta).times[0].value == value


@pytest.mark.parametrize(
    ("opening", "days"),
    [
        ("Pt recvd vax 3JAN21", 7),
        ("On 3 Jan 2021 she started [M lamotrigine]", 7),
        ("Had [V Shingrix] on 1 Nov 2020 and a second dose on 3 Jan 2021", 7),
        ("A man who on 3 Jan 2021 at 9:30 am was vaccinated", 7),
        ("Doses on 1 Nov 2020, 1 Dec 2020 and 3 Jan 2021", 7),
        ("Vaccinated on 3 Jan 2021 and on 5 Jan 2021, she fell ill", 7),
        ("Concomitant: [M aspirin]. On 3 Jan 2021 he started [M Brilinta]", 7),
        ("[E Rash] in a man who took [M Keflex]. On 3 Jan 2021 he received [M Keflex]", 7),
        ("Report received on 3 Jan 2021 about a vaccine", None),
        ("She stopped [M lamotrigine] on 3 Jan 2021", None),
        ("Vaccinated in January 2021", None),
    ],
)
def test_the_text_may_state_the_start(analyse, opening, days):
    assert analyse(f"{opening}. Seen on 10 Jan 2021.").times[-1].days == days


@pytest.mark.parametrize(
    ("sequel", "days"),
    [("She had a [E stroke]", 14), ("Her mother had a [E stroke]", None)],
)
def test_only_the_patients_own_story_carries_a_time_on(analyse, sequel, days):
    text = f"On 15 Mar 2021 she developed [E bleeding]. {sequel}."
    assert analyse(text, start_date="2021-03-01").entities[-1].onset_days == days


@pytest.mark.parametrize(("meta", "days"), [({}, 2), ({"start_date": "2020-11-01"}, None)])
def test_an_offset_counts_from_a_dose_whose_date_is_ambiguous(analyse, meta, days):
    document = analyse("Vaccinated on 01/05/2021. [E Fever] started 2 days later.", **meta)
    assert document.entities[0].onset_days == days
    assert [time.value for time in document.times] == [None, None]


def test_a_bad_start_date_is_reported_and_costs_no_report(analyse, caplog):
    [time] = analyse("Seen on 5 Jan 2021.", start_date="last spring").times
    assert (time.value, time.days) == ("2021-01-05", None)
    assert "start_date" in caplog.text


@pytest.mark.parametrize(
    ("start", "text"),
    [
        ("0001-01-01", "2 days before vax"),
        ("9999-12-31", "2 days after vax"),
        ("9999-12-31", "Jan 5"),
    ],
)
def test_the_calendar_has_ends(analyse, start, text):
    assert analyse(text, start_date=start).times[0].value is None


@st.composite
def expressions(draw):
    """Draw a match of any pattern, with any spacing and case."""
    sets, words = word_sets(), []
    pattern = draw(st.sampled_from([*LOOKALIKES, *(p for own in PATTERNS.values() for p in own)]))
    numbers = {
        "<number>": ["1.5", "0,25", "100", "1,000", "1.2.3"],
        "<long>": ["20141312", "31.2.2020"],
    }
    for item in pattern.split():
        if not item.endswith("?") or draw(st.booleans()):
            name = draw(st.sampled_from(item.strip("~?").split("|")))
            word = draw(st.sampled_from(sorted(sets.get(name, [name]))))
            word = draw(st.sampled_from(numbers.get(word, [word, word.upper(), word.title()])))
            words.append(word + draw(st.sampled_from([" ", " ", "", "\u200b"])))
    return "".join(words)


@settings(max_examples=200)
@given(st.lists(expressions() | st.text("0123456789/-.:٣é\ud800 ", max_size=8), max_size=4))
def test_times_are_ordered_slices(analyse, parts):
    document = analyse(" ".join(parts), start_date=START)
    ends = [0, *(time.end for time in document.times)]
    for time, previous_end in zip(document.times, ends, strict=False):
        assert previous_end <= time.start < time.end
        assert document.text[time.start : time.end] == time.text


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("[E Rash] 3 weeks after starting [M zorvalimab].", 21),
        ("[E Rash] 3 weeks after stopping [M zorvalimab].", None),
        ("[E Rash] 3 weeks after discontinuing [M zorvalimab].", None),
        ("[E Rash] 3 weeks after [M zorvalimab] was stopped.", None),
        ("[E Rash] 3 weeks after drug withdrawal.", None),
        ("[E Rash] 3 weeks after increasing the dose of [M zorvalimab].", None),
        ("She started [M zorvalimab]. Three weeks later she developed a [E rash].", 21),
        ("She stopped [M zorvalimab]. Three weeks later she developed a [E rash].", None),
        ("[M Zorvalimab] was stopped. Three weeks later she developed a [E rash].", None),
    ],
)
def test_time_since_a_drug_was_stopped_or_altered_is_no_onset(analyse, text, days):
    [event] = (one for one in analyse(text, start_date=START).entities if one.label == "AE")
    assert event.onset_days == days


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Admitted on 13 Jan 2021 with a [E rash] that began 3 days earlier.", 7),
        ("Seen on 13 Jan 2021 for a [E rash], which had started on 5 Jan 2021.", 2),
        ("Admitted on 13 Jan 2021 with a [E rash] that began several days earlier.", None),
        ("Admitted to the ward on 13 Jan 2021 with a [E rash].", None),
        ("On 13 Jan 2021 she was hospitalised for a [E rash].", None),
        ("She reported that on 13 Jan 2021 she developed a [E rash].", 10),
    ],
)
def test_the_day_of_a_visit_is_no_onset(analyse, text, days):
    assert analyse(text, start_date=START).entities[0].onset_days == days


@pytest.mark.parametrize("neighbour", ["Resolved", "Seen with", "As of"])
@pytest.mark.parametrize("text", ["[E Rash] on 5 Jan 2021", "5 Jan 2021 [E rash]"])
def test_onset_does_not_depend_on_the_reports_around_it(analyse_all, neighbour, text):
    document = analyse_all([neighbour, text, neighbour], start_date=START)[1]
    assert document.entities[0].onset_days == 2


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Shot on 5 Jan 2021. Seen at 930PM.", ["2021-01-05", "T21:30"]),
        ("Shot at 1030, rash at 1415 hrs.", ["T10:30", "T14:15"]),
        ("Seen JAN05, then Jan 05.", ["2005-01", "2021-01-05"]),
        ("Seen 4-10 May 2021, after dose 4 - 10 May 2021.", ["2021-05-04", "2021-05-10"]),
        ("For 1.5 hours, then for 2.5 hours.", ["PT1.5H", "PT2.5H"]),
        ("Fever for 2 days after vax.", ["P2D"]),
        ("CK peaked at 1250. Took immediate-release tablets once a day after meals.", []),
    ],
)
def test_wordings_that_look_alike_keep_their_own_values(analyse, text, values):
    assert [time.value for time in analyse(text, start_date=START).times] == values


@given(st.dates(date(1900, 1, 1), date(2099, 12, 31)), st.integers(-100, 200))
def test_the_calendar_agrees_with_pythons(analyse, start, shift):
    day = start + timedelta(shift)
    assume((day.month, day.day) != (2, 29))
    text = f"Seen on {day:%d %b}, that is, on {day:%d%b%y}."
    times = analyse(text, start_date=start.isoformat()).times
    assert [(time.value, time.days) for time in times] == [(day.isoformat(), shift)] * 2
