"""Compares the first onset in each narrative with the NUMDAYS field of its VAERS report.

    python -m benchmarks.onset [-m MODEL] [--years 1993,1997]

The classifiers learned from TRAINING_YEARS, so by default the other years are scored.
"""

import argparse
from collections.abc import Iterable
from itertools import islice

from aetagger.document import Document
from aetagger.formats.datasets.catalogue import data_folder
from aetagger.formats.reading import read_reports
from aetagger.formats.views.result_tables import Cell, Table
from aetagger.pipeline import Pipeline
from resources.times import TRAINING_YEARS

# One report in this many is scored.
STRIDE = 4


def first_onset(document: Document) -> int | None:
    present = (entity for entity in document.entities if entity.assertion == "present")
    return min((one.onset_days for one in present if one.onset_days is not None), default=None)


def score(name: str, outcomes: list[tuple[int, int | None]]) -> list[Cell]:
    """Score pairs of NUMDAYS and first onset. Always saying day 1 is the baseline."""
    given = [(wanted, found) for wanted, found in outcomes if found is not None]
    close = sum(abs(wanted - found) <= 1 for wanted, found in given)
    exact = sum(wanted == found for wanted, found in given)
    guessed = sum(abs(wanted - 1) <= 1 for wanted, _ in given)
    shares = [count / len(given) for count in (close, exact, guessed)]
    return [name, len(outcomes), len(given) / len(outcomes), *shares]


def outcomes_of(reports: Iterable[Document], pipeline: Pipeline) -> list[tuple[int, int | None]]:
    """The pipeline never sees the answer: both onset fields are taken out first."""
    kept = [report for report in reports if report.meta.get("onset_days") is not None]
    answers = [report.meta.pop("onset_days") for report in kept]
    for report in kept:
        report.meta.pop("onset_date", None)
    return list(zip(answers, map(first_onset, pipeline.stream(kept)), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-m", "--model", default="vaers")
    parser.add_argument("--years", type=lambda years: years.split(","))
    arguments = parser.parse_args()
    pipeline = Pipeline.load(arguments.model, steps=("assertion", "timeline"))
    rows, everything = [], []
    for path in sorted(data_folder().glob("reports/vaers/*.zip")):
        year = path.name[:4]
        if year in arguments.years if arguments.years else year not in TRAINING_YEARS:
            outcomes = outcomes_of(islice(read_reports(path), 0, None, STRIDE), pipeline)
            rows.append(score(year, outcomes))
            everything += outcomes
    header = [
        "Year",
        "Reports",
        "Onset given",
        "Within a day",
        "Exact",
        "Always day 1: within a day",
    ]
    title = f"First onset against NUMDAYS, with the {arguments.model} model"
    print(Table(title, header, [*rows, score("all", everything)]).render("markdown"))


if __name__ == "__main__":
    main()
