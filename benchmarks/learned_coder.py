"""Scores and times the learned coder on VAERS: `python -m benchmarks.learned_coder`."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import click

from aetagger.cases.coding.coder import Coder
from aetagger.cases.terms.term_model import TermModel
from aetagger.document import Document, Term
from aetagger.evaluation.intervals import bootstrap_interval
from aetagger.evaluation.term_scores import score_terms
from aetagger.formats.datasets.catalogue import data_folder
from aetagger.formats.reading import read_reports
from aetagger.formats.views.result_tables import Cell, Table
from aetagger.formats.writing import write_documents
from aetagger.pipeline import Pipeline
from aetagger.taggers.coded_reports import coded_documents
from benchmarks.speed.measuring import time_command
from resources.unlabelled import excluded_ids

# A split's reports have this remainder of their ID mod 5.
REMAINDERS = {"test": 1, "validation": 2}
# Nearly all the recent reports from this ID on are of COVID-19 vaccines.
FIRST_COVID_ID = 920_000
SMALL_SET = 1_000


def recent_reports() -> Iterator[Document]:
    return read_reports(data_folder() / "reports/vaers_recent.jsonl.gz")


def training_reports(years: str = "2021", split: str = "test") -> list[Document]:
    """Return the recent reports and the archives that match `years`, less the held-out ones."""
    archives = sorted((data_folder() / "reports/vaers").glob(f"{years}VAERSData.zip"))
    held_out, excluded = {REMAINDERS["test"], REMAINDERS[split]}, excluded_ids()
    by_id = {report.id: report for report in chain(recent_reports(), read_reports(archives))}
    return [one for id, one in by_id.items() if int(id) % 5 not in held_out and id not in excluded]


def with_listed_terms(reports: Iterable[Document], names: Iterable[str]) -> list[Document]:
    """The baseline: code each present event against the list of terms."""
    tagged = Pipeline.load(terminology=Coder.of_names(names)).run(reports)
    for report in tagged:
        report.terms = [
            Term(concept.name, 1.0, event.start, event.end)
            for event in report.entities
            if event.label == "AE" and event.assertion == "present" and event.concept
            for concept in event.concept.parts or (event.concept,)
        ]
    return tagged


def figures(coded: Sequence[Document]) -> list[Cell]:
    """Return precision, recall and F1 on the reports of all vaccines, then F1 on all reports."""
    mixed = [report for report in coded if int(report.id) < FIRST_COVID_ID]
    scores = score_terms(mixed)
    f1 = bootstrap_interval(mixed, scores)
    return [scores.precision, scores.recall, str(f1), score_terms(coded).f1]


@click.command()
@click.option("--split", type=click.Choice(list(REMAINDERS)), default="test")
@click.option("--all-years", is_flag=True, help="Also learn from every archive: minutes more.")
def main(split: str, all_years: bool) -> None:
    gold = coded_documents(one for one in recent_reports() if int(one.id) % 5 == REMAINDERS[split])
    recent = training_reports(split=split)
    names = sorted({name for report in recent for name in report.meta.get("coded_events", ())})
    rows = [["A list of the terms", 0, *figures(with_listed_terms(gold, names)), None, None]]
    sets = {
        "A few recent reports": recent[:: len(recent) // SMALL_SET][:SMALL_SET],
        "Recent reports": recent,
    }
    if all_years:
        sets["All years"] = training_reports("*", split)

    with tempfile.TemporaryDirectory() as folder:
        corpus, coder = Path(folder, "reports.jsonl"), Path(folder, "my.coder")
        for name, reports in sets.items():
            write_documents(reports, corpus)
            cost = time_command("train-coder", corpus, "-o", coder)
            coded = Pipeline.load(steps=["assertion", TermModel.load(coder)]).run(gold)
            rows.append(
                [name, len(reports), *figures(coded), round(cost.cpu), round(cost.megabytes)]
            )
        other = Pipeline.load("vaers", steps=["assertion", TermModel.load(coder)]).run(gold)
        rows.append(["The same, beside the vaers tagger", None, *figures(other), None, None])
        year = data_folder() / "reports/vaers/2004VAERSData.zip"
        plain = time_command("tag", year, repeats=3).cpu
        with_coder = time_command("tag", year, "--coder", coder, repeats=3).cpu

    mixed = sum(int(report.id) < FIRST_COVID_ID for report in gold)
    title = f"{mixed:,} {split} reports of all vaccines, and all {len(gold):,} recent ones"
    header = ["Learned from", "Reports", "Precision", "Recall", "F1", "F1, all", "Seconds", "MB"]
    note = f"Tagging {year.name}: {plain:.2f} s, and {with_coder:.2f} s with the last coder."
    print(Table(title, header, rows, note).render("markdown"))


if __name__ == "__main__":
    main()
