"""Labels times for `resources.times`, from patterns, from the FDA's corpus and from VAERS fields.

In `model_labelled/times.txt`, @S is a suspect, @C a concomitant drug, @T a treatment and @H a past
illness. @x is the date of an exposure, @d one in the story and @a one aside from it. Another time
is `<words>` and a letter: it counts from the exposure (x), the previous time (p) or something
unknown (u), restates a date (r), dates the exposure (X) or is a date (d). The event @E2 began at
the second time, and @E~2 only goes with it. `{a|b}` is either wording, and `$name` one of those
that the file defines at its top.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from random import Random

import numpy as np

from aetagger import Document, Entity
from aetagger.cases.assertion.step import assert_mentions
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.training import UNKNOWN
from aetagger.cases.times import resolution
from aetagger.cases.times.examples import points_in_time
from aetagger.cases.times.expressions import (
    AFTER_DOSE,
    AGO,
    CLOCK,
    DATE,
    LATER,
    SPAN,
    UNSTATED,
    Records,
)
from aetagger.cases.times.finding import find_times
from aetagger.cases.times.resolution import ASIDE, EXPOSURE, ORIGINS, STORY
from aetagger.kernels import Longs
from resources.cases.corpora import in_order

# The patterns are few, so each is drawn several times.
_PATTERN_COPIES, _OPENING_SHARE = 14, 0.6
_MARKUP = re.compile(r"@([SCTH])|@E(~?)(\d?)|@([xda])|<([^>]+)>(\w)")
_WORDS = {"S": "lamotrigine", "C": "metformin", "T": "prednisone", "H": "asthma"}
_CHOICE = re.compile(r"\{([^{}]+)\}|\$([a-z]+)")
_EXPOSURE = re.compile("@x|>X|@S|(?i:vax|vacc|shot|took|day>)")
_FIRST_DATE, _DATE_STEPS = date(2021, 5, 2), (1, 5, 40)
_USES = {"x": EXPOSURE, "d": STORY, "a": ASIDE}
_ORIGINS = {"u": "unknown", "x": "exposure", "p": "previous", "r": "restates"}


@dataclass
class Timed:
    """Reports, with what is known of each of their `points_in_time`, and of each mention.

    `links` holds each mention's points, and `began` whether its link is an onset.
    """

    cases: CaseBatch
    uses: Longs
    origins: Longs
    links: list[set[int]]
    began: list[bool]

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Timed":
        cases = CaseBatch.of_labelled(documents)
        assert_mentions(cases)
        unknown = np.full(len(cases.get(points_in_time).first), UNKNOWN)
        return cls(
            cases,
            unknown,
            unknown.copy(),
            [set() for _ in cases.reports],
            [False] * len(cases.reports),
        )

    def point_at(self, report: int, start: int, end: int) -> int | None:
        """Return the first point that overlaps a span of a report."""
        batch, points = self.cases.batch, self.cases.get(points_in_time)
        shift = batch.text_starts[report]
        token = batch.ends.searchsorted(np.int32(shift + start), "right")
        index = int(points.stop.searchsorted(token, "right"))
        found = index < len(points.first) and batch.starts[points.first[index]] < shift + end
        return index if found else None

    def expressions(self) -> Records:
        """Return what each point says."""
        indexes = self.cases.get(points_in_time).indexes
        return self.cases.batch.get(find_times).expressions[indexes]


def patterns() -> Timed:
    """Return the invented sentences."""
    lines = (Path(__file__).parent / "model_labelled/times.txt").read_text("utf-8").splitlines()
    defined = dict(line[1:].split(" = ") for line in lines if " = " in line)
    random = Random(0)

    def draw(pattern: str) -> str:
        return _CHOICE.sub(
            lambda one: draw(random.choice((one[1] or defined[one[2]]).split("|"))), pattern
        )

    parsed = []
    for line in [line for line in lines[1:] if " = " not in line] * _PATTERN_COPIES:
        # Most lines that date no exposure follow one that does, so that their days are known.
        has_opening = not _EXPOSURE.search(line) and random.random() < _OPENING_SHARE
        opening = draw("$opening ") if has_opening else ""
        parsed.append(_parse(opening, draw(line).replace("\\n", "\n"), random.choice(_DATE_STEPS)))
    timed = Timed.of([document for document, _, _ in parsed])
    for report, (_, times, links) in enumerate(parsed):
        points = [timed.point_at(report, start, end) for start, end, _, _ in times]
        for point, (_, _, use, origin) in zip(points, times, strict=True):
            if point is not None:
                timed.uses[point], timed.origins[point] = use, origin
        for mention, (number, began) in enumerate(links, timed.cases.bounds[report]):
            point = points[number - 1] if number else None
            timed.links[mention], timed.began[mention] = set() if point is None else {point}, began
    return timed


def _parse(
    opening: str, rest: str, step: int
) -> tuple[Document, list[tuple[int, int, int, int]], list[tuple[int, bool]]]:
    line, text, position = opening + rest, "", 0
    entities, links = [], []
    times: list[tuple[int, int, int, int]] = []
    for match in _MARKUP.finditer(line):
        name, tilde, number, use, words, letter = match.groups()
        text += line[position : match.start()]
        start, position = len(text), match.end()
        if use or words:
            text += words or f"{_FIRST_DATE + timedelta(step * len(times)):%d %B %Y}"
            origin = ORIGINS.index(_ORIGINS[letter]) if letter in _ORIGINS else UNKNOWN
            times.append((start, len(text), _USES[use or ("x" if letter == "X" else "d")], origin))
        else:
            text += _WORDS.get(name, "rash")
            entities.append(Entity(start, len(text), {None: "AE", "H": "OSSD"}.get(name, "Drug")))
            links.append((int(number) + bool(opening) if number else 0, bool(number) and not tilde))
    return Document(text + line[position:], entities), times, links


def fda(documents: Sequence[Document]) -> Timed:
    """Return the FDA's corpus, whose annotators linked events to times and gave each its day."""
    ordered = [in_order(document) for document in documents]
    timed = Timed.of(ordered)
    shifts = timed.expressions()["days"].tolist()
    for report, (document, own) in enumerate(zip(documents, ordered, strict=True)):
        points = [timed.point_at(report, time.start, time.end) for time in document.times]
        places = {
            id(one): place for place, one in enumerate(own.entities, timed.cases.bounds[report])
        }
        for entity, index, _ in document.meta["time_links"]:
            if index is not None and (point := points[index]) is not None:
                timed.links[places[id(document.entities[entity])]].add(point)
        previous = None
        for time, point in zip(document.times, points, strict=True):
            if point is None:
                continue
            shift = shifts[point]
            if shift != UNSTATED and time.days is not None:
                if time.days == shift and previous != 0:
                    timed.origins[point] = resolution.FROM_EXPOSURE
                elif previous and time.days == previous + shift:
                    timed.origins[point] = resolution.FROM_PREVIOUS
            previous = time.days
    return timed


def vaers(reports: Sequence[Document]) -> Timed:
    """Return tagged reports, with the times that their vaccination and onset dates explain."""
    timed = Timed.of(reports)
    cases, expressions, points = timed.cases, timed.expressions(), timed.cases.get(points_in_time)
    owners = cases.batch.document_ids[points.first]
    onsets = np.array([report.meta["onset_days"] for report in reports])[owners]
    bounds = owners.searchsorted(np.arange(len(reports) + 1))
    plain = (
        np.full(len(owners), STORY, np.int32),
        np.full(len(owners), resolution.UNKNOWN, np.int32),
    )
    days = resolution.resolve(expressions, *plain, bounds, cases.metas).days
    kinds, anchors, shifts = expressions["kind"], expressions["anchor"], expressions["days"]
    timed.uses[(kinds == DATE) & (days == 0) & (onsets > 0)] = EXPOSURE
    timed.uses[(kinds == DATE) & (days > 0) & (onsets <= days) & (days <= onsets + 2)] = STORY
    is_first = np.diff(owners, prepend=-1) > 0
    is_onset = (shifts >= 0) & (anchors != AGO) & (abs(shifts - onsets) <= (shifts > 0))
    timed.origins[is_first & (kinds == CLOCK)] = resolution.UNKNOWN
    is_onset |= (kinds == CLOCK) & (onsets <= 1)
    timed.origins[is_first & (anchors == SPAN)] = resolution.UNKNOWN
    timed.origins[is_first & is_onset] = resolution.FROM_EXPOSURE
    # Nothing happened before the onset, so "later" after the onset's date does not start afresh.
    reached = np.maximum(days, shifts * (anchors == AFTER_DOSE))
    follows_onset = ~is_first & (np.roll(reached, 1) >= onsets)
    is_too_soon = (anchors == LATER) & (shifts >= 0) & (shifts < onsets - 1)
    timed.origins[follows_onset & is_too_soon] = resolution.FROM_PREVIOUS
    return timed
