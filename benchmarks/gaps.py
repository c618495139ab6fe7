"""Hides a coded term in a quarter of VAERS test reports, and sees where the gaps table ranks it.

    python -m benchmarks.gaps [--split validation]

The term is drawn at random, so the narrative may not state it. A row is right only if it is the
hidden term: one that the coders really missed counts as wrong.
"""

import argparse
import random
from collections.abc import Sequence

from msgspec.structs import replace

from aetagger.cases.terms.term_model import TermModel
from aetagger.document import Document
from aetagger.formats.datasets.catalogue import data_folder
from aetagger.formats.reading import read_reports
from aetagger.formats.views.result_tables import Cell, Table
from aetagger.pipeline import Pipeline
from aetagger.summary.counts import summarize
from aetagger.taggers.report_coder import ReportCoder
from benchmarks.learned_coder import REMAINDERS, recent_reports, training_reports

OLD_YEAR = "reports/vaers/2005VAERSData.zip"
HIDDEN_SHARE, SEED = 0.25, 0
TOPS = (20, 100)


def event_gaps(reports: Sequence[Document]) -> list[tuple[Cell, Cell]]:
    rows = summarize(reports).gaps_by_report.rows
    return [(report, name) for report, kind, name, *_ in rows if kind == "event"]


def score(tagged: Sequence[Document]) -> list[Cell]:
    chance, changed, hidden = random.Random(SEED), [], {}
    for report in tagged:
        terms = list(report.meta.get("coded_events", ()))
        if len(terms) > 1 and chance.random() < HIDDEN_SHARE:
            hidden[report.id] = terms.pop(chance.randrange(len(terms)))
        changed.append(replace(report, meta=report.meta | {"coded_events": terms}))
    rows = event_gaps(changed)
    # A row is the hidden term's if only hiding it makes the row appear.
    before = set(event_gaps(tagged))
    right = [row[0] in hidden and row not in before for row in rows]
    found = {report for (report, _), is_right in zip(rows, right, strict=True) if is_right}
    precisions = [sum(right[:top]) / len(right[:top]) for top in (*TOPS, None)]
    return [len(tagged), len(before), len(hidden), len(rows), *precisions, len(found) / len(hidden)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=REMAINDERS, default="test")
    split = parser.parse_args().split
    recent, old = (
        [report for report in reports if int(report.id) % 5 == REMAINDERS[split]]
        for reports in (recent_reports(), read_reports(data_folder() / OLD_YEAR))
    )
    coder = TermModel.of(ReportCoder().fit(training_reports(split=split)))
    rows = [
        [name, *score(Pipeline.load("vaers", coder=own).run(reports))]
        for name, reports, own in [
            ("2020–21", recent, None),
            ("2020–21, with a coder", recent, coder),
            ("2005", old, None),
        ]
    ]
    header = ["Years", "Reports", "Rows, none hidden", "Hidden", "Rows"]
    header += [*(f"Precision, top {top}" for top in TOPS), "Precision, all", "Recall"]
    print(Table("", header, rows).render("markdown"))


if __name__ == "__main__":
    main()
