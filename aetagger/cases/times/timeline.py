"""The timeline step: each report's times, and each event's time and days to onset."""

from itertools import pairwise

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, bucket
from aetagger.cases.classifier.model import Classifiers, shipped_classifiers
from aetagger.cases.context import Context
from aetagger.cases.pairs import SAME_SENTENCE, Pairs, best_of_each
from aetagger.cases.times.examples import points_in_time, time_examples, time_pairs
from aetagger.cases.times.finding import find_times
from aetagger.cases.times.resolution import ASIDE, EXPOSURE, UNKNOWN, USES, Point, resolve
from aetagger.document import Time
from aetagger.kernels import Flags, Floats, Longs
from aetagger.text.column import Column

TIMES_FILE = "times.model"
# The least probability that an event goes with a time, chosen on validation data. The FDA's
# annotators left many events with no time, so a likely onset needs only a weak link.
_LEAST_LINK, _LEAST_LINK_OF_ONSET, _LEAST_ONSET = 0.4, 0.02, 0.67
_LEAST_SOLE_EXPOSURE = 0.3
_LONGEST_SEPARATOR = 3  # tokens, as in ", and a"


def build_timeline(cases: CaseBatch) -> None:
    """Set each report's times, and each event's time and days to onset."""
    classifiers = shipped_classifiers(TIMES_FILE)
    (events, points), examples, days = resolve_times(cases, classifiers)
    if examples is None:
        return
    chances = classifiers["link"].probability(examples)
    linked = best_of_each(events, chances)
    events, points, chances = events[linked], points[linked], chances[linked]
    began = (chances >= _LEAST_LINK_OF_ONSET) & (days[points] >= 0)
    began &= examples.traits["use"].ids[linked] != ASIDE
    began &= ~cases.get(Context).asserted("negated")[events]
    # An event that is only named again does not begin at the time of an earlier sentence.
    in_sentence = examples.traits["side"].lookup(SAME_SENTENCE)[linked] > 0
    began &= in_sentence | ~_is_repeated(cases)[events]
    lists = _lists(cases, events[began], points[began])
    onsets = classifiers["onset"].probability(examples, linked[began])
    began[began] = (np.bincount(lists, onsets) / np.bincount(lists))[lists] >= _LEAST_ONSET
    cases.onset_days[events[began]] = days[points[began]].astype(np.int64).tolist()

    dated = began | (chances >= _LEAST_LINK)
    origins = cases.batch.get(find_times).first.searchsorted(cases.batch.document_bounds)
    indexes = cases.get(points_in_time)[points] - origins[cases.reports[events]]
    cases.time_indexes[events[dated]] = indexes[dated].tolist()


def _lists(cases: CaseBatch, events: Longs, points: Longs) -> Longs:
    """Number the lists of events that go with one time, as the items of a list begin together."""
    first, stop = cases.spans.first[events], cases.spans.stop[events]
    opens = np.ones(len(events), np.bool_)
    opens[1:] = (np.diff(points) != 0) | (np.diff(cases.batch.sentence_ids[first]) != 0)
    opens[1:] |= first[1:] - stop[:-1] > _LONGEST_SEPARATOR
    lists: Longs = opens.cumsum() - 1
    return lists


def _is_repeated(cases: CaseBatch) -> Flags:
    """Mark the mentions whose last word ends an earlier mention of their report."""
    words = cases.batch.words.ids.take(cases.spans.stop - 1)
    repeated = np.ones(len(words), np.bool_)
    repeated[np.unique(cases.reports.astype(np.int64) << 32 | words, return_index=True)[1]] = False
    return repeated


def resolve_times(
    cases: CaseBatch, classifiers: Classifiers
) -> tuple[Pairs, Examples | None, Floats]:
    """Set each report's times. Return the pairs of an event and a point, and each point's days."""
    batch = cases.batch
    first, stop, texts, expressions = batch.get(find_times)
    starts, ends = (edges.tolist() for edges in batch.offsets(first, stop))
    kinds, values = [one.kind for one in expressions], [one.value for one in expressions]
    times = list(map(Time, starts, ends, texts, kinds, values))
    bounds = first.searchsorted(batch.document_bounds)
    cases.times = [times[low:high] for low, high in pairwise(bounds.tolist())]
    indexes = cases.get(points_in_time)
    if not len(indexes):
        return Pairs(indexes, indexes), None, np.empty(0, np.float32)

    examples = cases.get(time_examples)
    chances = classifiers["use"].probabilities(examples)
    uses = chances.argmax(axis=1)
    # A report nearly always dates its exposure, so the likeliest such time needs less.
    likeliest = best_of_each(batch.document_ids[first[indexes]], chances[:, EXPOSURE])
    uses[likeliest[chances[likeliest, EXPOSURE] >= _LEAST_SOLE_EXPOSURE]] = EXPOSURE
    origins = np.full(len(uses), UNKNOWN)  # a date counts from nothing
    relative = (examples.traits["form"].lookup({"date": 1}) == 0).nonzero()[0]
    origins[relative] = classifiers["origin"].probabilities(examples, relative).argmax(axis=1)
    points = [
        Point(times[index], expressions[index], use, origin)
        for index, use, origin in zip(
            indexes.tolist(), uses.tolist(), origins.tolist(), strict=True
        )
    ]
    for meta, (low, high) in zip(
        cases.metas, pairwise(indexes.searchsorted(bounds).tolist()), strict=True
    ):
        if low < high:
            resolve(points[low:high], meta)
    days = np.array([point.time.days for point in points], np.float32)  # NaN where unknown
    lengths = bucket(np.fmax(days, -1), 0, 1, 2, 4, 8, 31, 366)
    return *time_pairs(cases, Column(uses.astype(np.int32), USES), lengths), days
