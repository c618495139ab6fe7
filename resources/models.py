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
from aetagger.distilling.distill import GOLD_COPIES, trained
from aetagger.distilling.picking import pick_sentences
from aetagger.distilling.student import STUDENT_FEATURES, train_student
from aetagger.distilling.teaching import teach, unlabelled
from aetagger.formats.datasets import raw_reports
from aetagger.models.ensemble import AverageModel
from aetagger.resources.loader import model_path
from resources.faers_corpus import abstracts, faers_corpus
from resources.model_labelled.corpus import invented_narratives, labelled_reports

Documents = list[Document]


@dataclass(frozen=True)
class Recipe:
    """`corpus` trains teachers and student. `lessons` gives texts that only the student sees."""

    corpus: Callable[[], Documents]
    lessons: Callable[[Documents], Documents]
    epochs: int
    batch_size: int
    drop_lone_times: bool = False


def _both_splits(name: str) -> Documents:
    return load_dataset(name, "train") + load_dataset(name, "validation")


def _texts(documents: Sequence[Document]) -> list[str]:
    return [document.text for document in documents]


def _picked(reports: Documents, like: Documents, count: int, held_out: Documents) -> Documents:
    evaluation = _texts(held_out)
    return unlabelled(pick_sentences(_texts(reports), _texts(like), count, evaluation=evaluation))


def _like(name: str, count: int) -> Callable[[Documents], Documents]:
    return lambda corpus: _picked(list(raw_reports()), corpus, count, load_dataset(name, "test"))


def _faers_corpus() -> Documents:
    return faers_corpus("train") + abstracts("train") + labelled_reports() + invented_narratives()


def _faers_lessons(corpus: Documents) -> Documents:
    """Take every recent report, since those are most like today's, and the best of the old."""
    held_out = faers_corpus("validation") + faers_corpus("test")
    reports = list(raw_reports())
    recent = [one for one in reports if int(one.id) >= _FIRST_RECENT_REPORT]
    old = [one for one in reports if int(one.id) < _FIRST_RECENT_REPORT]
    like = labelled_reports() + invented_narratives() + load_dataset("vaers_fda", "train")
    return [
        *abstracts("validation"),
        *_picked(recent, like, 100_000, held_out),
        *_picked(old, like, 160_000, held_out),
    ]


_FIRST_RECENT_REPORT = 800_000
RECIPES = {
    "vaers-gbs": Recipe(
        lambda: _both_splits("vaers_gbs"), _like("vaers_gbs", 260_000), 15, 16, True
    ),
    "vaers": Recipe(lambda: _both_splits("vaers_fda"), _like("vaers_fda", 260_000), 14, 32),
    "faers": Recipe(_faers_corpus, _faers_lessons, 8, 32),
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
    lessons = _staged(folder / "picked.jsonl.gz", lambda: recipe.lessons(corpus))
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
        return teach(average, corpus + lessons, progress=True)

    taught = _staged(folder / "taught.jsonl.gz", taught_by_average)
    if until == "taught":
        return
    student = CRFTagger(features=STUDENT_FEATURES, drop_lone_times=recipe.drop_lone_times)
    train_student(taught + taught[: len(corpus)] * (GOLD_COPIES - 1), student, progress=True)
    model_path(name).parent.mkdir(exist_ok=True)
    student.save(model_path(name))


if __name__ == "__main__":
    main()
