"""Learning curves of adapted models, and of choosing reports against drawing them at random.

python -m benchmarks.adapting curves
python -m benchmarks.adapting choosing

Each base is adapted to the events of a corpus that it did not train on. Reports are drawn from the
training split, and models are scored on the test split.
"""

import logging
from collections.abc import Sequence
from time import process_time
from typing import NamedTuple

import click
import numpy as np
from tabulate import tabulate

from aetagger import CRFTagger, Document, load_dataset, score_documents
from aetagger.annotation.selection import choose_reports
from aetagger.formats.corpora.label_map import map_labels
from aetagger.taggers.base import Tagger
from aetagger.text.spans import labels_of

DRAWS = 4
SIZES = 10, 30, 60


class Task(NamedTuple):
    """`sentences` in a row stand for a report, where a corpus is cut into sentences."""

    title: str
    base: str
    corpus: str
    label_map: dict[str, str]
    sentences: int = 1

    def documents(self, split: str) -> list[Document]:
        documents = load_dataset(self.corpus, split)
        label_map = {label: self.label_map.get(label) for label in labels_of(documents)}
        return list(map_labels(documents, label_map))

    def reports(self) -> list[list[Document]]:
        documents = self.documents("train")
        starts = range(0, len(documents), self.sentences)
        return [documents[start : start + self.sentences] for start in starts]


_GBS_EVENTS = {"nervous_AE": "AE", "other_AE": "AE"}
TASKS = [
    Task("GBS", "faers", "vaers_gbs", _GBS_EVENTS, sentences=10),
    Task("PsyTAR", "vaers", "psytar", {"ADR": "AE", "WD": "AE"}, sentences=7),
    Task("PHEE", "vaers", "phee", {"AE": "AE"}, sentences=2),
    Task("FDA", "vaers-gbs", "vaers_fda", {"AE": "other_AE"}),
]


def _f1(tagger: Tagger, gold: Sequence[Document]) -> float:
    found = tagger.set_params(steps=()).predict(gold)
    return score_documents(gold, found, labels=labels_of(gold)).f1


def _drug_f1(tagger: Tagger) -> float:
    """Score drugs, doses and routes, none of which the adapting corpus labels."""
    names = {"Medication": "Medication", "Dosage": "Dosage", "Administration": "Route"}
    return _f1(tagger, Task("", "", "maccrobat", names).documents("test"))


def _words(documents: Sequence[Document]) -> list[int]:
    return [len(document.text.split()) for document in documents]


@click.group(help=__doc__)
def main() -> None:
    logging.disable(logging.WARNING)


@main.command()
def curves() -> None:
    rows = []
    for task in TASKS:
        reports, test = task.reports(), task.documents("test")
        row = [f"{task.title}, from {task.base}", f"{_f1(CRFTagger.load(task.base), test):.3f}"]
        for size in SIZES:
            results = []
            for draw in range(DRAWS):
                drawn = np.random.default_rng(draw).permutation(len(reports))[:size]
                training = [document for index in drawn for document in reports[index]]
                started = process_time()
                adapted = CRFTagger(base=task.base).fit(training)
                seconds = process_time() - started
                results.append((_f1(CRFTagger().fit(training), test), _f1(adapted, test), seconds))
            scratch_f1, adapted_f1, seconds = np.mean(results, axis=0)
            row.append(f"{scratch_f1:.3f} / {adapted_f1:.3f} in {seconds:.1f} s")
            if task.base == "faers" and size == 30:
                before, after = _drug_f1(CRFTagger.load("faers")), _drug_f1(adapted)
                click.echo(f"MACCROBAT drugs, doses and routes: {before:.3f}, then {after:.3f}")
        rows.append(row)
    headers = "Corpus", "Shipped", *(f"{size} reports: from nothing / adapted" for size in SIZES)
    click.echo(tabulate(rows, headers, "github", disable_numparse=True))


@main.command()
def choosing() -> None:
    """After 10 random reports, add chosen documents with as many words as random ones have."""
    rows = []
    for task in TASKS:
        documents, test = task.documents("train"), task.documents("test")
        base, results = CRFTagger.load(task.base), []
        for draw in range(DRAWS):
            pool = [documents[i] for i in np.random.default_rng(draw).permutation(len(documents))]
            first, pool = pool[: 10 * task.sentences], pool[10 * task.sentences :]
            tagger = CRFTagger(base=base).fit(first)
            chosen = choose_reports(pool, tagger, size=len(pool), labelled=first)
            for added in 10, 20:
                at_random = pool[: added * task.sentences]
                count = np.cumsum(_words(chosen)).searchsorted(sum(_words(at_random)), "right")
                parts = at_random, chosen[:count]
                results.append([_f1(CRFTagger(base=base).fit(first + one), test) for one in parts])
        means = np.mean(np.reshape(results, (DRAWS, -1)), axis=0)
        rows.append([task.title, *means])
    headers = "Corpus", "+10 at random", "+10 chosen", "+20 at random", "+20 chosen"
    click.echo(tabulate(rows, headers, "github", ".3f"))


if __name__ == "__main__":
    main()
