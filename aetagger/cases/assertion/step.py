"""The assertion step: the classifier weighs cues, sections and nearby words."""

import numpy as np

from aetagger.analysis.cues import Cues
from aetagger.analysis.sections import find_sections
from aetagger.cases.assertion.scoped import scope_mentions
from aetagger.cases.assertion.tick_boxes import tick_boxes
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, Numbers
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.context import ASSERTIONS, MASKS, Context, count_in
from aetagger.kernels import Floats, Ints, Longs
from aetagger.labels import DRUGS, NON_CLINICAL
from aetagger.text.column import Column

_NAMES = np.array(ASSERTIONS, object)
# Hiding a real event is the worst error, so "present" wins unless another class is this much
# likelier. A cue is seldom wrong, so its class has odds of its own. Chosen on held-out narratives.
_PRESENT_ODDS = 4.0
_CUE_ODDS = 30.0


def assertion_examples(cases: CaseBatch) -> Examples:
    """Describe every mention."""
    context, spans, scoped = cases.get(Context), cases.spans, cases.get(scope_mentions)
    ranges = context.ranges(spans.first, spans.stop)
    so_far = ranges["earlier"][0], spans.first
    drugs = spans.first[cases.having(*DRUGS)]
    exposures = np.sort(np.append(drugs, context.grouped("vaccine")))
    traits = {
        "cue": scoped.topics,
        "section": context.section(spans.first),
        "mention": Column(context.masks, MASKS),
        "box": tick_boxes(context, spans.first, spans.stop),
        "exposures_before": count_in(exposures, so_far, 1),
    }
    cue = scoped.first, np.where(scoped.topics.ids, scoped.stop, scoped.first)
    return Examples(context.layers, ranges | {"cue": cue}, traits)


def assert_mentions(cases: CaseBatch) -> None:
    """Set each clinical mention's assertion, and the words that decided it."""
    scoped = cases.get(scope_mentions)
    by_cue = scoped.assertions
    classifier, examples = shipped_classifiers()["assertion"], assertion_examples(cases)
    is_clinical = ~cases.having(*NON_CLINICAL)
    rows = np.flatnonzero(is_clinical & (cases.get(Context).masks > 0))
    chosen = by_cue.copy()
    chosen[rows] = choose_assertions(classifier.probabilities(examples, rows), by_cue[rows])
    first, stop = scoped.first.copy(), scoped.stop.copy()
    if len(learned := np.flatnonzero((chosen != by_cue) & (chosen > 0))):
        tokens = classifier.strongest_tokens(examples, learned, chosen[learned])
        first[learned], stop[learned] = _evidence(cases, learned, tokens)

    if cases.cues != Cues.load():  # where a user's cues say something else, they decide
        own = scope_mentions(cases, cases.cues)
        differ = own.assertions != by_cue
        chosen[differ] = own.assertions[differ]
        first[differ], stop[differ] = own.first[differ], own.stop[differ]

    cases.assertions[is_clinical] = _NAMES.take(chosen[is_clinical])
    cued = is_clinical & (chosen > 0)
    cases.assertion_cues[cued] = cases.batch.slices(first[cued], stop[cued])


def choose_assertions(probabilities: Floats, by_cue: Ints) -> Longs:
    """Return each mention's index in ASSERTIONS."""
    probabilities[np.arange(len(by_cue)), by_cue] *= np.where(by_cue, _CUE_ODDS, _PRESENT_ODDS)
    chosen: Longs = probabilities.argmax(axis=1)
    return chosen


def _evidence(cases: CaseBatch, mentions: Longs, tokens: Longs) -> tuple[Numbers, Numbers]:
    """Return the heading over each mention, or else the phrase or mention at its strongest token."""
    batch, spans, phrases = cases.batch, cases.spans, cases.get(Context).phrases
    first = np.where(tokens < 0, spans.first[mentions], tokens)
    stop = first + 1
    column, heading_first, heading_stop = batch.get(find_sections)
    for openings, closings in ((phrases.first, phrases.stop), (spans.first, spans.stop)):
        if len(openings):
            run = openings.searchsorted(first, side="right") - 1
            inside = (run >= 0) & (closings[run] > first)
            first[inside], stop[inside] = openings[run[inside]], closings[run[inside]]
    headed = np.flatnonzero(column.ids[spans.first[mentions]])
    heading = heading_first.searchsorted(spans.first[mentions[headed]], side="right") - 1
    first[headed], stop[headed] = heading_first[heading], heading_stop[heading]
    return first, stop
