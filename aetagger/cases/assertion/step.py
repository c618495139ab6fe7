"""The assertion step: the classifier weighs cues, sections and nearby words."""

from functools import cache

import numpy as np

from aetagger.analysis.cues import Cues
from aetagger.analysis.sections import find_sections, section_assertions
from aetagger.cases.assertion.examples import assertion_examples, doubtful_mentions
from aetagger.cases.assertion.forms import NO, YES
from aetagger.cases.assertion.scoped import scope_mentions
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, Range
from aetagger.cases.classifier.model import shipped_classifiers
from aetagger.cases.context import ASSERTIONS, Context
from aetagger.cases.word_groups import word_groups
from aetagger.document import Assertion
from aetagger.kernels import Floats, Longs
from aetagger.labels import DRUGS, NON_CLINICAL

_NAMES = np.array(ASSERTIONS, object)
_PRESENT, _NEGATED = ASSERTIONS.index("present"), ASSERTIONS.index("negated")
# The odds that each rule has against the classifier, chosen on held-out narratives. Hiding a real
# event is the worst error, so an event that no rule governs has odds of being present.
_ANSWER_ODDS, _CUE_ODDS, _WEAK_CUE_ODDS, _SECTION_ODDS = 1000.0, 50.0, 2.0, 12.0
_EVENT_ODDS, _UNCUED_NEGATION_ODDS = 2.5, 0.3


def assert_mentions(cases: CaseBatch) -> None:
    """Set each clinical mention's assertion, and the words that decided it."""
    scoped = cases.get(scope_mentions)
    by_cue = scoped.assertions
    chosen, first, stop = by_cue.copy(), scoped.first.copy(), scoped.stop.copy()
    if len(mentions := doubtful_mentions(cases)):
        examples = assertion_examples(cases, mentions)
        chances = shipped_classifiers()["assertion"].probabilities(examples)
        chosen[mentions] = (chances * _rule_odds(cases, mentions, examples)).argmax(axis=1)
        learned = chosen * (chosen != by_cue)
        for index in set(learned.tolist()) - {_PRESENT}:
            own = (learned == index).nonzero()[0]
            first[own], stop[own] = _evidence(cases, own, ASSERTIONS[index])

    if cases.cues != Cues.load():  # where a user's cues say something else, they decide
        theirs = scope_mentions(cases, cases.cues)
        differ = theirs.assertions != by_cue
        chosen[differ] = theirs.assertions[differ]
        first[differ], stop[differ] = theirs.first[differ], theirs.stop[differ]

    is_clinical = ~cases.having(*NON_CLINICAL)
    cases.assertions[is_clinical] = _NAMES.take(chosen[is_clinical])
    cued = is_clinical & (chosen > 0)
    cases.assertion_cues[cued] = cases.batch.slices(first[cued], stop[cued])


def _rule_odds(cases: CaseBatch, mentions: Longs, examples: Examples) -> Floats:
    """Return how much forms, cues and sections favour each assertion of each mention."""
    traits, rows = examples.traits, np.arange(len(mentions))
    odds = np.ones((len(rows), len(ASSERTIONS)), np.float32)
    by_section = _implied_by(tuple(traits["section"].keys)).take(traits["section"].ids)
    odds[rows, by_section] = _SECTION_ODDS

    by_cue, is_drug = cases.get(scope_mentions).assertions[mentions], cases.having(*DRUGS)[mentions]
    # A cue's scope does not decide in "no appetite" or "cannot stand without vomiting", or on a
    # drug beyond it.
    is_weak = (traits["cue_inside"].ids > 0) & (by_cue == _NEGATED)
    is_weak |= (traits["double_negative"].ids > 0) | is_drug
    cue_odds = np.where(is_weak, _WEAK_CUE_ODDS, _CUE_ODDS)
    cue_odds[traits["cue"].lookup({"normal": 1}) > 0] = _ANSWER_ODDS
    odds[rows, by_cue] = cue_odds

    is_ungoverned = by_cue + by_section == 0
    is_event = traits["mention"].lookup({"<event>": 1}) > 0
    odds[:, _PRESENT] = np.where(is_ungoverned & is_event, _EVENT_ODDS, 1)
    odds[is_ungoverned, _NEGATED] = _UNCUED_NEGATION_ODDS
    odds[traits["answer"].ids == NO, _NEGATED] = _ANSWER_ODDS
    odds[traits["answer"].ids == YES, _NEGATED] = 0
    return odds


@cache
def _implied_by(sections: tuple[str, ...]) -> Longs:
    implied = section_assertions()
    return np.array([ASSERTIONS.index(implied.get(name, "present")) for name in sections])


def _evidence(cases: CaseBatch, mentions: Longs, assertion: Assertion) -> Range:
    """Return each mention's heading, or the nearest signal in its sentence, or else itself."""
    context = cases.get(Context)
    first, stop = cases.spans.first[mentions], cases.spans.stop[mentions]
    column, heading_first, heading_stop = cases.batch.get(find_sections)
    headed = column.ids.take(first).nonzero()[0]
    heading = heading_first.searchsorted(first[headed], side="right") - 1

    signals = np.concatenate([context.grouped(*word_groups().signals[assertion]), [-1]])
    _, opening, closing, _ = context.bounds(first)
    following = signals[:-1].searchsorted(first)
    before, after = signals.take(following - 1), signals.take(following)
    nearest = np.where(before >= opening, before, after)
    signalled = ((opening <= nearest) & (nearest < closing)).nonzero()[0]
    phrase = context.phrases.first.searchsorted(nearest[signalled])

    first[signalled], stop[signalled] = nearest[signalled], context.phrases.stop[phrase]
    first[headed], stop[headed] = heading_first[heading], heading_stop[heading]
    return first, stop
