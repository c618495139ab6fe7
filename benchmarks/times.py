"""Scores times, and their links to events given gold spans, on the FDA's corpus.

python -m benchmarks.times [--split validation]
"""

import argparse
from collections.abc import Sequence

import numpy as np

from aetagger.cases.times.examples import points_in_time
from aetagger.cases.times.finding import find_times
from aetagger.cases.times.timeline import build_timeline
from aetagger.document import Document, Time
from aetagger.formats.datasets.catalogue import SPLITS, load_dataset
from aetagger.formats.views.result_tables import Cell, Table, render_tables
from benchmarks.links import link_scores
from resources.time_labels import Timed, fda


def times_table(documents: Sequence[Document], timelines: Sequence[list[Time]]) -> Table:
    """Score the times found, by overlap. The labels write a month as its first day."""
    rows = []
    for kind in ("date", "relative", "duration", "time"):
        labelled = found = compared = agreed = given = confirmed = 0
        for document, times in zip(documents, timelines, strict=True):
            real = [time for time in document.times if time.kind not in ("age", "frequency")]
            for time in times:
                given += time.kind == kind
                confirmed += time.kind == kind and overlapping(time, real) is not None
            for time in (time for time in real if time.kind == kind):
                labelled += 1
                if match := overlapping(time, times):
                    found += 1
                    if time.value and match.value and kind in ("date", "relative"):
                        compared += 1
                        agreed += time.value.startswith(match.value)
        value = agreed / compared if compared else None
        rows.append([kind, labelled, confirmed / given, found / labelled, compared, value])
    header = ["Kind", "Labelled", "Precision", "Recall", "Both give a value", "Same value"]
    return Table("Times in the FDA corpus", header, rows)


def overlapping(time: Time, others: Sequence[Time]) -> Time | None:
    return next((one for one in others if one.start < time.end and one.end > time.start), None)


def time_links_table(gold: Timed) -> Table:
    """Score the links to the times that were found."""
    cases, points = gold.cases, gold.cases.get(points_in_time).indexes
    times, sentences = cases.batch.get(find_times), cases.batch.sentence_ids
    origins = times.first.searchsorted(cases.batch.document_bounds)
    answers, ours, nearest = [], [], []
    for event in cases.having("event").nonzero()[0].tolist():
        answers.append({int(points[point]) for point in gold.links[event]})
        index = cases.time_indexes[event]
        ours.append(set() if index is None else {int(origins[cases.reports[event]]) + index})
        first, stop = cases.spans.first[event], cases.spans.stop[event]
        own = points[sentences[times.first[points]] == sentences[first]]
        gaps = np.maximum(times.first[own] - stop, first - times.stop[own])
        nearest.append(set(own[gaps.argsort(kind="stable")[:1]].tolist()))
    rows: list[list[Cell]] = [
        ["aetagger", *link_scores(answers, ours)],
        ["nearest time in the sentence", *link_scores(answers, nearest)],
    ]
    return Table("Event-time links", ["System", "Precision", "Recall", "F1"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=SPLITS, default="test")
    split = parser.parse_args().split
    documents = load_dataset("vaers_fda", split)
    gold = fda(documents)
    build_timeline(gold.cases)
    print(
        render_tables(
            [times_table(documents, gold.cases.times), time_links_table(gold)], "markdown"
        )
    )


if __name__ == "__main__":
    main()
