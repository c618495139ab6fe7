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

from aetagger import CRFTagger, Document, NBTagger, SVMTagger, load_dataset
from aetagger.evaluation.folds import assign_folds
from aetagger.models.linear.privacy import PrivateWords
from aetagger.taggers.base import Tagger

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
def privacy() -> None:
    rows = []
    for title, corpus in CORPORA.items():
        for kind in CRFTagger, SVMTagger, NBTagger:
            f1, _ = _cross_validate(kind(), corpus)
            with patch.object(
                PrivateWords, "safe_names", lambda _, one: np.ones(len(one.names), bool)
            ):
                unfiltered, _ = _cross_validate(kind(), corpus)
            rows.append((title, kind.__name__, f1, unfiltered, f1 - unfiltered))
    headers = "Corpus", "Tagger", "F1", "With private words", "Difference"
    click.echo(tabulate(rows, headers, "github", ("", "", ".4f", ".4f", "+.4f")))


if __name__ == "__main__":
    main()
