"""Fits the ranker of candidate concepts: `python -m resources.coding_ranker`.

It learns from TAC 2017, BC5CDR and `coding_judged.tsv`. Its features name classes of words, so the
weights hold no term.
"""

import csv
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import click
import msgspec
import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from aetagger.cases.coding import Coder
from aetagger.cases.coding.candidates import FEATURES
from aetagger.cases.coding.ranker import FORBIDDEN, RANKER_FILE, Ranker, SavedRanker
from aetagger.cases.coding.term_index import KIND_NUMBERS, Kind
from aetagger.formats.datasets.catalogue import data_folder, load_dataset
from aetagger.formats.reading import read_reports
from aetagger.kernels import Bytes, Floats
from resources.coding import BC5CDR_KINDS
from resources.recipe import Build, sample_option

JUDGED_FILE = Path(__file__).parent / "coding_judged.tsv"
# The corpora count a broader term as wrong, which in a report is right, so they weigh less.
CORPUS_WEIGHT = 0.25
# Of the validation mentions that only the ranker codes, this share must be right. It codes a
# quarter of the conditions in reports, and few of the drugs.
LEAST_PRECISION = {Kind.DRUG: 0.9, Kind.CONDITION: 0.95}
LOWEST_THRESHOLD = 0.5
REGULARISATION = 1.0


class Example(NamedTuple):
    """A candidate's features, and whether it is the mention's concept."""

    mention: str
    features: Bytes
    is_right: bool
    weight: float


def examples(
    coder: Coder,
    kind: Kind,
    texts: list[str],
    verdict: Callable[[str, str], bool | None],
    weight: float,
) -> Iterator[Example]:
    """Yield the candidates that need ranking, and on which `verdict(text, id)` has a view."""
    search, kinds = coder.search, np.full(len(texts), KIND_NUMBERS[kind], np.int32)
    found = search.candidates(search.words.phrases(texts), kinds)
    for row, column in zip(
        *((found.numbers >= 0) & ~found.is_exact[:, None]).nonzero(), strict=True
    ):
        is_right = verdict(texts[row], search.concept(found.numbers[row, column]).id)
        if is_right is not None:
            yield Example(texts[row], found.features[row, column], is_right, weight)


def corpus_examples(kind: Kind, build: Build) -> Iterator[Example]:
    """Yield an example for each distinct wording of the training splits."""
    gold: dict[str, set[str]] = {}
    for document in build.take(load_dataset("bc5cdr", "train"), 50):
        for entity in document.entities:
            if entity.concept and BC5CDR_KINDS[entity.label] == kind:
                gold.setdefault(entity.text, set()).update(entity.concept.id.split("|"))
    yield from examples(
        Coder.load(), kind, sorted(gold), lambda text, code: code in gold[text], CORPUS_WEIGHT
    )
    if kind == Kind.CONDITION:
        labels = build.take(load_dataset("tac2017", "train"), 20)
        terms = {text: names for one in labels for text, names in one.meta["reactions"].items()}
        coder = Coder.of_names(name for names in terms.values() for name in names)
        yield from examples(
            coder, kind, sorted(terms), lambda text, code: code in terms[text], CORPUS_WEIGHT
        )


def judged_examples(kind: Kind, split: str) -> Iterator[Example]:
    """A mention from VAERS is stored as its report's ID and its offsets."""
    with JUDGED_FILE.open(encoding="utf-8", newline="") as file:
        lines = (line for line in file if not line.startswith("#"))
        rows = list(csv.DictReader(lines, delimiter="\t"))
    reports = {
        one.id: one.text for one in read_reports(data_folder() / "reports/vaers_recent.jsonl.gz")
    }
    verdicts = {}
    for row in rows:
        if (row["kind"], row["split"]) == (kind, split):
            text = row["mention"]
            if row["report"]:
                text = reports[row["report"]][slice(*map(int, text.split("-")))]
            verdicts[text, row["concept"]] = row["is_right"] == "1"
    texts = sorted({text for text, _ in verdicts})
    return examples(Coder.load(), kind, texts, lambda *pair: verdicts.get(pair), 1.0)


def fit(training: list[Example], kind: Kind) -> dict[str, float]:
    """Return each feature's weight: the sum of its own, its class's and its place's."""
    forbidden = Ranker.of(SavedRanker(0, {}), kind).weights == FORBIDDEN
    training = [one for one in training if not forbidden[one.features].any()]
    shared = [_shared_features(name) for name in FEATURES]
    columns = sorted(set().union(*shared))
    sharing = np.array([[column in names for column in columns] for names in shared], float)
    matrix = np.array([sharing[one.features].sum(axis=0) for one in training])
    model = LogisticRegression(C=1 / REGULARISATION, max_iter=1000)
    model.fit(matrix, [one.is_right for one in training], [one.weight for one in training])
    weights = sharing @ model.coef_[0]
    weights[FEATURES.index("bias")] += model.intercept_[0]
    return {name: round(float(w), 2) for name, w in zip(FEATURES, weights, strict=True) if w}


def _shared_features(name: str) -> set[str]:
    place, _, word_class = name.partition(" ")
    if not word_class:
        return {name} - {"none"}
    return {name, place} if place == "kept" else {name, place, f"dropped {word_class}", "dropped"}


def threshold_of(weights: Floats, validation: list[Example], precision: float) -> float:
    """Return the lowest threshold at which the mentions' best candidates reach `precision`."""
    ranked = sorted(validation, key=lambda one: weights[one.features].sum())
    best = list({one.mention: one for one in ranked}.values())
    scores = expit([weights[one.features].sum() for one in best])
    is_right = np.array([one.is_right for one in best])
    for threshold in np.arange(LOWEST_THRESHOLD, 1, 0.01).round(2).tolist():
        if is_right[scores >= threshold].sum() >= precision * (scores >= threshold).sum():
            break
    return float(threshold)


@click.command(help=__doc__)
@sample_option
def main(build: Build) -> None:
    rankers = {}
    for kind in (Kind.DRUG, Kind.CONDITION):
        weights = fit([*corpus_examples(kind, build), *judged_examples(kind, "train")], kind)
        validation = list(judged_examples(kind, "validation"))
        threshold = threshold_of(
            Ranker.of(SavedRanker(0, weights), kind).weights, validation, LEAST_PRECISION[kind]
        )
        rankers[kind] = SavedRanker(threshold, weights)
        print(f"{kind}: threshold {threshold} on {len(validation):,} validation candidates")
    build.output(RANKER_FILE).write_bytes(
        msgspec.json.format(msgspec.json.encode(rankers), indent=1) + b"\n"
    )


if __name__ == "__main__":
    main()
