"""Scores the shipped models: the figures on their cards.

python -m benchmarks.models [--split validation]
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

import click

from aetagger import CRFTagger, Document, Entity, load_dataset, score_documents
from aetagger.evaluation.intervals import bootstrap_interval
from aetagger.formats.views.result_tables import Cell, Table, render_tables
from aetagger.resources.loader import model_path
from benchmarks.tasks import TASKS, Task, both_scores

SCORE_BANDS = (0, 0.5, 0.7, 0.9, 0.97, 1.001)


def unseen_recall(task: Task, gold: list[Document], found: list[Document]) -> float:
    """Return exact recall on mentions that the model's human-labelled corpora never label."""
    corpora = [other.corpus for other in TASKS if other.model == task.model]
    seen = {
        entity.text.lower()
        for corpus in corpora
        for split in ("train", "validation")
        for document in load_dataset(corpus, split)
        for entity in document.entities
    }
    unseen = [
        Document(one.text, [entity for entity in one.entities if entity.text.lower() not in seen])
        for one in gold
    ]
    return score_documents(unseen, found).recall


def in_capital_letters(document: Document) -> Document:
    """Upper-case only ASCII letters, which keeps the offsets."""
    text = re.sub("[a-z]+", lambda letters: letters[0].upper(), document.text)
    entities = [Entity(one.start, one.end, one.label) for one in document.entities]
    return Document(text, entities, annotated_labels=document.annotated_labels)


def calibration(gold: list[Document], found: list[Document]) -> Iterator[Cell]:
    """For each band of scores, yield the mean score and the share that is exactly right."""
    outcomes = [
        (entity.score or 0, (entity.start, entity.end, entity.label) in right)
        for truth, guess in zip(gold, found, strict=True)
        for right in [{(one.start, one.end, one.label) for one in truth.entities}]
        for entity in guess.entities
        if entity.label in (truth.annotated_labels or [entity.label])
    ]
    for low, high in pairwise(SCORE_BANDS):
        band = [outcome for outcome in outcomes if low <= outcome[0] < high]
        scores, hits = zip(*band, strict=True) if band else ((0,), (0,))
        yield f"{fmean(scores):.2f} / {fmean(hits):.2f} ({len(band)})"


def tables(split: str) -> Iterator[Table]:
    headline: list[Sequence[Cell]] = []
    by_label: list[Sequence[Cell]] = []
    bands: list[Sequence[Cell]] = []
    for task in TASKS:
        tagger, gold = CRFTagger.load(task.model), task.gold(split)
        found = tagger.predict(gold)
        exact, lenient = both_scores(gold, found)
        capitals = list(map(in_capital_letters, gold))
        in_capitals = score_documents(capitals, tagger.predict(capitals)).f1
        headline.append(
            [
                task.model,
                task.title,
                *(str(bootstrap_interval(gold, scores)) for scores in (exact, lenient)),
                unseen_recall(task, gold, found) if split == "test" else None,
                f"{in_capitals - exact.f1:+.3f}",
                f"{model_path(task.model).stat().st_size / 1e6:.1f}",
            ]
        )
        for label, counts in exact.by_label.items():
            ratios = counts.precision, counts.recall, counts.f1, lenient.by_label[label].f1
            by_label.append([task.model, task.corpus, label, counts.gold, *ratios])
        bands.append([task.model, task.title, *calibration(gold, found)])

    names = ["Model", "Data"]
    measures = ["Exact F1", "Lenient F1", "Recall, unseen", "In capitals", "MB"]
    yield Table("", [*names, *measures], headline)
    yield Table("", [*names, "Label", "Gold", "Precision", "Recall", "F1", "Lenient F1"], by_label)
    titles = [f"{low} to {min(high, 1)}" for low, high in pairwise(SCORE_BANDS)]
    yield Table("", [*names, *titles], bands)


@click.command(help=__doc__)
@click.option("--split", type=click.Choice(["validation", "test"]), default="test")
def main(split: str) -> None:
    click.echo(render_tables(tables(split), "markdown"))


if __name__ == "__main__":
    main()
