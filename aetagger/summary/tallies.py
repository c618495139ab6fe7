"""What is counted: all reports, those of a heading, and those of a heading with one event."""

from collections.abc import Collection
from dataclasses import dataclass
from statistics import quantiles
from typing import NamedTuple

from aetagger.formats.views.case.records import CaseEvent


@dataclass(slots=True)
class Totals:
    """Reports, and their events, each once in a report."""

    reports: int = 0
    serious: int = 0
    fatal: int = 0
    without_narrative: int = 0
    events: int = 0
    uncoded: int = 0


@dataclass(slots=True)
class Heading:
    """A suspect within a stratum, with the counts of all its reports."""

    number: int
    stratum: str
    name: str
    code: str
    reports: int = 0
    serious: int = 0
    fatal: int = 0


class EventCount(NamedTuple):
    """The reports of one heading that have one event. `onsets` lists days, parted by commas."""

    heading: Heading
    name: str
    code: str
    reports: int
    serious: int
    fatal: int
    onsets: str | None

    def onset(self) -> tuple[float | None, float | None, float | None, int]:
        """Return the lower quartile, median and upper quartile, and how many reports gave one."""
        if not self.onsets:
            return None, None, None, 0
        days = list(map(int, self.onsets.split(",")))
        cuts = quantiles(days, method="inclusive") if len(days) > 1 else days * 3
        lower, median, upper = (int(cut) if cut == int(cut) else cut for cut in cuts)
        return lower, median, upper, len(days)


class Placement(NamedTuple):
    """A case's stratum, and its headings by number and by the name of each suspect."""

    stratum: str
    headings: dict[int, Heading]
    by_drug: dict[str, list[Heading]]

    def numbers_for(self, event: CaseEvent) -> Collection[int]:
        """An event goes to the suspects that the text ties it to, or else to all."""
        if not event.drugs:
            return self.headings
        tied = {one.number for name in event.drugs for one in self.by_drug.get(name, ())}
        return tied or self.headings
