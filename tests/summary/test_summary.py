import pytest

from aetagger import Document, InputError, summarize
from aetagger.document import Concept

PFIZER, MODERNA = "COVID19 (COVID19 (PFIZER-BIONTECH))", "COVID19 (COVID19 (MODERNA))"


@pytest.fixture(scope="module")
def reports(report):
    def headache(days):
        return {"headache": {"onset_days": days}}

    text = "[Aspirin:Drug], then [headache:AE]"
    return [
        report(f"{text} and more [headaches:AE].", "a", set=headache(1), age=70, sex="male"),
        report(
            f"{text}, no [fever:AE].", "b", set=headache(2) | {"fever": {"assertion": "negated"}}
        ),
        report(f"{text} and [=glorp:AE].", "c", set=headache(10), seriousness=["hospitalisation"]),
        report(f"{text} and [nausea:AE].", "a", set=headache(3), follow_up=2, outcome="fatal"),
        report("[Aspirin:Drug] did no harm.", "d", age=1.5, received_date="2020-05-01"),
        report("[Warfarin:Drug], then [nausea:AE].", "e", age=66),
        report("Had [nausea:AE].", "f"),
    ]


@pytest.fixture(scope="session")
def counts(named):
    def counts(summary, *columns):
        rows = named(summary.events)
        return {(r["Drug"], r["Event"]): tuple(r[c] for c in columns or ["Reports"]) for r in rows}

    return counts


def test_counts_are_by_report(reports, counts):
    summary = summarize(iter(reports))
    assert counts(summary, "Drug reports", "Reports", "Serious", "Fatal") == {
        ("Aspirin", "Headache"): (4, 3, 2, 1),
        ("Aspirin", "Death"): (4, 1, 1, 1),
        ("Aspirin", "Nausea"): (4, 1, 1, 1),
        ("Warfarin", "Nausea"): (1, 1, 0, 0),
        ("(no drug named)", "Nausea"): (1, 1, 0, 0),
    }
    assert summary.events.rows[0][:8] == ["Aspirin", "D001241", 4, "Headache", "D006261", 3, 2, 3]
    assert counts(summary, "Onset Q1", "Onset Q3")["Aspirin", "Headache"] == (1.5, 6)
    assert summary.products.rows[0] == ["Aspirin", "D001241", 4, 2, 1]
    assert [(row[0], row[3], row[4]) for row in summary.uncoded.rows] == [("Aspirin", "=glorp", 1)]
    assert "Reports: 6. Follow-ups merged by ID: 1. Serious: 2. Fatal: 1." in summary.events.note
    assert "not its risk" in str(summary)


@pytest.mark.parametrize("options", [{}, {"serious": True}, {"pool": "ingredient"}])
def test_every_count_leads_to_its_reports(reports, named, options):
    summary = summarize(reports, **options)
    behind = named(summary.reports)
    for row in named(summary.events) + named(summary.uncoded):
        pair = row["Drug"], row.get("Event") or row["Wording"]
        own = [one for one in behind if (one["Drug"], one["Event"]) == pair]
        assert [one["Report"] for one in own] == summary.report_ids(*pair)
        assert len(own) == row["Reports"]
        assert sum(one["Serious"] == "yes" for one in own) == row["Serious"]
    for drug, _, total, *_ in summary.products.rows:
        assert len(summary.report_ids(drug)) == total
        assert len({one["Report"] for one in behind if one["Drug"] == drug}) == total


def test_options(reports, counts):
    assert list(counts(summarize(reports, assertions=["negated"]))) == [("Aspirin", "Fever")]
    assert summarize(reports, serious=True).products.rows == [["Aspirin", "D001241", 2, 2, 1]]
    strata = {
        by: [
            (row[0], row[3])
            for row in summarize(reports, by=by).products.rows
            if row[1] == "Aspirin"
        ]
        for by in ("age", "sex", "year")
    }
    assert strata == {
        "age": [("under 2", 1), ("65 and over", 1), ("not given", 2)],
        "sex": [("male", 1), ("not given", 3)],
        "year": [("2020", 1), ("not given", 3)],
    }


def test_top_never_cuts_a_death(report, counts):
    common = report("[Aspirin:Drug]: [headache:AE], [nausea:AE], [fever:AE].")
    summary = summarize([common, common, report("[Aspirin:Drug]", outcome="fatal")], top=2)
    assert [event for _, event in counts(summary)] == ["Fever", "Death"]


def test_only_suspects_head_events(report, counts):
    document = report(
        "[metformin:Drug], [aspirin:Drug] [nausea:AE], [warfarin:Drug] [fever:AE]. [Cough:AE].",
        set={"metformin": {"role": "concomitant"}},
        links=[("event", "aspirin", "nausea"), ("event", "warfarin", "fever")],
    )
    other = report("[Digoxin:Drug] gave [nausea:AE].")
    found = counts(summarize([document, other]), "Other reports", "Other reports with the event")
    assert found == {
        # The first report is Warfarin's and Aspirin's own, so it is never among their others.
        ("Aspirin", "Nausea"): (1, 1),
        ("Aspirin", "Cough"): (1, 0),
        ("Warfarin", "Fever"): (1, 0),
        ("Warfarin", "Cough"): (1, 0),
        ("Digoxin", "Nausea"): (1, 1),
    }


def test_a_report_is_in_one_cell_of_its_table(report, counts):
    links = [("event", "aspirin", "nausea")]
    both = report("[Warfarin:Drug]; [aspirin:Drug] gave [nausea:AE].", links=links)
    summary = summarize([both, report("[Warfarin:Drug] gave [nausea:AE]."), report("Well.")])
    columns = "Drug reports", "Reports", "Other reports", "Other reports with the event"
    assert counts(summary, *columns)["Warfarin", "Nausea"] == (2, 1, 1, 0)


def test_vaccines_are_kept_apart_unless_pooled(report):
    vaers = [
        report("[Fever:AE]", coded_drugs=[name], vaccine_types=["COVID19"])
        for name in (PFIZER, PFIZER, MODERNA)
    ]
    vaers.append(report("[Comirnaty:Vaccine], then [fever:AE]"))
    assert [row[:3:2] for row in summarize(vaers).products.rows] == [[PFIZER, 3], [MODERNA, 1]]
    [pooled] = summarize(vaers, pool="type").products.rows
    assert pooled[:3:2] == ["COVID-19 Vaccines", 4]


def test_a_combination_is_pooled_under_each_ingredient(report, counts):
    first, second = report("[Zorva:Drug] [fever:AE]"), report("[Aspirin:Drug] [fever:AE]")
    parts = second.entities[0].concept, Concept("2", "Zorvine", "own", "1")
    first.entities[0].concept = Concept("1", "Aspirin + Zorvine", "own", "1", parts=parts)
    assert len(summarize([first, second]).products.rows) == 2
    assert counts(summarize([first, second], pool="ingredient")) == {
        ("Aspirin", "Fever"): (2,),
        ("Zorvine", "Fever"): (1,),
    }


def test_signals_are_the_worked_example(report, named):
    cells = {
        "[Aspirin:Drug] [fever:AE]": 20,
        "[Aspirin:Drug] [nausea:AE]": 80,
        "[Warfarin:Drug] [fever:AE]": 10,
        "[Warfarin:Drug] [nausea:AE]": 390,
    }
    summary = summarize(one for text, n in cells.items() for one in [report(text)] * n)
    [signal] = named(summary.signals)
    assert (signal["Drug"], signal["Event"]) == ("Aspirin", "Fever")
    measures = [signal[name] for name in ("PRR", "ROR", "IC")]
    assert measures == pytest.approx([8, 9.75, 1.6571], rel=1e-4)  # log2(20.5 / 6.5)


@pytest.mark.parametrize(
    ("ids", "reports"),
    [
        (["", ""], 2),
        (["N/A", "N/A"], 2),
        (["cases:1", "cases:1"], 2),
        (["1", "2", "1"], 2),
        (["1", "2", "3", "1", "2"], 5),
        (["0", "1", "2", "0", "1", "2"], 6),
        (["US-1", "US-2", "US-1", "US-2"], 2),
    ],
)
def test_which_ids_are_one_report(report, ids, reports):
    documents = [report(f"[Aspirin:Drug] {n} \ud800", id) for n, id in enumerate(ids)]
    assert summarize(documents).products.rows[0][2] == reports


def test_a_numbered_table_that_is_given_twice_counts_once(report):
    table = [report(f"[Aspirin:Drug] {id}", id) for id in "123"]
    assert summarize(table * 2).products.rows[0][2] == 3


def test_deaths_are_found_in_reports_that_were_saved_without_facts(marked, counts):
    saved = marked("He died two days after starting [zorvalimab:Drug].", id="1")
    assert counts(summarize([saved]), "Fatal") == {("zorvalimab", "Death"): (1,)}
    assert not saved.facts


def test_brands_that_were_saved_under_their_type_are_told_apart(marked):
    saved = [marked(f"She had [{brand}:Vaccine].") for brand in ("Comirnaty", "Spikevax")]
    for document in saved:
        document.entities[0].concept = Concept("D000086663", "COVID-19 Vaccines", "MeSH", "2024")
    assert [row[2] for row in summarize(saved).products.rows] == [1, 1]
    assert saved[0].entities[0].concept.name == "COVID-19 Vaccines"


def test_nothing_to_count():
    assert "Reports: 0." in str(summarize([]))
    assert "With no narrative: 1." in str(summarize([Document("", meta={"no_narrative": True})]))


@pytest.mark.parametrize(
    ("documents", "options"),
    [
        (["text"], {}),
        (Document("text"), {}),
        ([], {"assertions": "present"}),
        ([], {"top": 0}),
        ([], {"pool": "class"}),
        ([], {"by": "state"}),
    ],
)
def test_bad_arguments(documents, options):
    with pytest.raises(InputError):
        summarize(documents, **options)


def test_a_terminology_may_be_a_path(report, tmp_path):
    terms = tmp_path / "terms.csv"
    terms.write_text("code,term\n17,Zorvalimab\n")
    summary = summarize([report("[Rash:AE]", coded_drugs=["ZORVALIMAB"])], terminology=terms)
    assert summary.events.rows[0][:2] == ["Zorvalimab", "17"]
