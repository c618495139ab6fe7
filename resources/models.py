"""Rebuilds a shipped CRF by distillation.

    python -m resources.models faers --work FOLDER --encoder SMALL --encoder BASE

Each stage leaves its result in the work folder and is skipped when that is there, so the teachers
can run on a machine with a GPU (`--until taught`) and the student elsewhere.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
from joblib import Parallel, delayed

from aetagger import (
    CRFTagger,
    Document,
    TransformerTagger,
    load_dataset,
    read_corpus,
    write_documents,
)
from aetagger.distilling.augmentation import copies
from aetagger.distilling.distill import GOLD_COPIES, trained
from aetagger.distilling.pseudo_labels import teach, unlabelled
from aetagger.distilling.sentence_selection import pick_sentences
from aetagger.distilling.student import STUDENT_FEATURES, train_student
from aetagger.models.ensemble import AverageModel
from aetagger.resources.loader import model_path
from resources.faers_corpus import bc5cdr, fda, maccrobat, phee, with_listed_drugs
from resources.model_labelled.corpus import invented_narratives, labelled_reports
from resources.unlabelled import raw_reports

Documents = list[Document]


@dataclass(frozen=True)
class Recipe:
    """`corpus` trains the teachers, who label `sentences`. The student sees those and `gold`."""

    corpus: Callable[[], Documents]
    sentences: Callable[[], Documents]
    gold: Callable[[], Documents]
    epochs: int
    batch_size: int
    student: CRFTagger
    dropout: float = 0.0


def _picked(reports: Documents, like: Documents, count: int, held_out: Documents) -> Documents:
    texts, wanted, evaluation = ([one.text for one in part] for part in (reports, like, held_out))
    return unlabelled(pick_sentences(texts, wanted, count, evaluation=evaluation))


def _one_corpus(name: str, epochs: int, batch_size: int, *, drop_lone_times: bool) -> Recipe:
    def corpus() -> Documents:
        return load_dataset(name, "train") + load_dataset(name, "validation")

    return Recipe(
        corpus,
        lambda: _picked(list(raw_reports()), corpus(), 260_000, load_dataset(name, "test")),
        lambda: copies(corpus(), GOLD_COPIES),
        epochs,
        batch_size,
        CRFTagger(features=STUDENT_FEATURES, drop_lone_times=drop_lone_times),
    )


def _model_labelled() -> Documents:
    return labelled_reports() + invented_narratives()


def _faers_corpus() -> Documents:
    corpora = phee, fda, maccrobat, bc5cdr
    return [one for corpus in corpora for one in corpus("train")] + _model_labelled()


def _faers_sentences() -> Documents:
    """Take every recent report, since those are most like today's, and the best of the old."""
    splits = "validation", "test"
    held_out = [
        one for corpus in (phee, fda, maccrobat) for split in splits for one in corpus(split)
    ]
    reports = list(raw_reports())
    recent = [one for one in reports if int(one.id) >= _FIRST_RECENT_REPORT]
    old = [one for one in reports if int(one.id) < _FIRST_RECENT_REPORT]
    like = _model_labelled() + fda("train")
    return _picked(recent, like, 100_000, held_out) + _picked(old, like, 80_000, held_out)


def faers_gold(splits: Sequence[str] = ("train", "validation")) -> Documents:
    """Repeat each corpus until it can be heard beside the teachers' sentences."""

    def whole(corpus: Callable[[str], Documents]) -> Documents:
        return [one for split in splits for one in corpus(split)]

    return [
        *copies(with_listed_drugs(whole(phee)), 12),
        *copies(whole(maccrobat), 8),
        *copies(whole(fda), 3),
        *copies(_model_labelled(), 10),
    ]


_FIRST_RECENT_REPORT = 800_000
RECIPES = {
    "vaers-gbs": _one_corpus("vaers_gbs", 15, 16, drop_lone_times=True),
    "vaers": _one_corpus("vaers_fda", 14, 32, drop_lone_times=False),
    "faers": Recipe(
        _faers_corpus,
        _faers_sentences,
        faers_gold,
        8,
        32,
        CRFTagger(features=STUDENT_FEATURES, c1=0.02, c2=2.0),
        dropout=0.15,
    ),
}


def _staged(file: Path, make: Callable[[], Documents]) -> Documents:
    if not file.exists():
        write_documents(make(), file)
    return read_corpus(file)


def _train_teacher(teacher: TransformerTagger, corpus: Documents, folder: Path) -> None:
    trained(teacher, corpus, folder)


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(list(RECIPES)))
@click.option("--work", type=Path, required=True, help="A folder outside the repository.")
@click.option("--encoder", "encoders", multiple=True, help="An adapted encoder for teachers.")
@click.option("--seeds", default=3, help="Teachers for each encoder.")
@click.option("--jobs", default=1, help="Teachers to train at once.")
@click.option("--until", type=click.Choice(["picked", "taught"]))
def main(name: str, work: Path, encoders: list[str], seeds: int, jobs: int, until: str) -> None:
    recipe, folder = RECIPES[name], work / name
    folder.mkdir(parents=True, exist_ok=True)
    corpus = _staged(folder / "corpus.jsonl.gz", recipe.corpus)
    sentences = _staged(folder / "picked.jsonl.gz", recipe.sentences)
    if until == "picked":
        return

    def taught_by_average() -> Documents:
        teachers = [
            TransformerTagger(
                encoder=encoder, seed=seed, epochs=recipe.epochs, batch_size=recipe.batch_size
            )
            for encoder in encoders
            for seed in range(seeds)
        ]
        Parallel(jobs)(delayed(_train_teacher)(teacher, corpus, folder) for teacher in teachers)
        average = AverageModel([trained(teacher, corpus, folder).model_ for teacher in teachers])
        return teach(average, sentences, progress=True)

    taught = _staged(folder / "taught.jsonl.gz", taught_by_average)
    if until == "taught":
        return
    lessons = recipe.gold() + taught
    student = train_student(lessons, recipe.student, dropout=recipe.dropout, progress=True)
    student.save(model_path(name))


if __name__ == "__main__":
    main()
