"""Picks the mentions that may not be present, and describes them to the classifier."""

from functools import cache
from itertools import chain

import numpy as np

from aetagger.analysis.concepts import concept_types
from aetagger.analysis.cues import Cues
from aetagger.analysis.scopes import STATES
from aetagger.cases.assertion.forms import form_answers
from aetagger.cases.assertion.scoped import scope_mentions
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Examples, Numbers, Range, bucket, flag
from aetagger.cases.context import Context
from aetagger.cases.counting import count_in
from aetagger.cases.word_groups import among, word_groups
from aetagger.kernels import Flags, Ints, Longs
from aetagger.labels import DRUGS, NON_CLINICAL
from aetagger.text.column import Column

_BACK, _AHEAD = 20, 12  # how many tokens from a mention a signal counts, within its sentence
_PERSONS = ("patient", "i", "she", "he", "kinswoman", "kinsman", "relative")
_NEGATIONS = ("cannot", "not", "never")
_STATES = ("no cue", *STATES[1:])
_TELLING = ("have", "report", "onset", "positive", "only")


def doubtful_mentions(cases: CaseBatch) -> Longs:
    """Return the mentions that a cue, section, answer, label or signal speaks against."""
    context, first = cases.get(Context), cases.spans.first
    _, opening, closing, _ = context.bounds(first)
    near = np.maximum(opening, first - _BACK), np.minimum(closing, cases.spans.stop + _AHEAD)
    is_doubtful = context.has(near, *_signals())
    is_doubtful |= context.has(cases.get(_lead_ins), *_signals()) | cases.having("condition")
    ruled = cases.get(scope_mentions).topics.ids + cases.get(form_answers).ids
    is_doubtful |= ruled + context.section(first).ids > 0
    return (is_doubtful & (context.masks > 0) & ~cases.having(*NON_CLINICAL)).nonzero()[0]


def assertion_examples(cases: CaseBatch, mentions: Longs) -> Examples:
    """Describe some mentions."""
    context, scoped = cases.get(Context), cases.get(scope_mentions)
    first, stop = cases.spans.first[mentions], cases.spans.stop[mentions]
    topics, cue = scoped.topics.ids[mentions], scoped.first[mentions]
    ranges = context.ranges(first, stop)
    opening, is_cued = ranges["before"][0], topics > 0
    signal = _last(context.grouped(*_signals()), ranges["before"])
    person = _last(context.grouped(*_PERSONS), ranges["before"])
    lead_in = cases.get(_lead_ins)
    ranges |= {
        "cue": (cue, np.where(is_cued, scoped.stop[mentions], cue)),
        "from_signal": (signal, first),
        "to_person": (opening, np.where(person < first, person + 1, opening)),
        "lead_in": (lead_in[0][mentions], lead_in[1][mentions]),
    }
    drugs = cases.spans.first[cases.having(*DRUGS)]
    exposures = np.sort(np.concatenate([drugs, context.grouped("vaccine")]))
    ranks, terms = context.layers.ranks_of("frame"), cases.batch.get(concept_types)
    group, answers = context.groups.take(signal) * (signal < first), cases.get(form_answers)
    state = Cues.load().scopes(cases.batch).states.take(signal, axis=1, mode="clip").max(axis=0)
    traits = {
        "cue": Column(topics, scoped.topics.keys),
        "section": _governing_section(context, opening, first),
        "mention": context.mask(mentions),
        "answer": Column(answers.ids[mentions], answers.keys),
        "cue_inside": flag(is_cued & (cue >= first) & (cue < stop)),
        "double_negative": flag(
            context.has((opening, np.where(is_cued, cue, signal)), *_NEGATIONS)
        ),
        # The semantic type of the last word: "no fever" ends in a symptom, "no appetite" does not.
        "term": Column(terms.ids.take(stop - 1), terms.keys),
        "exposures_before": count_in(exposures, (ranges["earlier"][0], first), 1),
        "signal": Column(group, word_groups().names),
        "signalled": Column(_signalled().take(group), ("", *word_groups().signals)),
        # The cues pass over some signals on purpose, as in "3 day history of fever".
        "signal_state": Column(state, _STATES),
        "signal_distance": bucket(ranks.take(first) - ranks.take(signal), 2, 3, 5, 8),
    }
    return Examples(context.layers, ranges, traits)


def _lead_ins(cases: CaseBatch) -> Range:
    """Return the earlier sentence, such as "Not seen:", whose list each mention is in, if any."""
    context, first = cases.get(Context), cases.spans.first
    start, opening, _, _ = context.bounds(first)
    colon, ranks = _last(context.grouped("colon"), (start, first)), context.layers.ranks_of("frame")
    is_listed = (colon < opening) & (ranks.take(first) - ranks.take(colon) == 1)
    return np.where(is_listed, context.bounds(colon)[1], colon), colon


def _governing_section(context: Context, opening: Numbers, first: Ints) -> Column:
    """A list's section does not govern a sentence that follows it, as in "Denies: X. Has Y"."""
    ids, keys = context.section(first)
    is_left = _are_continued(tuple(keys)).take(ids) & context.has((opening, first + 1), *_TELLING)
    return Column(ids * ~is_left, keys)


def _last(tokens: Ints, span: Range) -> Numbers:
    """Return the last of the sorted tokens in each range, or else its end."""
    if not len(tokens):
        return span[1]
    last = tokens.take(tokens.searchsorted(span[1]) - 1)
    return np.where((span[0] <= last) & (last < span[1]), last, span[1])


@cache
def _are_continued(sections: tuple[str, ...]) -> Flags:
    return np.char.endswith(sections, " continued")


@cache
def _signals() -> tuple[str, ...]:
    return tuple(chain(*word_groups().signals.values()))


@cache
def _signalled() -> Ints:
    """Return, for each group, the number of the assertion that it signals, from 1."""
    tables = [among(*names) for names in word_groups().signals.values()]
    numbers: Ints = np.argmax([np.zeros_like(tables[0]), *tables], axis=0).astype(np.int32)
    return numbers
