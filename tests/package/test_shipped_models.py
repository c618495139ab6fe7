"""The shipped models on hard cases. All texts written here are invented."""

import csv
import io
import json
import zipfile
from pathlib import Path

import pytest

from aetagger import CRFTagger, Document, read_reports
from aetagger.labels import FAERS_LABELS
from aetagger.resources.loader import SHIPPED_MODELS, model_path
from benchmarks.tasks import TASKS, both_scores

LABELS = {
    "faers": FAERS_LABELS,
    "vaers": ("AE", "Vaccine", "Treatment", "Lab", "Status", "History", "Time", "Age"),
    "vaers-gbs": (
        "investigation",
        "nervous_AE",
        "other_AE",
        "procedure",
        "social_circumstance",
        "temporal_expression",
    ),
}

# The least exact and lenient F1 on each test split: just under the figures of docs/models.md.
LEAST_F1 = {
    ("vaers-gbs", "vaers_gbs"): (0.705, 0.81),
    ("vaers", "vaers_fda"): (0.675, 0.82),
    ("faers", "phee"): (0.645, 0.78),
    ("faers", "maccrobat"): (0.66, 0.81),
    ("faers", "vaers_fda"): (0.53, 0.80),
    ("faers", "psytar"): (0.665, 0.80),
}


@pytest.fixture(scope="module")
def faers():
    return CRFTagger.load()


@pytest.mark.parametrize("name", SHIPPED_MODELS)
def test_a_model_is_small_and_has_its_labels(name):
    assert model_path(name).stat().st_size < 8_000_000
    assert set(CRFTagger.load(name).labels_) == set(LABELS[name])


@pytest.mark.usefixtures("data_folder")
@pytest.mark.parametrize("task", TASKS, ids=lambda task: f"{task.model} on {task.corpus}")
def test_a_model_keeps_its_published_f1(task):
    gold = task.gold("test")
    exact, lenient = both_scores(gold, CRFTagger.load(task.model, steps=()).predict(gold))
    least_exact, least_lenient = LEAST_F1[task.model, task.corpus]
    assert exact.f1 >= least_exact
    assert lenient.f1 >= least_lenient


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("😷 fever after shot", {"fever": "AE"}),
        ("İlaç: 50 µg, 39°C fever", {"fever": "AE"}),
        ("aspirin81mg", {"aspirin": "Medication", "81mg": "Dosage"}),
        ("rash/fever;NO cough", {"rash": "AE", "fever": "AE", "cough": "AE"}),
        ("severe chest\npain at night", {"chest\npain": "AE"}),
        ("No fever\nrash on arms\nvomiting x3", {"fever": "AE", "rash": "AE", "vomiting": "AE"}),
        ("AFTER TAXOL, ALL JOINTS HURT", {"TAXOL": "Medication"}),
        ("Started zorvalimab 10 mg IV.", {"zorvalimab": "Medication", "10 mg": "Dosage"}),
        ("Took 0,5 mg, then 1,000 mg.", {"0,5 mg": "Dosage", "1,000 mg": "Dosage"}),
        ("Digoxin .125 mg daily.", {".125 mg": "Dosage"}),
        ("Vitamin D 50 000 IU weekly.", {"50 000 IU": "Dosage"}),
        ("Took one and a half tablets of sertraline.", {"one and a half tablets": "Dosage"}),
        ("Humira 40 mg SC EOW.", {"SC": "Route", "EOW": "Frequency"}),
        ("Bisoprolol 5 mg 1-0-0.", {"1-0-0": "Frequency"}),
        ("Warfarin 5 mg on Mondays and Thursdays.", {"Thursdays": "Frequency"}),
        ("He took ASA and APAP and had a GIB.", {"APAP": "Medication", "GIB": "AE"}),
        ("She took amoxi-\ncillin and had a rash.", {"amoxi-\ncillin": "Medication"}),
        ("She developed flushing and bronchospasm.", {"flushing": "AE", "bronchospasm": "AE"}),
        ("On Singulair he said he wanted to kill himself.", {"kill himself": "AE"}),
        ("I switched to generic levothyroxine and it does not work.", {"not work": "AE"}),
        ("The Dupixent pen jammed.", {"Dupixent": "Medication", "jammed": "AE"}),
        ("68M w/ AF on Pradaxa, admitted with melena.", {"AF": "Indication", "melena": "AE"}),
        ("He received Herpes zoster (Shingrix) in May.", {"Herpes zoster": "Medication"}),
        ("Sore calves,no energy,trouble sleeping", {"calves": "AE", "energy": "AE", "sleep": "AE"}),
        ("Past medical history:\n- asthma\n- epilepsy", {"asthma": "OSSD", "epilepsy": "OSSD"}),
    ],
)
def test_each_mention_lies_in_an_entity_of_its_own(faers, text, expected):
    entities = faers.tag(text).entities
    for mention, label in expected.items():
        (holder,) = [one for one in entities if mention in one.text]
        assert (holder.label, holder.text) == (label, text[holder.start : holder.end])
        assert [other for other in expected if other in holder.text] == [mention]


@pytest.mark.parametrize(
    "text",
    [
        "The prescription was dispensed on Monday.",
        "Last menstrual period was 05-Mar-2022.",
        "The events were considered serious due to being medically significant.",
    ],
)
def test_a_reports_formalities_are_no_events(faers, text):
    assert faers.tag(text).entities == []


def test_a_word_in_capitals_is_not_taken_for_an_acronym(faers):
    for entity in faers.tag("AFTER TAXOL, ALL JOINTS HURT").entities:
        assert entity.text != "ALL"
        assert entity.concept is None or "leuk" not in entity.concept.name.lower()


def test_line_ends_in_a_file_count(command):
    Path("report.txt").write_bytes(b"Took aspirin.\r\nRash next day.")
    entities = json.loads(command("tag", "report.txt"))["entities"]
    assert (15, 19, "AE") in [(one["start"], one["end"], one["label"]) for one in entities]


def test_a_report_without_a_narrative_says_so(faers):
    tagged = faers.tag(Document("CASE EVENT DATE: 20140312", meta={"no_narrative": True}))
    assert (tagged.entities, tagged.times, tagged.meta) == ([], [], {"no_narrative": True})


def test_a_megabyte_without_a_full_stop_is_tagged_to_its_end(faers):
    text = "took aspirin then had fever " * 36_000
    digits, brackets, run_on = faers.predict(["7" * 100_000, "(" * 50_000 + ")" * 50_000, text])
    assert (len(digits.text), len(brackets.text)) == (100_000, 100_000)
    assert run_on.entities[-1].end > len(text) - 30


def test_every_vaers_report_comes_out_in_order_with_true_offsets(data_folder):
    pipeline = CRFTagger.load("vaers").pipeline()
    archives = sorted(data_folder.glob("reports/vaers/*.zip"))
    if not archives:  # CI checks that they are there, with resources.manifest
        pytest.skip("the data folder has no VAERS archives")
    for path in archives:
        with zipfile.ZipFile(path) as archive:
            (name,) = [name for name in archive.namelist() if name.upper().endswith("DATA.CSV")]
            table = io.StringIO(archive.read(name).decode("latin-1"), newline="")
        mentions = 0
        rows = list(csv.DictReader(table))
        for row, report in zip(rows, pipeline.stream(read_reports(path)), strict=True):
            assert report.id == row["VAERS_ID"]
            assert report.text == row["SYMPTOM_TEXT"] or not row["SYMPTOM_TEXT"].isascii()
            for found in [*report.entities, *report.times]:
                assert found.text == report.text[found.start : found.end] != ""
            mentions += len(report.entities)
        assert mentions > len(rows)


def test_results_do_not_depend_on_what_was_tagged_before(data_folder):
    reports = list(read_reports(data_folder / "reports/vaers/2005VAERSData.zip"))[:6000]
    forwards = CRFTagger.load().predict(reports)
    backwards = CRFTagger.load().predict(reports[::-1])[::-1]
    assert [one.id for one, other in zip(forwards, backwards, strict=True) if one != other] == []
