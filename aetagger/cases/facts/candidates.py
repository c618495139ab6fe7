"""Finds and describes the words that may state a fact."""

from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from aetagger.analysis.cues import Cues
from aetagger.cases.assertion.forms import answers_to
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, bucket
from aetagger.cases.context import MASKS, Context
from aetagger.cases.counting import count, count_in
from aetagger.cases.facts.numbers import is_unit_or_code, read_ages, read_lots
from aetagger.cases.word_groups import among, word_groups
from aetagger.document import FactType
from aetagger.kernels import Flags, Ints, Longs, Objects
from aetagger.text.column import Column

FEMALE, MALE = ("female", "kinswoman", "she"), ("male", "kinsman", "he")
# An answer is a candidate only near a question.
ANSWERS = ("yes", "no", "none", "positive", "negative")
_QUESTIONS = ("colon", "query", "dechallenge", "rechallenge")
_EARLIER_WORDS = {
    "others_before": ("clinician", "relative", "kinswoman", "kinsman"),
    "stopped_before": ("stop", "off", "switch", "reduce", "not_taken"),
    "restarted_before": ("restart", "rechallenge"),
}


class Candidates(NamedTuple):
    """Runs of tokens with their `groups` of words, and the rows that each type of fact may take.

    `values` holds the sex, the age in years or the lot number of each row that may be one.
    """

    first: Ints
    stop: Ints
    groups: Ints
    rows: dict[FactType, Longs]
    values: Objects


def fact_examples(cases: CaseBatch) -> tuple[Candidates, Examples]:
    """Describe every candidate."""
    context = cases.get(Context)
    candidates = _find_candidates(context)
    first, stop, groups, rows, values = candidates
    ranges = context.ranges(first, stop)
    report = ranges["earlier"][0], ranges["later"][1]
    so_far = report[0], first
    sizes = np.zeros(len(first))
    sizes[rows["age"]], sizes[rows["lot"]] = values[rows["age"]], [*map(len, values[rows["lot"]])]
    balance = count(context.grouped(*FEMALE), report) - count(context.grouped(*MALE), report)
    balance[~among(*FEMALE).take(groups)] *= -1
    negation = Cues.load().negation_states(cases.batch)
    traits = {
        "group": Column(groups, word_groups().names),
        "section": context.section(first),
        "negation": Column(negation.ids.take(first), negation.keys),
        "answer": answers_to(context, first, stop),
        "in_mention": Column(np.maximum(context.token_masks.take(first), 0), MASKS),
        "size": bucket(sizes, 1, 4, 6, 9, 13, 20, 96),
        "place": bucket(first - report[0], 2, 6, 15, 40),
        "sex_balance": bucket(balance, 0, 1, 2, 4),
        "events_before": count_in(cases.spans.first[cases.having("event")], so_far, 1),
        "first_person": count_in(context.grouped("i"), report, 1, 3),
        "vaccine_words": count_in(context.grouped("vaccine"), report, 1),
    }
    for name, words in _EARLIER_WORDS.items():
        traits[name] = count_in(context.grouped(*words), so_far, 1)
    return candidates, Examples(context.layers, ranges, traits)


def _find_candidates(context: Context) -> Candidates:
    """Return the phrases of the groups that can state a fact, then the ages, then the lots."""
    phrases, evidence = context.phrases, word_groups().evidence
    kept = _is_evidence().take(phrases.values).nonzero()[0]
    first, groups = phrases.first.take(kept), phrases.values.take(kept)
    is_void = np.zeros(len(kept), np.bool_)
    if len(answers := among(*ANSWERS).take(groups).nonzero()[0]):
        is_void[answers] = ~context.has(context.beside(first[answers], 4, 1), *_QUESTIONS)
    sexes = among("female", "male").take(groups).nonzero()[0]
    is_void[sexes] = is_unit_or_code(context, first[sexes])
    if len(others := context.cases.spans.first[context.asserted("other_person")]):
        # The relative in "my mother had a stroke too" is not the patient.
        kin = among("kinswoman", "kinsman").take(groups).nonzero()[0]
        _, opening, closing, _ = context.bounds(first[kin])
        is_void[kin] = count(others, (opening, closing)) > 0
    first, stop, groups = (array.take(kept[~is_void]) for array in phrases)
    rows = {type: among(*names).take(groups).nonzero()[0] for type, names in evidence.items()}

    ages, lots = read_ages(context), read_lots(context)
    tokens, ends, numbers = zip(*ages, *lots, strict=True) if ages or lots else ((), (), ())
    rows["age"] = np.arange(len(groups), len(groups) + len(ages))
    rows["lot"] = np.arange(len(groups) + len(ages), len(groups) + len(tokens))
    return Candidates(
        np.concatenate([first, np.array(tokens, np.int32)]),
        np.concatenate(
            [stop, context.batch.starts.searchsorted(np.array(ends, np.int32))], dtype=np.int32
        ),
        np.concatenate([groups, np.zeros(len(tokens), np.int32)]),
        rows,
        np.concatenate([_sex_of_group().take(groups), np.array(numbers, object)]),
    )


@cache
def _is_evidence() -> Flags:
    return among(*chain(*word_groups().evidence.values()))


@cache
def _sex_of_group() -> Objects:
    return np.where(among(*FEMALE), "female", "male").astype(object)
