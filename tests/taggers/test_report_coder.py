"""Every report and term here is invented."""

import csv
import io
import pickle
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

from aetagger import CRFTagger, Document, InputError, ModelError, ReportCoder
from aetagger.cases.terms.term_model import TermModel
from aetagger.pipeline import Pipeline


def coded(text, *terms, **fields):
    return Document(text, meta={"coded_events": list(terms)}, **fields)


def names(coder, text):
    return {term.name for term in coder.predict([text])[0].terms}


def saved_content(coder, path):
    coder.save(path)
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as archive:
        return b" ".join(map(archive.read, archive.namelist())).lower()


@pytest.fixture(scope="module")
def reports(examples):
    with (examples / "coded_reports.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return [coded(row["narrative"], *row["house_codes"].split("; "), id=row["id"]) for row in rows]


@pytest.fixture(scope="module")
def coder(reports):
    return ReportCoder().fit(reports)


def test_it_learns_the_users_wordings(reports):
    assert ReportCoder().fit(reports[:36]).score(reports[36:]) > 0.85


def test_terms_come_best_first_with_their_evidence(coder):
    terms = coder.predict(["😷 Woke with nausea. Later a fever."])[0].terms
    assert {(one.name, one.start, one.end, one.text) for one in terms} == {
        ("Gut/Queasy", 12, 18, "nausea"),
        ("General/Heat", 28, 33, "fever"),
    }
    assert 1 >= terms[0].score >= terms[1].score >= coder.min_score


@pytest.mark.parametrize(
    "text",
    [
        "No fever.",
        "She denies nausea, headache or rash.",
        "Fever: no",
        "History of syncope.",
        "PMH: headaches, syncope",
        "Her mother had a rash.",
        "Told to call if she has a fever.",
        "The patient was seen in clinic the next morning.",
        "",
    ],
)
def test_what_did_not_happen_gives_no_term(coder, text):
    assert names(coder, text) == set()


def test_a_denial_gives_the_term_that_the_users_coders_gave_it(reports):
    texts = ["No bleeding since the dose.", "She has no bleeding.", "Denies bleeding."]
    coder = ReportCoder().fit([*reports, *(coded(text, "Blood/Dry") for text in texts * 2)])
    assert names(coder, "He has no bleeding. No fever.") == {"Blood/Dry"}
    assert names(coder, "He has bleeding.") == set()


def test_a_few_misread_denials_make_no_convention(reports):
    misread = [coded("No rash, nausea.", "Gut/Queasy")] * 5 + [coded("Denies nausea.")] * 5
    assert names(ReportCoder().fit(reports + misread), "No nausea.") == set()


def test_a_term_is_found_by_a_synonym_of_its_name(reports):
    extra = [coded(f"Had dyspnea on day {day}.", "Dyspnea") for day in range(3)]
    assert names(ReportCoder().fit([*reports, *extra]), "She had shortness of breath.") == {
        "Dyspnea"
    }


def test_the_file_keeps_no_word_of_a_single_case(reports, tmp_path):
    copied = "Mr Vantongeren had a rash. " + "He was seen in clinic the next morning. " * 5
    private = [
        coded("Mrs Quillfeather, Quillfeather, had a fever.", "General/Heat", "Quillfeather sign"),
        *(coded(f"Okonkwo-Blyth had nausea {n} times.", "Gut/Queasy", id="7") for n in range(4)),
        *(coded(copied, "Skin/Spots", id=f"copy {n}") for n in range(4)),
        *[coded("Ms Abernethy had a fever.", "General/Heat", id="cases:12")] * 4,
        *(coded(f"Had zorbitis on day {n}.", "Odd/Glow") for n in range(3)),
    ]
    content = saved_content(ReportCoder().fit(reports + private), tmp_path / "my.coder")
    assert b"zorbitis" in content
    for word in b"quillf", b"okonkw", b"blyth", b"vantong", b"abernet":
        assert word not in content
    stricter = ReportCoder(min_reports=4).fit(reports + private)
    assert b"zorbitis" not in saved_content(stricter, tmp_path / "my.coder")


def test_a_saved_or_pickled_coder_gives_the_same_terms(coder, reports, tmp_path):
    expected = coder.predict(reports)
    coder.save(tmp_path / "my.coder")
    loaded = ReportCoder.load(tmp_path / "my.coder")
    assert loaded.get_params() == coder.get_params()
    assert loaded.predict(reports) == pickle.loads(pickle.dumps(coder)).predict(reports) == expected


def test_equal_reports_give_equal_files(coder, reports, tmp_path):
    again = clone(coder).fit(
        [one.text for one in reports], [one.meta["coded_events"] for one in reports]
    )
    assert saved_content(again, tmp_path / "a") == saved_content(coder, tmp_path / "b")


def test_the_threshold_can_be_changed_after_fitting(coder, tmp_path):
    coder.save(tmp_path / "my.coder")
    ReportCoder.load(tmp_path / "my.coder", min_score=1).save(tmp_path / "strict.coder")
    assert names(ReportCoder.load(tmp_path / "strict.coder"), "Had a fever.") == set()


@pytest.mark.parametrize(("model", "steps"), [("faers", []), ("vaers", ["assertion"])])
def test_it_works_beside_any_tagger_and_steps(coder, model, steps):
    tagger = CRFTagger.load(model, steps=steps, coder=coder)
    report = tagger.tag("She had a fever, but no rash.")
    assert [term.name for term in report.terms] == ["General/Heat"]
    assert any(entity.assertion for entity in report.entities) == bool(steps)


def test_it_works_where_the_tagger_finds_nothing(coder):
    blind = replace(Pipeline.load(), min_score=1.0, coder=coder.term_model())
    report = blind.run(["Maybe nausea? No rash."])[0]
    assert (report.entities, [term.name for term in report.terms]) == ([], ["Gut/Queasy"])


@given(st.lists(st.sampled_from([*"😷İ\ud800\0\n,. ", "fever", "no ", " sore arm", "rash"])))
def test_evidence_is_a_slice_and_other_reports_change_nothing(coder, parts):
    text = "".join(parts)
    (alone,), among = coder.predict([text]), coder.predict(["No", text, "arm nausea"])
    assert alone.terms == among[1].terms
    assert all(term.text == text[term.start : term.end] != "" for term in alone.terms)


def test_it_can_be_tuned_by_scikit_learn(reports):
    search = GridSearchCV(ReportCoder(), {"min_score": [1.0, 0.4]}, cv=2).fit(reports)
    assert search.best_params_ == {"min_score": 0.4}


def test_two_reports_are_enough():
    coder = ReportCoder().fit(["Had a fever.", "Fever again."], [["Heat"], ["Heat"]])
    assert coder.classes_ == ["Heat"]
    assert names(coder, "A rash.") == set()


@pytest.mark.parametrize(
    ("options", "arguments", "message"),
    [
        ({}, [[]], "no report has coded terms"),
        ({}, [[""], [["Heat"]]], "has a narrative"),
        ({}, [["Had a fever."]], "--terms-column"),
        ({}, [["Had a fever."], [["Heat"]]], "too few"),
        ({}, [["Had a fever."], []], "1 reports but 0 lists"),
        ({}, [["Had a fever."], [[0, 1]]], "list of term names"),
        ({"min_reports": 1}, [[]], "min_reports"),
        ({"half_life": -1}, [[]], "half_life"),
        ({"min_score": 2}, [[]], "min_score"),
    ],
)
def test_what_cannot_be_learned_from_is_refused(options, arguments, message):
    with pytest.raises(InputError, match=message):
        ReportCoder(**options).fit(*arguments)


def test_it_must_be_fitted_or_loaded_from_a_coder(tmp_path):
    with pytest.raises(NotFittedError):
        ReportCoder().predict(["A rash."])
    with pytest.raises(InputError, match="coder must be"):
        TermModel.of(3)
    CRFTagger.load("vaers-gbs").save(tmp_path / "my.model")
    with pytest.raises(ModelError, match="not a coder"):
        ReportCoder.load(tmp_path / "my.model")
