"""Describes times, and pairs of a list of events and a time, for the mention classifier."""

from typing import NamedTuple

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, flag
from aetagger.cases.context import ASSERTIONS, Context
from aetagger.cases.counting import count, count_in
from aetagger.cases.links.products import Products
from aetagger.cases.links.roles import SUSPECT, assign_roles
from aetagger.cases.pairs import Pairs, describe_pairs, nearby
from aetagger.cases.times.expressions import ANCHORS, CLOCK, DATE, DURATION, KINDS, UNSTATED
from aetagger.cases.times.finding import find_times
from aetagger.kernels import Flags, Ints, Longs
from aetagger.labels import DRUGS
from aetagger.text.column import Column

# A time's form is its kind, or its anchor if it has one.
FORMS = (*KINDS[:DURATION], *ANCHORS[1:], "")
_NO_FORM = len(FORMS) - 1
_SENTENCES_BACK = 3
_CLOCK_GAP = 3  # tokens between an hour and its day, as in ", at about"
_LONGEST_SEPARATOR = 3  # tokens, as in ", and a"
_RANGE_WORDS = frozenset({"to", "until", "till", "through", "thru"})
_CHANGES = ("stop", "off", "reduce", "increase")
_PREVIOUS = ("no time before", "same sentence", "sentence before", "two before", "further")


class Points(NamedTuple):
    """The times that can date something, with their indexes among all times."""

    indexes: Longs
    first: Ints
    stop: Ints
    forms: Ints


class EventLists(NamedTuple):
    """Runs of events that are named together, and so share a time.

    `events` holds the mentions, and `owners` their lists. `leaders` holds each list's first
    mention.
    """

    events: Longs
    owners: Longs
    leaders: Longs
    first: Ints
    stop: Ints


def points_in_time(cases: CaseBatch) -> Points:
    """Return dates, relative times, durations with an anchor, and hours with no day beside."""
    first, stop, expressions, _ = cases.batch.get(find_times)
    kinds, anchors = expressions["kind"], expressions["anchor"]
    is_day = (kinds < CLOCK) | (anchors > 0)
    is_point = is_day | (kinds == CLOCK)
    sentences = cases.batch.sentence_ids.take(first)
    adjoins = (first[1:] - stop[:-1] <= _CLOCK_GAP) & (sentences[1:] == sentences[:-1])
    is_point[1:] &= is_day[1:] | ~(adjoins & is_day[:-1])
    is_point[:-1] &= is_day[:-1] | ~(adjoins & is_day[1:])
    indexes = is_point.nonzero()[0]
    forms = np.where(anchors, anchors + (DURATION - 1), kinds)
    return Points(indexes, first[indexes], stop[indexes], forms[indexes])


def event_lists(cases: CaseBatch) -> EventLists:
    """A list has one assertion, and neither a time nor a sentence's end inside it."""
    context = cases.get(Context)
    events = cases.having("event").nonzero()[0]
    first, stop = cases.spans.first[events], cases.spans.stop[events]
    passed = cases.get(points_in_time).first.searchsorted(first)
    # Neither count ever falls, so their sum changes whenever one does.
    places, assertions = passed + context.sentences[events], context.assertions[events]
    opens = np.ones(len(events) + 1, np.bool_)
    opens[1:-1] = (
        (first[1:] - stop[:-1] > _LONGEST_SEPARATOR)
        | (places[1:] != places[:-1])
        | (assertions[1:] != assertions[:-1])
    )
    edges = opens.nonzero()[0]
    owners, leading = opens[:-1].cumsum() - 1, edges[:-1]
    return EventLists(events, owners, events[leading], first[leading], stop[edges[1:] - 1])


def time_examples(cases: CaseBatch) -> Examples:
    """Describe each of the `points_in_time`."""
    batch, context = cases.batch, cases.get(Context)
    indexes, first, stop, forms = cases.get(points_in_time)
    ranges = context.ranges(first, stop)
    start, opening, closing = ranges["earlier"][0], ranges["before"][0], ranges["after"][1]
    previous = np.arange(-1, len(first) - 1)
    has_previous = (first[previous] >= start) & (previous >= 0)
    since = np.where(has_previous, stop[previous], start), first
    sentences = batch.sentence_ids.take(first)
    sentences_since = has_previous * (1 + np.minimum(sentences - sentences[previous], 3))
    suspects, events = cases.get(_suspects).first, cases.get(event_lists).first
    has_suspect = count(suspects, since) > 0
    shifts = batch.get(find_times).expressions["days"][indexes]
    traits = {
        "form": Column(forms, FORMS),
        "previous_form": Column(np.where(has_previous, forms[previous], _NO_FORM), FORMS),
        "previous": Column(sentences_since, _PREVIOUS),
        "adjoins": flag((first - since[0] <= 1) & (sentences_since == 1)),
        "backward": flag((shifts < 0) & (shifts != UNSTATED)),
        "section": context.section(first),
        "exposures_since": _yes_or_no(has_suspect | context.has(since, "vaccine", "dose")),
        "changed_since": flag(has_suspect & context.has(since, *_CHANGES)),
        "events_since": count_in(events, since, 1),
        "events_before": count_in(events, (start, first), 1),
        "suspect_before": count_in(suspects, (np.maximum(opening, first - 20), first), 1),
        "suspect_after": count_in(suspects, (stop, np.minimum(closing, stop + 10)), 1),
    }
    return Examples(context.layers, ranges | {"since": since}, traits)


def time_pairs(cases: CaseBatch, uses: Column, days: Column) -> tuple[Pairs, Examples]:
    """Describe each of the `event_lists` with each point near it, given two traits of points."""
    batch, context, lists = cases.batch, cases.get(Context), cases.get(event_lists)
    _, first, stop, forms = cases.get(points_in_time)
    candidates = (~_closes_range(cases)).nonzero()[0]
    tails, heads = nearby(
        batch, lists.first, first[candidates], most=1, back=_SENTENCES_BACK, ahead=1
    )
    heads = candidates[heads]
    # A past, imagined or other person's event does not follow on from the story's last time.
    leaders = lists.leaders[tails]
    kept = context.asserted("present", "possible", "negated")[leaders]
    kept |= context.sentences[leaders] == batch.sentence_ids.take(first[heads])
    tails, heads = tails[kept], heads[kept]
    ranges, traits = describe_pairs(
        context, (lists.first[tails], lists.stop[tails]), (first[heads], stop[heads]), first
    )
    own_sentence = ranges["head_before"][0], ranges["head_after"][1]
    is_about_drug = cases.get(_suspects).has_drug[cases.reports[leaders[kept]]]
    traits |= {
        "form": Column(forms[heads], FORMS),
        "use": Column(uses.ids[heads], uses.keys),
        "days": Column(days.ids[heads], days.keys),
        "assertion": Column(context.assertions[leaders[kept]], ASSERTIONS),
        "events_with_time": count_in(lists.first, own_sentence, 1),
        "about": Column(is_about_drug.astype(np.int32), ("a vaccine", "a drug")),
    }
    return Pairs(tails, heads), Examples(context.layers, ranges, traits)


def _closes_range(cases: CaseBatch) -> Flags:
    """Mark the second date of "3 May to 9 May", as an event goes with the first."""
    batch, (_, first, stop, forms) = cases.batch, cases.get(points_in_time)
    closes = np.zeros(len(first), np.bool_)
    closes[1:] = (first[1:] == stop[:-1] + 1) & (forms[1:] == DATE) & (forms[:-1] == DATE)
    if closes.any():
        joins = first[closes] - 1
        words = Column(batch.lower.ids[joins], batch.lower.keys).values()
        is_range = np.array([word in _RANGE_WORDS for word in words])
        closes[closes] = is_range & (batch.sentence_ids[joins - 1] == batch.sentence_ids[joins + 1])
    return closes


class _Suspects(NamedTuple):
    """The first tokens of the suspects' mentions, and the reports that are about no vaccine."""

    first: Ints
    has_drug: Flags


def _suspects(cases: CaseBatch) -> _Suspects:
    has_drug = np.zeros(len(cases.documents), np.bool_)
    if not cases.having(*DRUGS).any():
        return _Suspects(np.empty(0, np.int32), has_drug)
    products = cases.get(Products)
    is_suspect = cases.get(assign_roles).indexes[products.owners] == SUSPECT
    has_drug[products.reports[is_suspect & ~products.is_vaccine]] = True
    has_drug[cases.batch.document_ids[cases.get(Context).grouped("vaccine")]] = False
    return _Suspects(products.first[is_suspect], has_drug)


def _yes_or_no(marked: Flags) -> Column:
    return Column(marked.astype(np.int32), ("no", "yes"))
