"""Scores links to drugs, given gold spans, against the nearest drug.

python -m benchmarks.links [--split validation]
"""

import argparse
from collections.abc import Sequence

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.steps import resolve_steps
from aetagger.formats.datasets.catalogue import SPLITS
from aetagger.formats.views.result_tables import Cell, Table, render_tables
from aetagger.labels import DRUGS
from resources.cases.corpora import linked_corpus

Heads = list[set[int]]  # each mention's drugs


def nearest_drugs(cases: CaseBatch) -> Heads:
    """Return the closest drug of each mention's sentence, or else of its report."""
    first, stop = cases.spans.first, cases.spans.stop
    drugs, sentences = cases.having(*DRUGS).nonzero()[0], cases.batch.sentence_ids[first]
    found = []
    for mention in range(len(first)):
        own = drugs[cases.reports[drugs] == cases.reports[mention]]
        gaps = np.maximum(first[own] - stop[mention], first[mention] - stop[own])
        found.append(
            set(own[np.lexsort((gaps, sentences[own] != sentences[mention]))[:1]].tolist())
        )
    return found


def link_scores(answers: Sequence[set[int]], found: Sequence[set[int]]) -> list[float]:
    """Return precision, recall and F1 over links."""
    hits = sum(len(right & given) for right, given in zip(answers, found, strict=True))
    wanted, given = sum(map(len, answers)), sum(map(len, found))
    return [hits / given, hits / wanted, 2 * hits / (wanted + given)]


def score_corpus(name: str, split: str) -> tuple[list[list[Cell]], list[list[Cell]]]:
    """Return the rows for a corpus's attributes, and for its events."""
    documents = linked_corpus(name, split)
    cases = CaseBatch.of_labelled(documents)
    gold: Heads = [set() for _ in cases.texts]
    for document, origin in zip(documents, cases.bounds.tolist(), strict=False):
        for link in document.relations:
            gold[origin + link.tail].add(origin + link.head)
    for step in resolve_steps(["assertion", "links"]):
        step(cases)
    ours: Heads = [set() for _ in cases.texts]
    for _, head, tail in cases.links.tolist():
        ours[tail].add(head)
    systems = {"aetagger": ours, "nearest drug": nearest_drugs(cases)}

    is_linked, sentences = (
        np.array(list(map(bool, gold))),
        cases.batch.sentence_ids[cases.spans.first],
    )
    several = np.bincount(sentences, cases.having(*DRUGS))[sentences] > 1
    attributes = is_linked & ~cases.having("event")
    attribute_rows: list[list[Cell]] = []
    for scope, chosen in (("all", attributes), ("several drugs", attributes & several)):
        rows = chosen.nonzero()[0]
        shares = [
            np.mean([bool(found[row]) and found[row] <= gold[row] for row in rows]).item()
            for found in systems.values()
        ]
        attribute_rows.append([name, scope, len(rows), *shares])
    events = (is_linked & ~attributes).nonzero()[0]
    event_rows: list[list[Cell]] = [
        [system, *link_scores([gold[row] for row in events], [found[row] for row in events])]
        for system, found in systems.items()
        if len(events)
    ]
    return attribute_rows, event_rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=SPLITS, default="test")
    split = parser.parse_args().split
    (phee, events), (maccrobat, _) = (score_corpus(name, split) for name in ("phee", "maccrobat"))
    header = ["Corpus", "Sentences", "Attributes", "aetagger", "Nearest drug"]
    tables = [
        Table("Attributes linked to a right drug and no wrong one", header, phee + maccrobat),
        Table("Event-drug links in PHEE", ["System", "Precision", "Recall", "F1"], events),
    ]
    print(render_tables(tables, "markdown"))


if __name__ == "__main__":
    main()
