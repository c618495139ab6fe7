"""Rebuilds the `faers` model on a CPU.

    python -m resources.faers --work FOLDER --encoder SMALL

A transformer and a CRF learn from the labelled text, and together they label raw text. The model
learns from all of it. The work folder keeps the transformer and the labels, so a run resumes.
"""

from pathlib import Path
from typing import cast

import click
import torch
from sklearn.base import clone

from aetagger import CRFTagger, TransformerTagger
from aetagger.distilling.augmentation import copies, misspelled
from aetagger.distilling.distill import trained
from aetagger.distilling.pseudo_labels import teach
from aetagger.distilling.student import STUDENT_FEATURES, train_student
from aetagger.models.ensemble import AverageModel
from aetagger.models.linear.model import LinearModel
from aetagger.text.spans import tag_names
from resources.encoders import ENCODERS
from resources.faers_corpus import bc5cdr
from resources.faers_data import (
    Corpora,
    Documents,
    labelled_corpora,
    made_up_sentences,
    vaers_sentences,
)
from resources.label_corrections import with_events_corrected, with_misuse_open
from resources.listed_events import condition_words, with_lists_split
from resources.recipe import Build, sample_option

TRANSFORMER_EPOCHS, TRANSFORMER_RATE = 4, 2e-4
# The small corpora are oversampled, so that the teachers' sentences do not outweigh them.
COPIES = {
    "whole": 5,
    "invented": 3,
    "posts": 4,
    "reports": 3,
    "phee": 4,
    "maccrobat": 4,
    "fda": 3,
    "psytar": 4,
}
STUDENT = CRFTagger(features=[*STUDENT_FEATURES, "sections"], c1=0.02, c2=1.3)
WEIGHTS, EPOCHS, DROPOUT = 750_000, 5, 0.3
# Added to the score of opening each label. A missed event costs a user more than a stray one.
LABEL_BIASES = {"AE": 0.3, "Indication": 0.3, "OSSD": 0.2, "Duration": 0.3}


def taught_text(encoder: str, folder: Path, bfloat16: bool, build: Build) -> Documents:
    """Return raw text with the teachers' labels. They never see a validation split."""
    corpora = labelled_corpora(build, ["train"])
    # The transformer is slow to train, so it reads only part of the model-labelled text.
    lessons = build.take(_joined(corpora | {"whole": corpora["whole"][::2], "posts": []}), 32)
    raw = vaers_sentences(corpora, build) + build.take(bc5cdr(), 5)
    transformer = TransformerTagger(
        encoder=encoder, epochs=build.size(TRANSFORMER_EPOCHS, 1), learning_rate=TRANSFORMER_RATE
    )
    # A cached copy of a weight would outlive the step that changes it.
    with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16, cache_enabled=False):
        teachers = trained(transformer, lessons, folder), trained_crf(corpora, [], build)
        average = AverageModel([teacher.model_ for teacher in teachers])
        taught = teach(average, raw, folder=folder, progress=True)
    heads = condition_words(_joined(corpora))
    return with_misuse_open(with_lists_split(with_events_corrected(taught), heads))


def trained_crf(corpora: Corpora, taught: Documents, build: Build) -> CRFTagger:
    """Return a CRF of the corpora, of sentences made up from them and of the teachers' labels."""
    oversampled = {name: copies(documents, COPIES[name]) for name, documents in corpora.items()}
    documents = misspelled(_joined(oversampled) + made_up_sentences(corpora, build) + taught)
    return train_student(
        documents,
        clone(STUDENT),
        max_weights=WEIGHTS,
        epochs=EPOCHS,
        dropout=DROPOUT,
        progress=True,
    )


def _joined(corpora: Corpora) -> Documents:
    return [one for documents in corpora.values() for one in documents]


@click.command(help=__doc__)
@click.option("--work", type=Path, required=True, help="A folder outside the repository.")
@click.option("--encoder", default=ENCODERS["small"][0], show_default=True, help="Name or folder.")
@click.option("--bfloat16", is_flag=True, help="Three times as fast on a CPU that has it.")
@click.option("--hold-out", is_flag=True, help="Leave out the validation splits, to tune on them.")
@sample_option
def main(work: Path, encoder: str, bfloat16: bool, hold_out: bool, build: Build) -> None:
    folder = work / ("faers-sample" if build.sample_folder else "faers")
    folder.mkdir(parents=True, exist_ok=True)
    taught = taught_text(encoder, folder, bfloat16, build)
    splits = ["train"] if hold_out else ["train", "validation"]
    student = trained_crf(labelled_corpora(build, splits), taught, build)
    model = cast(LinearModel, student.model_)
    for label, bias in LABEL_BIASES.items():
        model.scorer.bias[tag_names(model.labels).index(f"B-{label}")] += bias
    student.save(build.output("models/faers.model"))


if __name__ == "__main__":
    main()
