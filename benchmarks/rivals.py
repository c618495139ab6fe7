"""Scores and times our CRFs beside a spaCy NER and a sklearn-crfsuite tagger, and plots GBS.

All but the shipped models learn from the human labels of the training split alone. The first run
takes about ten minutes. Trained systems and the rivals' answers are then kept in the cache: delete
a file there to make it again.
"""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from aetagger import CRFTagger, Document, Entity, read_corpus, write_documents
from aetagger.evaluation.intervals import bootstrap_interval
from aetagger.evaluation.scores import Scores
from aetagger.formats.views.result_tables import Cell, Table
from benchmarks.baseline import Baseline, training_split
from benchmarks.rivals_plot import Point, plot
from benchmarks.spacy_rival import CPU_SECONDS, SpacyRival
from benchmarks.speed import systems
from benchmarks.speed.measuring import (
    CHILD_ENVIRONMENT,
    Loader,
    Run,
    count_tokens,
    rate,
    time_calls,
)
from benchmarks.speed.setting import Setting
from benchmarks.tasks import TASKS, Task, both_scores
from benchmarks.vaers_systems import cached_systems

Rival = type[SpacyRival | Baseline]

CORPORA = ("vaers_gbs", "vaers_fda", "phee")
# Each rival's class, and the step by which its timed reports are thinned.
RIVALS: dict[str, tuple[Rival, int]] = {
    "spaCy NER": (SpacyRival, 10),
    "sklearn-crfsuite": (Baseline, 1),
}
_TIMED_REPORTS = 4_000
_NOTE = (
    f"Intervals are 95%. Speed is from text to spans with no later step, on one core, on "
    f"{_TIMED_REPORTS:,} VAERS reports that the process has not seen (a tenth of them for spaCy). "
    f"spaCy trained for about {CPU_SECONDS} CPU seconds a corpus, and may gain from more. "
    "The shipped models also learned from model-labelled text. On GBS, ours drop a time that is "
    "alone in its sentence, as its guideline asks; the rivals have no such rule."
)


class Result(NamedTuple):
    system: str
    exact: Scores
    lenient: Scores
    speed: int


def rival_answers(rival: Rival, task: Task, split: str, cache: Path) -> list[Document]:
    if not (path := cache / task.corpus / f"{rival.__name__}.{split}.jsonl").exists():
        gold = task.gold(split)
        documents = [
            Document(one.text, [Entity(*span) for span in spans], one.id)
            for one, spans in zip(gold, rival(cache, task.corpus).predict(gold), strict=True)
        ]
        write_documents(documents, path)
    return read_corpus(path)


def results(task: Task, split: str, setting: Setting) -> Iterator[Result]:
    gold = task.gold(split)

    def speed(loader: Loader, step: int = 1) -> int:
        reports = setting.mixed(_TIMED_REPORTS)[::step]
        return rate(count_tokens(reports), time_calls([loader], [reports], setting.repeats).item())

    for name, (rival, step) in RIVALS.items():
        loader = partial(_rival_run, rival, setting.cache, task.corpus)
        found = rival_answers(rival, task, split, setting.cache)
        yield Result(name, *both_scores(gold, found), speed(loader, step))

    if not (bare := setting.cache / task.corpus / "crf.model").exists():
        CRFTagger().fit(training_split(task.corpus)).save(bare)
    for name, model in (("CRFTagger()", str(bare)), (f"Shipped {task.model}", task.model)):
        scores = both_scores(gold, CRFTagger.load(model, steps=()).predict(gold))
        yield Result(name, *scores, speed(partial(systems.predict, model, steps=())))


def neural_points(cache: Path, gold: Sequence[Document]) -> list[Point]:
    return [
        Point(system.name, system.speed, system.mean_f1(gold), "aetagger, neural")
        for system in cached_systems(cache)
        if system.speed and system.name != "crf"
    ]


def _rival_run(rival: Rival, cache: Path, corpus: str) -> Run:
    return rival(cache, corpus).predict


@click.command(help=__doc__)
@click.argument("corpora", nargs=-1, type=click.Choice(CORPORA))
@click.option("--split", type=click.Choice(["validation", "test"]), default="test")
@click.option("--repeats", type=click.IntRange(1), default=1, help="Timings to take the median of.")
@click.option("--cache", type=click.Path(file_okay=False, path_type=Path), default="build/rivals")
@click.option(
    "--neural",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The cache of benchmarks.vaers_paper, to plot its systems too.",
)
@click.option(
    "--image",
    type=click.Path(dir_okay=False, path_type=Path),
    default="docs/images/accuracy_speed.png",
    show_default=True,
)
def main(
    corpora: Sequence[str], split: str, repeats: int, cache: Path, neural: Path | None, image: Path
) -> None:
    os.environ |= CHILD_ENVIRONMENT
    setting = Setting(cache=cache, repeats=repeats)
    rows: list[list[Cell]] = []
    for corpus in corpora or CORPORA:
        task = next(task for task in TASKS if task.corpus == corpus)
        gold, found = task.gold(split), list(results(task, split, setting))
        for system, exact, lenient, speed in found:
            intervals = (str(bootstrap_interval(gold, scores)) for scores in (exact, lenient))
            rows.append([task.title, system, *intervals, speed])
        if corpus == "vaers_gbs":
            points = [
                Point(system, speed, exact.f1, "Others" if system in RIVALS else "aetagger, CRF")
                for system, exact, _, speed in found
            ]
            plot([*points, *(neural_points(neural, gold) if neural else ())], split, image)
    header = ["Data", "System", "Exact F1", "Lenient F1", "Tokens a second"]
    click.echo(Table(f"On the {split} splits", header, rows, _NOTE).render("markdown"))


if __name__ == "__main__":
    main()
