"""Prints the manual's review of the 2021 VAERS archive, with each count checked against the fields.

python -m benchmarks.worked_example
"""

from collections.abc import Callable
from typing import Any

from aetagger.cases.coding.coder import Coder
from aetagger.document import Document
from aetagger.formats.datasets.catalogue import data_folder
from aetagger.formats.reading import read_reports
from aetagger.formats.views.result_tables import Cell, Table, render_tables
from aetagger.pipeline import Pipeline
from aetagger.summary.counts import Summary, summarize
from aetagger.summary.reading_layout import onset_text, with_interval

BOXES = ("DIED", "L_THREAT", "HOSPITAL", "X_STAY", "DISABLE", "BIRTH_DEFECT")
PRODUCTS, EVENTS, SIGNALS = 2, 3, 3


def named(table: Table) -> list[dict[str, Any]]:
    return [dict(zip(table.header, row, strict=True)) for row in table.rows]


def ticks(*boxes: str) -> Callable[[Document], bool]:
    return lambda report: any(report.meta["columns"][box] == "Y" for box in boxes)


def coded_concepts(report: Document) -> set[str]:
    terms = report.meta.get("coded_events", [])
    return {concept.id for concept in Coder.load().code(terms, ["AE"] * len(terms)) if concept}


def products(summary: Summary, reports: list[Document]) -> Table:
    rows: list[list[Cell]] = []
    for row in named(summary.products)[:PRODUCTS]:
        own = [report for report in reports if row["Drug"] in report.meta.get("coded_drugs", ())]
        assert summary.report_ids(row["Drug"]) == [report.id for report in own]
        serious, died = (sum(map(test, own)) for test in (ticks(*BOXES), ticks("DIED")))
        rows.append([row["Drug"], row["Reports"], row["Serious"], serious, row["Fatal"], died])
    header = ["Product", "Reports", "Serious", "Ticked serious", "Fatal", "Ticked died"]
    return Table("", header, rows, summary.events.note)


def serious_events(summary: Summary, reports: list[Document]) -> Table:
    """The last column counts the row's reports to which the CDC's coders gave the same concept."""
    codes = {report.id: coded_concepts(report) for report in reports}
    rows: list[list[Cell]] = []
    for product in [row["Drug"] for row in named(summary.products)[:PRODUCTS]]:
        for row in [row for row in named(summary.events) if row["Drug"] == product][:EVENTS]:
            counts = row["Reports"], row["Fatal"], onset_text(row), row["With onset"]
            ids = summary.report_ids(product, row["Event"])
            agreed = sum(row["Event code"] in codes[id] for id in ids)
            rows.append([product, row["Event"], *counts, agreed])
    header = [
        "Product",
        "Event",
        "Reports",
        "Fatal",
        "Onset, days (Q1–Q3)",
        "With onset",
        "CDC too",
    ]
    return Table("", header, rows)


def signals(summary: Summary) -> Table:
    rows: list[list[Cell]] = [
        [
            row["Drug"],
            row["Event"],
            row["Reports"],
            with_interval(row, "ROR"),
            f"{row['IC025']:.2f}",
        ]
        for row in named(summary.signals)[:SIGNALS]
    ]
    return Table("", ["Product", "Event", "Reports", "ROR (95% CI)", "IC025"], rows)


def main() -> None:
    path = data_folder() / "reports/vaers/2021VAERSData.zip"
    reports = Pipeline.load("vaers").run(read_reports(path, keep_columns=BOXES))
    every, serious = summarize(reports), summarize(reports, serious=True)
    tables = [products(every, reports), serious_events(serious, reports), signals(every)]
    print(render_tables(tables, "markdown"))
    print(f"\nGaps: {len(every.gaps_by_report.rows)}. Signals: {len(every.signals.rows)}.")
    for name, summary in ("all ages", every), ("by age", summarize(reports, by="age")):
        deaths = [row for row in named(summary.signals) if row["Event"] == "Death"]
        print(f"Signals of death, {name}:", [(row.get("Age"), row["Drug"]) for row in deaths])


if __name__ == "__main__":
    main()
