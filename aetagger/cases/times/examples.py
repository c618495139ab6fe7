"""Describes times, and pairs of an event and a time, for the mention classifier."""

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, Range, flag
from aetagger.cases.context import ASSERTIONS, Context, count, count_in
from aetagger.cases.links.products import Products
from aetagger.cases.links.roles import SUSPECT, assign_roles
from aetagger.cases.pairs import Pairs, describe_pairs, nearby
from aetagger.cases.times.finding import find_times
from aetagger.kernels import Ints, Longs
from aetagger.labels import DRUGS
from aetagger.text.column import Column

_SENTENCES_BACK = 3
_CHANGES = ("stop", "off", "reduce", "increase")
_PREVIOUS = ("no time before", "same sentence", "sentence before", "two before", "further")


def points_in_time(cases: CaseBatch) -> Longs:
    """Return the indexes of the times that can date something.

    Those are dates, relative times, durations that follow a dose, and hours with no day beside.
    """
    times = cases.batch.get(find_times)
    kinds = Column.of(["relative" if one.anchor else one.kind for one in times.expressions])
    is_day = kinds.lookup({"date": 1, "relative": 1}) > 0
    _, opening, closing, _ = cases.get(Context).bounds(times.first)
    has_day = count(times.first[is_day], (opening, np.minimum(closing, times.stop + 4))) > 0
    return (is_day | ((kinds.lookup({"time": 1}) > 0) & ~has_day)).nonzero()[0]


def time_examples(cases: CaseBatch) -> Examples:
    """Describe each of the `points_in_time`."""
    batch, context = cases.batch, cases.get(Context)
    times, points = batch.get(find_times), cases.get(points_in_time)
    first, stop = times.first[points], times.stop[points]
    ranges = context.ranges(first, stop)
    report = ranges["earlier"][0], ranges["later"][1]
    previous = np.arange(-1, len(points) - 1)
    has_previous = (first[previous] >= report[0]) & (previous >= 0)
    since = np.where(has_previous, stop[previous], report[0]), first
    sentences = batch.sentence_ids.take(first)
    sentences_since = np.minimum(sentences - sentences[previous], 3)
    suspects, others = cases.get(_drug_tokens)
    exposures = np.sort(np.concatenate([suspects, context.grouped("vaccine", "dose")]))
    events = cases.spans.first[cases.having("event")]
    expressions = [times.expressions[point] for point in points.tolist()]
    forms = Column.of([one.anchor or one.kind for one in expressions])

    def near(tokens: Ints, side: str, reach: int) -> Column:
        low, high = ranges[side]
        span: Range = (np.maximum(low, first - reach), first)
        return count_in(
            tokens, span if side == "before" else (stop, np.minimum(high, stop + reach)), 1
        )

    traits = {
        "form": forms,
        "previous_form": Column(
            np.where(has_previous, forms.ids[previous], len(forms.keys)), [*forms.keys, ""]
        ),
        "previous": Column((has_previous * (1 + sentences_since)).astype(np.int32), _PREVIOUS),
        "adjoins": flag(has_previous & (first - since[0] <= 1) & (sentences_since == 0)),
        "backward": flag(np.array([(one.days or 0) < 0 for one in expressions], np.bool_)),
        "section": context.section(first),
        "exposures_since": count_in(exposures, since, 1),
        "changed_since": flag(context.has(since, *_CHANGES) & (count(suspects, since) > 0)),
        "events_since": count_in(events, since, 1),
        "events_before": count_in(events, (report[0], first), 1),
        "suspect_before": near(suspects, "before", 20),
        "suspect_after": near(suspects, "after", 10),
        "other_drug_before": near(others, "before", 10),
        "other_drug_after": near(others, "after", 10),
    }
    return Examples(context.layers, ranges | {"since": since}, traits)


def time_pairs(cases: CaseBatch, uses: Column, days: Column) -> tuple[Pairs, Examples]:
    """Describe each event with each time near it, given two traits of the `points_in_time`.

    The tails are indexes of mentions, and the heads of those points.
    """
    batch, context, spans = cases.batch, cases.get(Context), cases.spans
    times, points = batch.get(find_times), cases.get(points_in_time)
    first, stop = times.first[points], times.stop[points]
    events = cases.having("event").nonzero()[0]
    tails, heads = nearby(batch, spans.first[events], first, most=2, back=_SENTENCES_BACK, ahead=1)
    tails = events[tails]
    # A past, imagined or other person's event does not follow on from the story's last time.
    kept = context.asserted("present", "possible", "negated")[tails]
    kept |= context.sentences[tails] == batch.sentence_ids.take(first[heads])
    tails, heads = tails[kept], heads[kept]
    ranges, traits = describe_pairs(
        context, (spans.first[tails], spans.stop[tails]), (first[heads], stop[heads]), first
    )
    forms = cases.get(time_examples).traits["form"]
    own_sentence = ranges["head_before"][0], ranges["head_after"][1]
    report = ranges["earlier"][0], ranges["later"][1]
    is_about_drug = ~context.has(report, "vaccine") & (
        count(cases.get(_drug_tokens)[0], report) > 0
    )
    traits |= {
        "form": Column(forms.ids[heads], forms.keys),
        "use": Column(uses.ids[heads], uses.keys),
        "days": Column(days.ids[heads], days.keys),
        "assertion": Column(context.assertions[tails], ASSERTIONS),
        "events_with_time": count_in(spans.first[events], own_sentence, 1),
        "about": Column(is_about_drug.astype(np.int32), ("a vaccine", "a drug")),
    }
    return Pairs(tails, heads), Examples(context.layers, ranges, traits)


def _drug_tokens(cases: CaseBatch) -> tuple[Ints, Ints]:
    """Return the first tokens of the suspects' mentions, and of the other drugs'."""
    if not cases.having(*DRUGS).any():
        return np.empty(0, np.int32), np.empty(0, np.int32)
    products = cases.get(Products)
    is_suspect = cases.get(assign_roles).indexes[products.owners] == SUSPECT
    return products.first[is_suspect], products.first[~is_suspect]
