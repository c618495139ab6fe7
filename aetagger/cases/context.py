"""A batch's words as the mention classifier reads them, with each mention masked by its meaning."""

import weakref
from functools import cache, cached_property
from typing import get_args

import numpy as np

from aetagger.analysis.concepts import spread
from aetagger.analysis.sections import sections
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Layer, Layers, Numbers, Range, bucket
from aetagger.cases.times.finding import find_times
from aetagger.cases.word_groups import among, find_groups, word_groups
from aetagger.document import Assertion
from aetagger.kernels import Flags, Ints, Longs
from aetagger.labels import ATTRIBUTES, CONDITIONS
from aetagger.text.column import Column

# Mentions of other meanings keep their words, so that the context is alike under every model.
_MASKED = ("drug", *CONDITIONS, *ATTRIBUTES, "procedure", "time")
MASKS = ("", *(f"<{name}>" for name in _MASKED), "<number>")
_MASK_OF: dict[str | None, int] = {name: MASKS.index(f"<{name}>") for name in _MASKED[:-1]}
_MASK_OF |= {"vaccine": _MASK_OF["drug"], None: _MASK_OF["event"]}  # an unknown label
_TIME, _NUMBER = MASKS.index("<time>"), MASKS.index("<number>")
_COVERED = -1
_LIST_GROUPS = ("comma", "semicolon", "and", "or", "open", "close", "quote", "slash", "full_stop")
_FILLERS = dict.fromkeys(["-", "'", "*", "•", "|", "the", "a", "an", "s"], 1)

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
        masks = [_MASK_OF.get(cases.scheme.meaning(one), 0) for one in cases.spans.labels]
        self.masks: Ints = np.array(masks, np.int32).take(cases.spans.label_ids)
        self.phrases = phrases = batch.get(find_groups)
        # The group of the phrase that each token opens. One more entry spares checks at the end.
        self.groups = spread(len(batch) + 1, phrases.first, phrases.first, *[phrases.values] * 2)

        is_number = np.array([key[0].isdigit() for key in batch.lower.keys], np.bool_)
        self.is_number: Flags = is_number.take(batch.lower.ids)
        tokens = np.where(self.is_number, _NUMBER, batch.lower.ids + np.int32(len(MASKS)))
        self.token_masks = masked = self._mask_tokens()
        words = np.where(masked, masked, tokens)
        groups = np.where(masked, masked + np.int32(len(word_groups().names)), self.groups[:-1])
        in_frame = (words >= len(MASKS)) & ~among(*_LIST_GROUPS).take(self.groups[:-1])
        in_frame &= batch.lower.lookup(_FILLERS) == 0
        has_group = (masked != _COVERED) & (groups > 0)
        word_keys, group_keys = [*MASKS, *batch.lower.keys], (*word_groups().names, *MASKS)
        layers = {
            "token": Layer(Column(tokens, word_keys), np.arange(len(batch))),
            "word": _layer(words, word_keys, masked != _COVERED),
            "group": _layer(groups, group_keys, has_group),
            "frame": _layer(words, word_keys, in_frame),
            "frame_group": _layer(groups, group_keys, in_frame & has_group),
        }
        self.layers = Layers(len(batch), layers)
        self.sentences: Ints = batch.sentence_ids.take(cases.spans.first)  # of the mentions

        openings, closings = batch.sentence_bounds[:-1], batch.sentence_bounds[1:]
        reports = batch.document_ids.take(openings)
        starts, ends = batch.document_bounds.take(reports), batch.document_bounds[1:].take(reports)
        self._bounds: Ints = np.array([starts, openings, closings, ends])
        self._sections = sections(batch)
        self._grouped: dict[tuple[str, ...], Ints] = {}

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
            is_named = among(*names).take(self.phrases.values)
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


def count(tokens: Numbers, span: Range) -> Longs:
    """Return how many of the sorted `tokens` lie in each range."""
    return tokens.searchsorted(span[1]) - tokens.searchsorted(span[0])


def is_among(values: Numbers, listed: Numbers) -> Flags:
    """Mark the values that are listed. On small arrays, `np.isin` is far slower."""
    ordered = np.sort(listed)
    return ordered.searchsorted(values) < ordered.searchsorted(values, side="right")


def count_in(tokens: Numbers, span: Range, *edges: int) -> Column:
    """Return that count as a trait."""
    return bucket(count(tokens, span), *edges)


@cache
def _among_assertions(names: tuple[Assertion, ...]) -> Flags:
    return np.array([name in names for name in ASSERTIONS])


def _layer(ids: Ints, keys: list[str] | tuple[str, ...], kept: Flags) -> Layer:
    tokens = kept.nonzero()[0]
    return Layer(Column(ids.take(tokens), keys), tokens)
