"""Rewrites the mentions whose meaning depends on the rest of their report."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aetagger.cases.coding.abbreviations import definitions
from aetagger.cases.coding.lists import completions
from aetagger.kernels import Flags, Ints

_LIST_GAP = re.compile(r",?\s+(?:and|or|&)\s+|/", re.IGNORECASE)
_LONGEST_GAP = 7


class ReportMentions(NamedTuple):
    """Report `i` has the text `narratives[i]` and the mentions from `bounds[i]` up to the next."""

    narratives: Sequence[str]
    bounds: list[int]
    texts: list[str]
    starts: Ints
    ends: Ints

    def expansions(self) -> dict[int, str]:
        """Return the mentions that hold an abbreviation which their report defines, spelt out."""
        expanded: dict[int, str] = {}
        for text, (first, stop) in zip(self.narratives, pairwise(self.bounds), strict=True):
            if (
                first < stop
                and "(" in text
                and (defined := definitions(text, self.texts[first:stop]))
            ):
                for index in range(first, stop):
                    if not defined.keys().isdisjoint(words := self.texts[index].split()):
                        expanded[index] = " ".join(map(defined.get, words, words))
        return expanded

    def completions(self, is_listable: Flags, is_uncoded: Flags) -> Iterator[tuple[int, str]]:
        """Yield each uncoded mention of a list, with words that its neighbour may share with it."""
        is_pair = is_listable[:-1] & is_listable[1:] & (is_uncoded[:-1] != is_uncoded[1:])
        lefts = (is_pair & (self.starts[1:] - self.ends[:-1] <= _LONGEST_GAP)).nonzero()[0]
        if not len(lefts):
            return
        reports = np.searchsorted(self.bounds, lefts, side="right") - 1
        columns = lefts, reports, self.ends[lefts], self.starts[lefts + 1], is_uncoded[lefts]
        for left, report, start, end, is_left in zip(
            *(one.tolist() for one in columns), strict=True
        ):
            is_inside = left + 1 < self.bounds[report + 1]
            if is_inside and _LIST_GAP.fullmatch(self.narratives[report], start, end):
                first, second = self.texts[left : left + 2]
                wholes = (
                    completions(first, "", second) if is_left else completions(second, first, "")
                )
                yield from ((left if is_left else left + 1, whole) for whole in wholes)
