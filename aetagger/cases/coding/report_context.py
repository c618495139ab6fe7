"""Rewrites the mentions whose meaning depends on the rest of their report."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from aetagger.cases.coding.abbreviations import definitions
from aetagger.cases.coding.lists import completions

_LIST_GAP = re.compile(r"\s*(?:,?\s*(?:and|or|&)|[,/])\s*", re.IGNORECASE)


class ReportMentions(NamedTuple):
    """Report `i` has the text `narratives[i]` and the mentions from `bounds[i]` up to the next."""

    narratives: Sequence[str]
    bounds: list[int]
    texts: list[str]
    starts: Sequence[int]
    reports: Sequence[int]

    def expansions(self) -> dict[int, str]:
        """Return the mentions that hold an abbreviation which their report defines, spelt out."""
        expanded: dict[int, str] = {}
        for text, (first, stop) in zip(self.narratives, pairwise(self.bounds), strict=True):
            if "(" in text and (defined := definitions(text, self.texts[first:stop])):
                for index in range(first, stop):
                    if not defined.keys().isdisjoint(words := self.texts[index].split()):
                        expanded[index] = " ".join(map(defined.get, words, words))
        return expanded

    def completions(self, mentions: Iterable[int]) -> Iterator[tuple[int, int, str]]:
        """Yield a mention, its neighbour in a list, and the mention with the words they share."""
        for index in mentions:
            text = self.texts[index]
            if self._is_listed_with_next(index):
                for whole in completions(text, "", self.texts[index + 1]):
                    yield index, index + 1, whole
            if index and self._is_listed_with_next(index - 1):
                for whole in completions(text, self.texts[index - 1], ""):
                    yield index, index - 1, whole

    def _is_listed_with_next(self, index: int) -> bool:
        report = self.reports[index]
        if index + 1 >= self.bounds[report + 1]:
            return False
        gap = self.starts[index] + len(self.texts[index]), self.starts[index + 1]
        return bool(_LIST_GAP.fullmatch(self.narratives[report], *gap))
