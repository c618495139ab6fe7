"""Rebuilds `vaers` or `vaers-gbs` by distillation.

    python -m resources.models vaers --work FOLDER --encoder SMALL --encoder BASE --seeds 2

Each stage leaves its result in the work folder and is skipped when that is there, so the teachers
can run on a machine with a GPU (`--until taught`) and the student elsewhere.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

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
from aetagger.distilling.pseudo_labels import teach
from aetagger.distilling.sentence_selection import pick_sentences
from aetagger.distilling.student import STUDENT_FEATURES, train_student
from aetagger.models.ensemble import AverageModel
from resources.recipe import Build, sample_option
from resources.unlabelled import raw_reports

SENTENCES = 260_000


class Recipe(NamedTuple):
    """The corpus, and how the teachers train on it."""

    corpus: str
    epochs: int
    batch_size: int
    drop_lone_times: bool


RECIPES = {
    "vaers-gbs": Recipe("vaers_gbs", 15, 16, drop_lone_times=True),
    "vaers": Recipe("vaers_fda", 14, 32, drop_lone_times=False),
}


def _staged(file: Path, make: Callable[[], list[Document]]) -> list[Document]:
    if not file.exists():
        write_documents(make(), file)
    return read_corpus(file)


def _train_teacher(teacher: TransformerTagger, corpus: list[Document], folder: Path) -> None:
    trained(teacher, corpus, folder)


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(list(RECIPES)))
@click.option("--work", type=Path, required=True, help="A folder outside the repository.")
@click.option("--encoder", "encoders", multiple=True, required=True, help="An adapted encoder.")
@click.option("--seeds", default=1, help="Teachers for each encoder.")
@click.option("--jobs", default=1, help="Teachers to train at once.")
@click.option("--until", type=click.Choice(["picked", "taught"]))
@sample_option
def main(
    name: str, work: Path, encoders: list[str], seeds: int, jobs: int, until: str, build: Build
) -> None:
    recipe, folder = RECIPES[name], work / (f"{name}-sample" if build.sample_folder else name)
    folder.mkdir(parents=True, exist_ok=True)
    splits = (load_dataset(recipe.corpus, split) for split in ("train", "validation"))
    corpus = build.take((document for split in splits for document in split), 8)

    def picked() -> list[Document]:
        parts = build.take(raw_reports(), 10), corpus, load_dataset(recipe.corpus, "test")
        texts, like, test = ([one.text for one in part] for part in parts)
        return pick_sentences(texts, like, SENTENCES, evaluation=test)

    sentences = _staged(folder / "picked.jsonl.gz", picked)
    if until == "picked":
        return

    def taught_by_average() -> list[Document]:
        epochs = build.size(recipe.epochs, 1)
        teachers = [
            TransformerTagger(
                encoder=encoder, seed=seed, epochs=epochs, batch_size=recipe.batch_size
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
    student = CRFTagger(features=STUDENT_FEATURES, drop_lone_times=recipe.drop_lone_times)
    train_student(copies(corpus, GOLD_COPIES) + taught, student, progress=True)
    student.save(build.output(f"models/{name}.model"))


if __name__ == "__main__":
    main()
