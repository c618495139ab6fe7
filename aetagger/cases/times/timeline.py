"""The timeline step: each report's times, and each event's time and days to onset."""

from itertools import pairwise

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, bucket
from aetagger.cases.classifier.model import Classifiers, shipped_classifiers
from aetagger.cases.context import Context
from aetagger.cases.pairs import SAME_SENTENCE, Pairs, best_of_each
from aetagger.cases.times.calendar import iso_date
from aetagger.cases.times.examples import (
    event_lists,
    points_in_time,
    time_examples,
    time_pairs,
)
from aetagger.cases.times.expressions import AGO, DATE, KINDS, UNSTATED
from aetagger.cases.times.finding import find_times
from aetagger.cases.times.resolution import (
    ASIDE,
    EXPOSURE,
    NOTHING,
    STORY,
    UNKNOWN,
    USES,
    Resolved,
    resolve,
)
from aetagger.document import Time
from aetagger.kernels import Flags, Ints, Longs
from aetagger.text.column import Column

TIMES_FILE = "times.model"
# The least probability that an event goes with a time, chosen on validation data. The FDA's
# annotators left many events with no time, so a likely onset needs only a weak link.
_LEAST_LINK, _LEAST_LINK_OF_ONSET, _LEAST_ONSET = 0.4, 0.1, 0.62


def build_timeline(cases: CaseBatch) -> None:
    """Set each report's times, and each event's time and days to onset."""
    found = cases.batch.get(find_times)
    if not found.values:
        return
    classifiers = shipped_classifiers(TIMES_FILE)
    uses, resolved = resolve_times(cases, classifiers)
    _set_times(cases, resolved)
    lists = cases.get(event_lists)
    if not len(lists.leaders) or not len(cases.get(points_in_time).indexes):
        return
    (tails, heads), examples = pair_with_events(cases, uses, resolved.days)
    chances = classifiers["link"].probability(examples)
    linked = best_of_each(tails, chances)
    tails, chances = tails[linked], chances[linked]
    times = cases.get(points_in_time).indexes[heads[linked]]
    days, use = resolved.days[times], uses[times]
    # The day of the dose is no onset, but a later date that was taken for a dose's may be one.
    began = (chances >= _LEAST_LINK_OF_ONSET) & (use != ASIDE) & (days >= (use == EXPOSURE))
    began &= ~cases.get(Context).asserted("negated")[lists.leaders[tails]]
    began[began] = classifiers["onset"].probability(examples, linked[began]) >= _LEAST_ONSET

    # From here on, arrays have an entry for each event whose list has a time.
    places = np.full(len(lists.leaders), -1)
    places[tails] = np.arange(len(tails))
    places = places[lists.owners]
    events, places = lists.events[places >= 0], places[places >= 0]
    times, began = times[places], began[places]
    # An event that is only named again does not begin at the time of an earlier sentence.
    carried = began & (examples.traits["side"].lookup(SAME_SENTENCE)[linked[places]] == 0)
    if carried.any():
        began[carried] = ~_is_repeated(cases, events[carried])
    cases.onset_days[events[began]] = resolved.days[times[began]]
    dated = began | (chances[places] >= _LEAST_LINK)
    events = events[dated]
    cases.time_indexes[events] = times[dated] - cases.get(_time_bounds)[cases.reports[events]]


def resolve_times(cases: CaseBatch, classifiers: Classifiers) -> tuple[Ints, Resolved]:
    """Return what each time dates, and where it lies."""
    expressions, points = cases.batch.get(find_times).expressions, cases.get(points_in_time)
    uses = np.full(len(expressions), NOTHING, np.int32)
    origins = np.full(len(expressions), UNKNOWN, np.int32)
    uses[points.indexes] = STORY
    own = expressions[points.indexes]
    # A time that counts forward from another is one of the story, and a date counts from nothing.
    # UNSTATED is negative, so dates, hours and weekdays are all asked about.
    rows = ((own["days"] < 0) | (own["anchor"] == AGO)).nonzero()[0]
    if len(rows):
        chances = classifiers["use"].probabilities(cases.get(time_examples), rows)
        uses[points.indexes[rows]] = chances.argmax(axis=1)
    rows = (points.forms != DATE).nonzero()[0]
    if len(rows):
        chances = classifiers["origin"].probabilities(cases.get(time_examples), rows)
        origins[points.indexes[rows]] = chances.argmax(axis=1)
    return uses, resolve(expressions, uses, origins, cases.get(_time_bounds), cases.metas)


def pair_with_events(cases: CaseBatch, uses: Ints, days: Ints) -> tuple[Pairs, Examples]:
    """Return the `time_pairs`, given the use and the days of each time."""
    indexes = cases.get(points_in_time).indexes
    lengths = bucket(days[indexes], 0, 1, 2, 4, 8, 31, 366)
    return time_pairs(cases, Column(uses[indexes], USES), lengths)


def _time_bounds(cases: CaseBatch) -> Longs:
    return cases.batch.get(find_times).first.searchsorted(cases.batch.document_bounds)


def _set_times(cases: CaseBatch, resolved: Resolved) -> None:
    batch = cases.batch
    first, stop, expressions, stated = batch.get(find_times)
    starts, ends = batch.offsets(first, stop)
    kinds = map(KINDS.__getitem__, expressions["kind"].tolist())
    stamps = resolved.stamps.tolist()
    values = [iso_date(stamp) if stamp else own for stamp, own in zip(stamps, stated, strict=True)]
    days = [None if one == UNSTATED else one for one in resolved.days.tolist()]
    texts = batch.slices(first, stop)
    times = list(map(Time, starts.tolist(), ends.tolist(), texts, kinds, values, days))
    cases.times = [times[low:high] for low, high in pairwise(cases.get(_time_bounds).tolist())]


def _is_repeated(cases: CaseBatch, mentions: Longs) -> Flags:
    """Say of each mention whether its last word ends an earlier mention of its report."""
    is_asked = np.zeros(len(cases.documents), np.bool_)
    is_asked[cases.reports[mentions]] = True
    others = is_asked[cases.reports].nonzero()[0]
    words = cases.batch.words.ids.take(cases.spans.stop[others] - 1)
    keys = cases.reports[others].astype(np.int64) << 32 | words
    repeated = np.ones(len(cases.reports), np.bool_)
    repeated[others[np.unique(keys, return_index=True)[1]]] = False
    return repeated[mentions]
