"""Scores links, given gold spans, against the nearest drug and the nearest time; and times.

python -m benchmarks.times [--split validation]
"""

import argparse
from collections.abc import Sequence

import numpy as np

from aetagger.cases.times.runs import FIRST, ROLE, SENTENCE, STOP, TEXT
from aetagger.cases.times.timeline import build_timeline, time_table
from aetagger.cases.times.word_marks import EVENT, PLAIN
from aetagger.document import Time
from aetagger.formats.datasets.catalogue import SPLITS, load_dataset
from aetagger.formats.views.result_tables import Cell, Table, render_tables
from aetagger.kernels import Ints
from resources.times import Gold


def nearest(mention: Ints, runs: Ints, allowed: np.ndarray, *, same: int) -> set[int]:
    """Return the closest allowed run that shares the column `same`. The earlier wins a tie."""
    rows = (allowed & (runs[:, same] == mention[same])).nonzero()[0]
    gaps = np.maximum(runs[rows, FIRST] - mention[STOP], mention[FIRST] - runs[rows, STOP])
    return {int(rows[gaps.argmin()])} if len(rows) else set()


def link_scores(answers: Sequence[set[int]], found: Sequence[set[int]]) -> list[float]:
    """Return precision, recall and F1 over links."""
    hits = sum(len(right & given) for right, given in zip(answers, found, strict=True))
    wanted, given = sum(map(len, answers)), sum(map(len, found))
    return [hits / given, hits / wanted, 2 * hits / (wanted + given)]


def times_table(gold: Gold) -> Table:
    """Score the times found, by overlap. The labels write a month as its first day."""
    build_timeline(gold.cases)
    timelines = gold.cases.times
    rows = []
    for kind in ("date", "relative", "duration", "time"):
        labelled = found = compared = agreed = given = confirmed = 0
        for document, times in zip(gold.documents, timelines, strict=True):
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


def time_links_table(gold: Gold) -> Table:
    mentions, times = gold.scene.mentions, time_table(gold.scene)
    build_timeline(gold.cases)
    events = (mentions[:, ROLE] == EVENT).nonzero()[0]
    origins = times[:, TEXT].searchsorted(mentions[events, TEXT]).tolist()
    chosen = gold.cases.time_indexes[events]
    points = times[:, ROLE] != PLAIN
    systems = {
        "aetagger": [
            set() if time is None else {origin + time}
            for origin, time in zip(origins, chosen, strict=True)
        ],
        "nearest time in the sentence": [
            nearest(mentions[row], times, points, same=SENTENCE) for row in events
        ],
    }
    answers = [gold.times[row] for row in events]
    rows: list[list[Cell]] = [[name, *link_scores(answers, one)] for name, one in systems.items()]
    return Table(
        "Event-time links in the FDA corpus", ["System", "Precision", "Recall", "F1"], rows
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=SPLITS, default="test")
    split = parser.parse_args().split
    fda = Gold.of(load_dataset("vaers_fda", split))
    print(render_tables([times_table(fda), time_links_table(fda)], "markdown"))


if __name__ == "__main__":
    main()
