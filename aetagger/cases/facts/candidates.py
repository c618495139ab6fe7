"""Finds and describes the words that may state a fact."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from aetagger.analysis.cues import Cues
from aetagger.cases.assertion.forms import answers_to
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, bucket, flag
from aetagger.cases.context import MASKS, Context, count, count_in
from aetagger.cases.facts.numbers import is_unit_or_code, read_ages, read_lots
from aetagger.cases.word_groups import among, word_groups
from aetagger.document import FactType
from aetagger.kernels import Ints, Longs
from aetagger.text.column import Column

FEMALE, MALE = ("female", "kinswoman", "she"), ("male", "kinsman", "he")


class Candidates(NamedTuple):
    """Runs of tokens with their `groups` of words, and the rows that each type of fact may take.

    `values` holds the age in years or the lot number of each row that may be one.
    """

    first: Ints
    stop: Ints
    groups: Ints
    rows: dict[FactType, Longs]
    values: dict[int, str | float]


def fact_examples(cases: CaseBatch) -> tuple[Candidates, Examples]:
    """Describe every candidate."""
    context = cases.get(Context)
    candidates = _find_candidates(context)
    first, stop = candidates.first, candidates.stop
    ranges = context.ranges(first, stop)
    report = ranges["earlier"][0], ranges["later"][1]
    so_far, just_before = (report[0], first), context.beside(first, 3, 0)
    events = cases.spans.first[cases.having("event")]
    sizes = np.zeros(len(first))
    for row, value in candidates.values.items():
        sizes[row] = len(value) if isinstance(value, str) else value
    balance = count(context.grouped(*FEMALE), report) - count(context.grouped(*MALE), report)
    balance[~among(*FEMALE).take(candidates.groups)] *= -1
    negation = Cues.load().negation_states(cases.batch)
    traits = {
        "group": Column(candidates.groups, word_groups().names),
        "section": context.section(first),
        "negation": Column(negation.ids.take(first), negation.keys),
        "answer": answers_to(context, first, stop),
        "in_mention": Column(np.maximum(context.token_masks.take(first), 0), MASKS),
        "size": bucket(sizes, 1, 4, 6, 9, 13, 20, 96),
        "place": bucket(first - report[0], 2, 6, 15, 40),
        "sex_balance": bucket(balance, 0, 1, 2, 4),
        "age_words": flag(context.has((just_before[0], stop), "age")),
        "lots_before": flag(context.has(just_before, "lot")),
        "events_before": count_in(events, so_far, 1),
        "events_after": count_in(events, (stop, report[1]), 1),
        "first_person": count_in(context.grouped("i"), report, 1, 3),
        "vaccine_words": count_in(context.grouped("vaccine"), report, 1),
    }
    for name, groups in _EARLIER_WORDS.items():
        traits[name] = count_in(context.grouped(*groups), so_far, 1)
    return candidates, Examples(context.layers, ranges, traits)


_EARLIER_WORDS = {
    "others_before": ("clinician", "relative", "kinswoman", "kinsman"),
    "stopped_before": ("stop", "off", "switch", "reduce", "not_taken"),
    "restarted_before": ("restart", "rechallenge"),
    "treated_before": ("treat",),
}


def _find_candidates(context: Context) -> Candidates:
    """Return the phrases of the groups that can state a fact, then the ages, then the lots."""
    phrases, evidence = context.phrases, word_groups().evidence
    kept = among(*chain(*evidence.values())).take(phrases.values)
    first, stop, groups = (array[kept] for array in phrases)
    rows = {type: among(*names).take(groups).nonzero()[0] for type, names in evidence.items()}
    rows["sex"] = rows["sex"][~is_unit_or_code(context, first[rows["sex"]])]
    ages, lots = read_ages(context), read_lots(context)
    rows["age"] = len(groups) + np.arange(len(ages))
    rows["lot"] = len(groups) + len(ages) + np.arange(len(lots))
    tokens, ends = np.array([one[:2] for one in ages + lots], np.int32).reshape(-1, 2).T
    return Candidates(
        np.concatenate([first, tokens]),
        np.concatenate([stop, context.batch.starts.searchsorted(ends)], dtype=np.int32),
        np.concatenate([groups, np.zeros(len(tokens), np.int32)]),
        rows,
        {row: one.value for row, one in enumerate(ages + lots, len(groups))},
    )
