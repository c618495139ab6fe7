"""The CRF's two solvers on folds, and what leaving out private words costs.

python -m benchmarks.training solvers
python -m benchmarks.training privacy

Both use three folds of each corpus's training and validation splits, and no test split.
"""

import logging
from collections.abc import Iterator
from itertools import compress
from time import process_time
from unittest.mock import patch

import click
import numpy as np
from tabulate import tabulate

from aetagger import CRFTagger, Document, load_dataset
from aetagger.evaluation.folds import assign_folds
from aetagger.models.linear.privacy import PrivateWords
from aetagger.taggers.base import Tagger
from aetagger.taggers.names import tagger_class

CORPORA = {"PHEE": "phee", "FDA": "vaers_fda", "GBS": "vaers_gbs"}
FOLDS = 3


def _folds(corpus: str) -> Iterator[tuple[list[Document], list[Document]]]:
    documents = load_dataset(corpus, "train") + load_dataset(corpus, "validation")
    folds = assign_folds(documents, FOLDS)
    for fold in range(FOLDS):
        yield list(compress(documents, folds != fold)), list(compress(documents, folds == fold))


def _cross_validate(tagger: Tagger, corpus: str) -> tuple[float, float]:
    """Return the mean exact F1, and the mean processor time of a whole `fit`."""
    rows = []
    for training, held_out in _folds(corpus):
        tagger.fit(training[:20])  # loads the kernels and the resources
        started = process_time()
        tagger.fit(training)
        seconds = process_time() - started
        rows.append((tagger.score(held_out), seconds))
    f1, seconds = np.mean(rows, axis=0)
    return float(f1), float(seconds)


@click.group(help=__doc__)
def main() -> None:
    logging.disable(logging.WARNING)


@main.command()
def solvers() -> None:
    rows = []
    for title, corpus in CORPORA.items():
        f1, seconds = _cross_validate(CRFTagger(), corpus)
        their_f1, their_seconds = _cross_validate(CRFTagger(solver="crfsuite"), corpus)
        rows.append((title, f1, their_f1, seconds, their_seconds, their_seconds / seconds))
    headers = "Corpus", "AdaGrad F1", "CRFsuite F1", "AdaGrad s", "CRFsuite s", "Times as fast"
    click.echo(tabulate(rows, headers, "github", ("", ".3f", ".3f", ".1f", ".1f", ".0f")))


@main.command()
@click.option("--learner", "learners", multiple=True, default=["crf", "svm", "nb"])
def privacy(learners: list[str]) -> None:
    """The CRF's figure is the mean of three seeds."""

    def mean_f1(learner: str, corpus: str) -> float:
        seeds = [{"seed": seed} for seed in range(3)] if learner == "crf" else [{}]
        taggers = [tagger_class(learner)().set_params(**seed) for seed in seeds]
        return float(np.mean([_cross_validate(tagger, corpus)[0] for tagger in taggers]))

    rows = []
    for title, corpus in CORPORA.items():
        for learner in learners:
            f1 = mean_f1(learner, corpus)
            with patch.object(
                PrivateWords, "safe_names", lambda _, one: np.ones(len(one.names), bool)
            ):
                unfiltered = mean_f1(learner, corpus)
            rows.append((title, learner, f1, unfiltered, f1 - unfiltered))
    headers = "Corpus", "Tagger", "F1", "With private words", "Difference"
    click.echo(tabulate(rows, headers, "github", ("", "", ".4f", ".4f", "+.4f")))


if __name__ == "__main__":
    main()
