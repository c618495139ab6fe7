"""Decides which candidates state a fact, and with which value."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aetagger.cases.assertion.forms import NO
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.facts.candidates import FEMALE, Candidates, fact_examples
from aetagger.cases.pairs import best_of_each
from aetagger.cases.word_groups import among
from aetagger.document import SERIOUSNESS, FactType
from aetagger.kernels import Floats, Longs

# The classes of each type's classifier, after "none". Age, sex and lot take the candidate's value.
VALUES: dict[FactType, tuple[str, ...]] = {
    "age": ("stated",),
    "sex": ("stated",),
    "seriousness": SERIOUSNESS,
    "outcome": ("recovered", "recovering", "not_recovered", "recovered_with_sequelae", "unknown"),
    "action": ("withdrawn", "reduced", "increased", "unchanged"),
    "dechallenge": ("positive", "negative"),
    "rechallenge": ("positive", "negative"),
    "lot": ("stated",),
}
# The least probability of a fact, by type or value, chosen on validation data.
_LEAST_SCORE = 0.4
_LEAST_SCORES = {
    "age": 0.6,
    "sex": 0.82,
    "lot": 0.6,
    "dechallenge": 0.3,
    "rechallenge": 0.3,
    "hospitalisation": 0.2,
    "death": 0.5,
}
_ONE_FOR_A_REPORT = ("age", "sex")


class Statement(NamedTuple):
    """A fact that is not yet tied to a mention. `row` is its candidate."""

    type: FactType
    value: str | float
    row: int
    score: float


def find_statements(cases: CaseBatch) -> tuple[Candidates, list[Statement]]:
    """Return the candidates, and those of them that state a fact."""
    candidates, examples = fact_examples(cases)
    statements = []
    for type, rows in candidates.rows.items():
        if len(rows):
            owners = sex_owners(cases, candidates) if type == "sex" else None
            chances = shipped_classifiers()[type].probabilities(examples, rows, owners=owners)
            if owners is not None:
                chances = chances[owners]
            if type == "seriousness":
                chances[examples.traits["answer"].ids[rows] == NO] = 0
            statements += _accepted(cases, candidates, type, chances)
    return candidates, statements


def sex_owners(cases: CaseBatch, candidates: Candidates) -> Longs:
    """Number each report's words for one sex alike, since they are judged together."""
    rows = candidates.rows["sex"]
    reports = cases.batch.document_ids.take(candidates.first[rows])
    is_female = among(*FEMALE).take(candidates.groups[rows])
    return np.unique(2 * reports + is_female, return_inverse=True)[1]


def sex_of(group: int) -> str:
    """Return the sex that a group of words shows."""
    return "female" if among(*FEMALE)[group] else "male"


@cache
def _least_scores(type: FactType) -> NDArray[np.float64]:
    usual = _LEAST_SCORES.get(type, _LEAST_SCORE)
    return np.array([_LEAST_SCORES.get(value, usual) for value in VALUES[type]])


def _accepted(
    cases: CaseBatch, candidates: Candidates, type: FactType, chances: Floats
) -> list[Statement]:
    rows, classes = candidates.rows[type], chances[:, 1:].argmax(axis=1)
    scores = chances[np.arange(len(rows)), classes + 1]
    kept = (scores >= _least_scores(type)[classes]).nonzero()[0]
    if not len(kept):
        return []
    if type in _ONE_FOR_A_REPORT:
        reports = cases.batch.document_ids.take(candidates.first[rows[kept]])
        # "Woman" is better evidence than a "she" or "sister" that scores the same.
        is_plain = among("female", "male").take(candidates.groups[rows[kept]])
        kept = kept[best_of_each(reports, scores[kept] + 1e-4 * is_plain)]
    found = []
    for row, index, score in zip(
        rows[kept].tolist(), classes[kept].tolist(), scores[kept].tolist(), strict=True
    ):
        stated = sex_of(candidates.groups[row]) if type == "sex" else VALUES[type][index]
        found.append(Statement(type, candidates.values.get(row, stated), row, round(score, 4)))
    return found
