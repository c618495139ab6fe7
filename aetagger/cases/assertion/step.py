"""The assertion step: the classifier weighs cues, sections and nearby words."""

from functools import cache

import numpy as np

from aetagger.analysis.concepts import concept_types
from aetagger.analysis.cues import Cues
from aetagger.analysis.sections import find_sections, section_assertions
from aetagger.cases.assertion.forms import NO, YES, form_answers
from aetagger.cases.assertion.scoped import scope_mentions
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, Numbers, flag
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.context import ASSERTIONS, MASKS, Context, count_in
from aetagger.cases.word_groups import among
from aetagger.kernels import Floats, Longs
from aetagger.labels import DRUGS, NON_CLINICAL
from aetagger.text.column import Column

_NAMES = np.array(ASSERTIONS, object)
_PRESENT, _NEGATED = ASSERTIONS.index("present"), ASSERTIONS.index("negated")
# The odds that each rule has against the classifier, chosen on held-out narratives. Hiding a real
# event is the worst error, so an event that no rule governs has odds of being present.
_ANSWER_ODDS, _CUE_ODDS, _WEAK_CUE_ODDS, _SECTION_ODDS = 1000.0, 100.0, 4.0, 12.0
_EVENT_ODDS, _UNCUED_NEGATION_ODDS = 3.0, 0.2


def assertion_examples(cases: CaseBatch) -> Examples:
    """Describe every mention."""
    context, spans, scoped = cases.get(Context), cases.spans, cases.get(scope_mentions)
    ranges = context.ranges(spans.first, spans.stop)
    so_far = ranges["earlier"][0], spans.first
    drugs = spans.first[cases.having(*DRUGS)]
    exposures = np.sort(np.concatenate([drugs, context.grouped("vaccine")]))
    is_cued = scoped.topics.ids > 0
    is_without = is_cued & among("without").take(context.groups[scoped.first])
    before_cue = ranges["before"][0], scoped.first
    traits = {
        "cue": scoped.topics,
        "section": context.section(spans.first),
        "mention": Column(context.masks, MASKS),
        "answer": cases.get(form_answers),
        "cue_inside": flag(is_cued & (scoped.first >= spans.first) & (scoped.first < spans.stop)),
        "double_negative": flag(is_without & context.has(before_cue, "cannot", "not")),
        "term": _last_term(cases),
        "exposures_before": count_in(exposures, so_far, 1),
    }
    cue = scoped.first, np.where(is_cued, scoped.stop, scoped.first)
    return Examples(context.layers, ranges | {"cue": cue}, traits)


def _last_term(cases: CaseBatch) -> Column:
    """Return the semantic type of each mention's last word: "no fever" ends in a symptom."""
    ids, keys = cases.batch.get(concept_types)
    return Column(ids.take(cases.spans.stop - 1), keys)


def assert_mentions(cases: CaseBatch) -> None:
    """Set each clinical mention's assertion, and the words that decided it."""
    scoped = cases.get(scope_mentions)
    by_cue = scoped.assertions
    classifier, examples = shipped_classifiers()["assertion"], assertion_examples(cases)
    is_clinical = ~cases.having(*NON_CLINICAL)
    rows = (is_clinical & (cases.get(Context).masks > 0)).nonzero()[0]
    chosen = by_cue.copy()
    chances = classifier.probabilities(examples, rows) * _rule_odds(cases, examples)[rows]
    chosen[rows] = chances.argmax(axis=1)
    first, stop = scoped.first.copy(), scoped.stop.copy()
    if len(learned := ((chosen != by_cue) & (chosen > 0)).nonzero()[0]):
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


def _rule_odds(cases: CaseBatch, examples: Examples) -> Floats:
    """Return how much forms, cues and sections favour each assertion of each mention."""
    mentions = np.arange(len(cases.spans))
    odds = np.ones((len(mentions), len(ASSERTIONS)), np.float32)
    section = examples.traits["section"]
    by_section = _implied_by(tuple(section.keys)).take(section.ids)
    by_cue = cases.get(scope_mentions).assertions
    odds[mentions, by_section] = np.where(by_section, _SECTION_ODDS, 1)
    # A negation inside the span may be part of the event, as in "no appetite".
    is_inner_negation = (examples.traits["cue_inside"].ids > 0) & (by_cue == _NEGATED)
    cue_odds = np.where(is_inner_negation, _WEAK_CUE_ODDS, _CUE_ODDS)
    # Nor does a cue's scope decide in "cannot stand without vomiting", or on a drug beyond it.
    cue_odds[(examples.traits["double_negative"].ids > 0) | cases.having(*DRUGS)] = _WEAK_CUE_ODDS
    cue_odds[examples.traits["cue"].lookup({"normal": 1}) > 0] = _ANSWER_ODDS
    odds[mentions[by_cue > 0], by_cue[by_cue > 0]] = cue_odds[by_cue > 0]
    is_ungoverned = (by_cue == 0) & (by_section == 0)
    odds[is_ungoverned & cases.having("event"), _PRESENT] = _EVENT_ODDS
    odds[is_ungoverned & cases.having("event", *DRUGS), _NEGATED] = _UNCUED_NEGATION_ODDS
    answers = examples.traits["answer"].ids
    odds[answers == NO, _NEGATED] = _ANSWER_ODDS
    odds[answers == YES, _NEGATED] = 0
    return odds


@cache
def _implied_by(sections: tuple[str, ...]) -> Longs:
    implied = section_assertions()
    return np.array([ASSERTIONS.index(implied.get(name, "present")) for name in sections])


def _evidence(cases: CaseBatch, mentions: Longs, tokens: Longs) -> tuple[Numbers, Numbers]:
    """Return the heading over each mention, or else the phrase at its strongest token."""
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
