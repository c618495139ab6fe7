"""A batch's words as the mention classifier reads them, with each mention masked by its meaning."""

import weakref
from functools import cache, cached_property
from typing import get_args

import numpy as np

from aetagger.analysis.concepts import spread
from aetagger.analysis.sections import sections
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Numbers, Range
from aetagger.cases.classifier.layers import Layer, Layers
from aetagger.cases.counting import count
from aetagger.cases.times.finding import find_times
from aetagger.cases.word_groups import among, find_groups, word_groups
from aetagger.document import Assertion
from aetagger.kernels import Flags, Ints
from aetagger.labels import ATTRIBUTES, CONDITIONS
from aetagger.text.column import Column
from aetagger.text.words import WordIndex

# Mentions of other meanings keep their words, so that the context is alike under every model.
_MASKED = ("drug", *CONDITIONS, *ATTRIBUTES, "procedure", "time")
MASKS = ("", *(f"<{name}>" for name in _MASKED), "<number>")
_MASK_OF: dict[str | None, int] = {name: MASKS.index(f"<{name}>") for name in _MASKED[:-1]}
_MASK_OF |= {"vaccine": _MASK_OF["drug"], None: _MASK_OF["event"]}  # an unknown label
_TIME, _NUMBER = MASKS.index("<time>"), MASKS.index("<number>")
_COVERED = -1
_LIST_GROUPS = ("comma", "semicolon", "and", "or", "open", "close", "quote", "slash", "full_stop")
_FILLERS = ("-", "'", "*", "•", "|", "the", "a", "an", "s")

ASSERTIONS: tuple[Assertion, ...] = get_args(Assertion)
_ASSERTION_NUMBERS = {None: 0} | {name: number for number, name in enumerate(ASSERTIONS)}


class Context:
    """The layers of a batch. Get it with `cases.get(Context)`, which builds it only once.

    In "treated with IV saline, ice and [X]", the layers before X end as follows.

    - `token`: treated with iv saline , ice and
    - `word`: treated with <route> <drug> , <procedure> and
    - `group`: treat with <route> <drug> comma <procedure> and
    - `frame`, the words without mentions, numbers and what joins lists: treated with
    - `frame_group`: treat with
    """

    def __init__(self, cases: CaseBatch) -> None:
        # The CaseBatch holds this object, so a strong reference back would keep both alive.
        self.cases: CaseBatch = weakref.proxy(cases)
        self.batch = batch = cases.batch
        by_label = [_MASK_OF.get(cases.scheme.meaning(one), 0) for one in cases.spans.labels]
        self.masks: Ints = np.array(by_label, np.int32).take(cases.spans.label_ids)
        self.phrases = phrases = batch.get(find_groups)
        self._phrase_groups = phrases.values.astype(np.intp)  # which `take` would do each time
        self._grouped: dict[tuple[str, ...], Ints] = {}
        # The group of the phrase that each token opens. One more entry spares checks at the end.
        self.groups = spread(len(batch) + 1, phrases.first, phrases.first, *[phrases.values] * 2)

        ids, keys = batch.lower
        initials = np.array(keys, "U1")
        self.is_number: Flags = np.char.isdigit(initials).take(ids)
        self.token_masks = masked = self._mask_tokens()
        fixed_keys, group_count = _fixed_keys(), len(word_groups().names)
        tokens = np.where(self.is_number, np.int32(group_count + _NUMBER), ids + len(fixed_keys))
        is_plain, masks = masked == 0, masked + np.int32(group_count)
        words = np.where(is_plain, tokens, masks)
        groups = np.where(is_plain, self.groups[:-1], masks)
        in_frame = is_plain & ~self.is_number & (batch.lower.lookup(_fillers()) == 0)
        in_frame[self.grouped(*_LIST_GROUPS)] = False
        is_shown = masked != _COVERED
        has_group = is_shown & (groups > 0)
        layers = {
            "token": Layer(tokens, np.ones(len(batch), np.bool_)),
            "word": Layer(words, is_shown),
            "group": Layer(groups, has_group),
            "frame": Layer(words, in_frame),
            "frame_group": Layer(groups, in_frame & has_group),
        }
        self.layers = Layers(fixed_keys, keys, layers)
        self.sentences: Ints = batch.sentence_ids.take(cases.spans.first)  # of the mentions

        openings, closings = batch.sentence_bounds[:-1], batch.sentence_bounds[1:]
        reports = batch.document_ids.take(openings)
        starts, ends = batch.document_bounds.take(reports), batch.document_bounds[1:].take(reports)
        self._bounds: Ints = np.array([starts, openings, closings, ends])
        self._sections = sections(batch)

    def bounds(self, tokens: Numbers) -> tuple[Ints, Ints, Ints, Ints]:
        """Return each token's report start, sentence start, sentence end and report end."""
        rows = self._bounds.take(self.batch.sentence_ids.take(tokens), axis=1)
        return rows[0], rows[1], rows[2], rows[3]

    def ranges(self, first: Numbers, stop: Numbers, prefix: str = "") -> dict[str, Range]:
        """Return the runs themselves, and the rest of their sentences and reports on each side."""
        start, opening, closing, end = self.bounds(first)
        ranges: dict[str, Range] = {
            "inside": (first, stop),
            "before": (opening, first),
            "after": (stop, closing),
            "earlier": (start, opening),
            "later": (closing, end),
        }
        return {prefix + name: edges for name, edges in ranges.items()} if prefix else ranges

    def section(self, tokens: Numbers) -> Column:
        """Return the section of each token, as a trait."""
        return Column(self._sections.ids.take(tokens), self._sections.keys)

    def mask(self, mentions: Numbers) -> Column:
        """Return what each mention is, as a trait."""
        return Column(self.masks.take(mentions), MASKS)

    def grouped(self, *names: str) -> Ints:
        """Return the first token of each phrase of the named groups."""
        if names not in self._grouped:
            is_named = among(*names).take(self._phrase_groups)
            self._grouped[names] = self.phrases.first.compress(is_named)
        return self._grouped[names]

    def has(self, span: Range, *names: str) -> Flags:
        """Mark the ranges in which a phrase of the named groups begins."""
        return count(self.grouped(*names), span) > 0

    def beside(self, tokens: Numbers, back: int | Numbers, ahead: int) -> Range:
        """Return the range from `back` tokens before each to `ahead` after, in its report."""
        start, _, _, end = self.bounds(tokens)
        return np.maximum(tokens - back, start), np.minimum(tokens + (ahead + 1), end)

    @cached_property
    def assertions(self) -> Ints:
        """Each mention's index in ASSERTIONS. One with no assertion counts as present."""
        return np.fromiter(map(_ASSERTION_NUMBERS.__getitem__, self.cases.assertions), np.int32)

    def asserted(self, *names: Assertion) -> Flags:
        """Mark the mentions that have one of the assertions."""
        return _among_assertions(names).take(self.assertions)

    def _mask_tokens(self) -> Ints:
        """Give the first token of each mention or time its mask, and its others _COVERED."""
        spans, times = self.cases.spans, self.batch.get(find_times)
        shown = (self.masks > 0) & (spans.first < spans.stop)
        first, stop = spans.first[shown], spans.stop[shown]
        clear = first.searchsorted(times.stop) <= np.sort(stop).searchsorted(times.first, "right")
        first = np.concatenate([times.first[clear], first])
        stop = np.concatenate([times.stop[clear], stop])
        masks = np.full(len(first), _TIME, np.int32)
        masks[np.count_nonzero(clear) :] = self.masks[shown]
        return spread(len(self.batch), first, stop, masks, np.full_like(masks, _COVERED))


@cache
def _among_assertions(names: tuple[Assertion, ...]) -> Flags:
    return np.array([name in names for name in ASSERTIONS])


@cache
def _fixed_keys() -> tuple[str, ...]:
    return (*word_groups().names, *MASKS)


@cache
def _fillers() -> WordIndex:
    return WordIndex(dict.fromkeys(_FILLERS, 1))
