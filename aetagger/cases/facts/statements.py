"""Decides which candidates state a fact, and with which value."""

from typing import NamedTuple

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, bucket
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.context import MASKS, Context, count_in
from aetagger.cases.facts.candidates import Candidates, find_candidates
from aetagger.cases.pairs import best_of_each
from aetagger.cases.word_groups import among, word_groups
from aetagger.document import FactType
from aetagger.kernels import Floats
from aetagger.text.column import Column

# The classes of each type's classifier, after "none". Age, sex and lot take the candidate's value.
VALUES: dict[FactType, tuple[str, ...]] = {
    "age": ("stated",),
    "sex": ("stated",),
    "seriousness": (
        "death",
        "life_threatening",
        "hospitalisation",
        "disability",
        "congenital_anomaly",
        "medically_important",
    ),
    "outcome": ("recovered", "recovering", "not_recovered", "recovered_with_sequelae", "unknown"),
    "action": ("withdrawn", "reduced", "increased", "unchanged"),
    "dechallenge": ("positive", "negative"),
    "rechallenge": ("positive", "negative"),
    "lot": ("stated",),
}
# The least probability of a fact, chosen on held-out narratives and VAERS reports.
LEAST_SCORES = dict.fromkeys(VALUES, 0.4) | {"age": 0.6, "sex": 0.7, "lot": 0.5}
_ONE_FOR_A_REPORT = ("age", "sex")


class Statement(NamedTuple):
    """A fact that is not yet tied to a mention. `row` is its candidate."""

    type: FactType
    value: str | float
    row: int
    score: float


def fact_examples(cases: CaseBatch) -> tuple[Candidates, Examples]:
    """Describe every candidate."""
    context, spans = cases.get(Context), cases.spans
    candidates = find_candidates(context)
    first, stop = candidates.first, candidates.stop
    ranges = context.ranges(first, stop)
    report_start = ranges["earlier"][0]
    so_far = report_start, first
    events = spans.first[cases.having("event")]
    numbers = np.zeros(len(first))
    for row, value in candidates.values.items():
        numbers[row] = len(value) if isinstance(value, str) else value
    scopes = cases.cues.load().negation_states(cases.batch)
    traits = {
        "group": Column(candidates.groups, word_groups().names),
        "section": context.section(first),
        "negation": Column(scopes.ids.take(first), scopes.keys),
        "in_mention": Column(
            np.where(context.token_masks[first] < 0, 0, context.token_masks[first]), MASKS
        ),
        "size": bucket(numbers, 1, 4, 6, 9, 13, 20, 100),
        "place": bucket(first - report_start, 2, 6, 15, 40),
        "events_before": count_in(events, so_far, 1),
        "events_after": count_in(events, (stop, ranges["later"][1]), 1),
        "stopped_before": count_in(context.grouped("stop", "off", "switch", "reduce"), so_far, 1),
        "restarted_before": count_in(context.grouped("restart", "rechallenge"), so_far, 1),
        "treated_before": count_in(context.grouped("treat"), so_far, 1),
        "first_person": count_in(context.grouped("i"), (report_start, ranges["later"][1]), 1, 3),
        "vaccine_words": count_in(
            context.grouped("vaccine"), (report_start, ranges["later"][1]), 1
        ),
    }
    return candidates, Examples(context.layers, ranges, traits)


def find_statements(cases: CaseBatch) -> tuple[Candidates, list[Statement]]:
    """Return the candidates, and those of them that state a fact."""
    candidates, examples = fact_examples(cases)
    statements = []
    for type, rows in candidates.rows.items():
        if len(rows):
            chances = shipped_classifiers()[type].probabilities(examples, rows)
            statements += _accepted(cases, candidates, type, chances)  # type: ignore[arg-type]
    return candidates, statements


def sex_of(group: int) -> str:
    """Return the sex that a group of words shows."""
    return "female" if among("female", "she")[group] else "male"


def _accepted(
    cases: CaseBatch, candidates: Candidates, type: FactType, chances: Floats
) -> list[Statement]:
    rows, classes = candidates.rows[type], chances[:, 1:].argmax(axis=1)
    scores = chances[:, 1:].max(axis=1)
    kept = np.flatnonzero(scores >= LEAST_SCORES[type])
    if type in _ONE_FOR_A_REPORT:
        reports = cases.batch.document_ids.take(candidates.first[rows[kept]])
        kept = kept[best_of_each(reports, scores[kept])]
    found = []
    for row, index, score in zip(
        rows[kept].tolist(), classes[kept].tolist(), scores[kept].tolist(), strict=True
    ):
        stated = sex_of(candidates.groups[row]) if type == "sex" else VALUES[type][index]
        found.append(Statement(type, candidates.values.get(row, stated), row, round(score, 4)))
    return found
