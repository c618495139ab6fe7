from aetagger import summarize
from aetagger.document import Term


def gaps(documents, **options):
    return [tuple(row[:3]) for row in summarize(documents, **options).gaps_by_report.rows]


def test_a_gap_is_quoted(report, named):
    text = "[Shot:Vaccine], [pain:AE], [dyspnea:AE]. Then [nausea:AE] came. On [Tylenol:Drug]."
    fields = {"coded_drugs": ["ASPIRIN"], "coded_events": ["Dyspnoea", "Injection site pain"]}
    summary = summarize([report(text, "7", **fields), report(text, "8")])
    assert [
        (row["Report"], row["Name"], row["Sentence"]) for row in named(summary.gaps_by_report)
    ] == [
        ("7", "Nausea", "Then nausea came."),
        ("7", "Acetaminophen", "On Tylenol."),
    ]
    assert [(row[1], row[3]) for row in summary.gaps.rows] == [("Nausea", 1), ("Acetaminophen", 1)]


def test_a_remedy_is_no_gap(report):
    remedy = {"Tylenol": {"role": "treatment"}}
    assert not gaps([report("Took [Tylenol:Drug].", set=remedy, coded_drugs=["ASPIRIN"])])


def test_the_coders_own_word_is_learned_from_the_input(report):
    text = "[Bell's palsy:AE] and [nausea:AE]."
    usual = [report(text, coded_events=["Droopiness", "Nausea"])] * 8
    assert gaps([*usual, report(text, "x", coded_events=["Nausea"])]) == [
        ("x", "event", "Bell Palsy")
    ]


def test_an_event_that_only_goes_with_another_is_still_missed(report):
    text = "[Chills:AE] and [nausea:AE]."
    usual = [report(text, coded_events=["Chills", "Nausea"])] * 20
    missed = [report(text, id, coded_events=["Nausea"]) for id in "xyz"]
    assert gaps(usual + missed) == [(id, "event", "Chills") for id in "xyz"]


def test_what_coders_never_code_is_no_gap(report):
    assert not gaps([report("[Malaise:AE], [nausea:AE].", coded_events=["Nausea"])] * 8)


def test_serious_reports_come_first_and_then_the_surest(report):
    def missed(id, score, **fields):
        scores = {"fever": {"score": score}}
        return report("[Nausea:AE], [fever:AE]", id, set=scores, coded_events=["Nausea"], **fields)

    usual = [report("[Fever:AE]", coded_events=["Fever"])] * 50
    documents = [*usual, missed("x", 0.9), missed("y", 1.0), missed("z", 0.9, serious=True)]
    assert [id for id, *_ in gaps(documents)] == ["z", "y", "x"]
    assert [id for id, *_ in gaps(documents, serious=True)] == ["z"]


def test_a_learned_coders_terms_take_the_place_of_mentions(report):
    document = report("[Fever:AE] and a sore head.", "7", coded_events=["Running hot"])
    document.terms = [Term("Running hot", 0.99, 0, 5), Term("Head trouble", 0.99, 12, 21)]
    assert gaps([document]) == [("7", "event", "Head trouble")]


def test_a_follow_up_can_close_a_gap(report, named):
    first = report("Had [nausea:AE] and [rash:AE].", "7", coded_events=["Rash"])
    assert not gaps([first, report("", "7", coded_events=["Nausea"])])
    [row] = named(summarize([first, report("No news.", "7")]).gaps_by_report)
    assert row["Sentence"] == "Had nausea and rash."
