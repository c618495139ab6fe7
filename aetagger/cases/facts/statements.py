"""Decides which candidates state a fact, and with which value."""

from typing import Any, NamedTuple

import numpy as np

from aetagger.cases.assertion.forms import NO
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.context import Context
from aetagger.cases.counting import count
from aetagger.cases.facts.candidates import ANSWERS, FEMALE, Candidates, fact_examples
from aetagger.cases.pairs import best_of_each
from aetagger.cases.word_groups import among
from aetagger.document import SERIOUSNESS, FactType
from aetagger.kernels import Floats, Ints, Longs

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
TYPES = tuple(VALUES)
WITHDRAWALS = ("withdrawn", "reduced")
_IS_WITHDRAWAL = np.isin(VALUES["action"], WITHDRAWALS)

# The least probability of a fact, by type or value, chosen on validation data.
_USUAL_LEAST = 0.4
_OWN_LEAST = {
    "age": 0.6,
    "sex": 0.82,
    "lot": 0.6,
    "dechallenge": 0.3,
    "rechallenge": 0.35,
    "hospitalisation": 0.2,
    "death": 0.45,
    "disability": 0.3,
}
_LEAST_SCORES = {
    type: np.array([_OWN_LEAST.get(value, _OWN_LEAST.get(type, _USUAL_LEAST)) for value in values])
    for type, values in VALUES.items()
}


class Statements(NamedTuple):
    """Facts that are not yet tied to a mention, as parallel arrays. `types` indexes TYPES."""

    first: Ints
    stop: Ints
    types: Longs
    values: list[Any]
    scores: Floats


def find_statements(cases: CaseBatch) -> Statements:
    """Return the candidates that state a fact."""
    candidates, examples = fact_examples(cases)
    found, scores, values = dict(candidates.rows), [np.empty(0, np.float32)], []
    withdrawals = np.empty(0, np.int64)
    for type, names in VALUES.items():
        rows = found[type]
        if type == "dechallenge":
            rows = found[type] = dechallenge_rows(cases.get(Context), candidates, withdrawals)
        if not len(rows):
            continue
        owners = sex_owners(cases, candidates) if type == "sex" else None
        chances = shipped_classifiers()[type].probabilities(examples, rows, owners=owners)[:, 1:]
        if owners is not None:  # "woman" is better evidence than "she" or "sister"
            is_plain = among("female", "male").take(candidates.groups[rows])
            rows = rows[best_of_each(owners, is_plain.astype(np.float32))]
        if type == "seriousness":
            chances[examples.traits["answer"].ids[rows] == NO] = 0

        classes, best = chances.argmax(axis=1), chances.max(axis=1)
        kept = (best >= _LEAST_SCORES[type].take(classes)).nonzero()[0]
        found[type], classes = rows.take(kept), classes.take(kept)
        scores.append(best.take(kept))
        if names == ("stated",):
            values += candidates.values.take(found[type]).tolist()
        else:
            values += map(names.__getitem__, classes.tolist())
        if type == "action":
            withdrawals = found[type][_IS_WITHDRAWAL.take(classes)]

    rows = np.concatenate([found[type] for type in TYPES])
    types = np.arange(len(TYPES)).repeat([len(found[type]) for type in TYPES])
    first, stop = candidates.first[rows], candidates.stop[rows]
    return Statements(first, stop, types, values, np.concatenate(scores))


def dechallenge_rows(context: Context, candidates: Candidates, withdrawals: Longs) -> Longs:
    """Return the candidates that answer a question, or do not come before every withdrawal."""
    rows = candidates.rows["dechallenge"]
    is_kept = among(*ANSWERS, "dechallenge").take(candidates.groups[rows])
    if len(withdrawals):
        start, _, closing, _ = context.bounds(candidates.first[rows])
        is_kept |= count(candidates.first[withdrawals], (start, closing)) > 0
    kept: Longs = rows[is_kept]
    return kept


def sex_owners(cases: CaseBatch, candidates: Candidates) -> Longs:
    """Number each report's words for one sex alike, since they are judged together."""
    rows = candidates.rows["sex"]
    reports = cases.batch.document_ids.take(candidates.first[rows])
    keys = 2 * reports + among(*FEMALE).take(candidates.groups[rows])
    owners: Longs = (np.bincount(keys) > 0).cumsum().take(keys) - 1
    return owners
