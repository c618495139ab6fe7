"""Trains the classifiers of `times.model`: python -m resources.times

In `model_labelled/times.txt`, @S is a suspect, @C a concomitant drug, @T a treatment and @H a past
illness. @x is the date of an exposure, @d one in the story and @a one aside from it. Another time
is `<words>` and a letter: it counts from the exposure (x), the previous time (p) or something
unknown (u), restates a date (r), dates the exposure (X) or is a date (d). The event @E2 began at
the second time, and @E~2 only goes with it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from aetagger import Document, Entity, load_dataset
from aetagger.cases.assertion.step import assert_mentions
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import NEXT, Examples, Window
from aetagger.cases.classifier.model import Classifiers, MentionClassifier, save_classifiers
from aetagger.cases.classifier.training import UNKNOWN, Labelled
from aetagger.cases.pairs import SAME_SENTENCE, best_of_each
from aetagger.cases.times import resolution
from aetagger.cases.times.examples import event_lists, points_in_time, time_examples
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
from aetagger.cases.times.resolution import ASIDE, EXPOSURE, ORIGINS, STORY, USES
from aetagger.cases.times.timeline import TIMES_FILE, pair_with_events, resolve_times
from aetagger.kernels import Flags, Ints, Longs
from aetagger.pipeline import Pipeline
from resources.cases.corpora import in_order
from resources.cases.fitting import YES_OR_NO, fit
from resources.cases.windows import traits
from resources.recipe import Build, sample_option
from resources.vaers_fields import vaers_reports

TRAINING_YEARS = ("1993", "1997", "2001", "2004", "2005", "2021")
# The patterns are few, and each is the only example of its kind.
_PATTERN_COPIES = 12
# "Two weeks later" is a round number, so NUMDAYS may differ from it by this share.
_ROUNDING = 0.25

_USE = [
    *traits("form section"),
    *traits("previous exposures_since events_before suspect_before suspect_after", "form"),
    Window("word", "before", -1, 0),
    Window("word", "after", 0, 1),
    Window("word", "before", -2, 0, NEXT),
    Window("word", "after", 0, 2, NEXT),
    Window("frame", "before", -3, 0),
    Window("frame", "after", 0, 2),
    Window("group", "before", -3, 0, NEXT),
    Window("group", "after", 0, 3, NEXT),
    Window("frame_group", "before", -4, 0),
    Window("frame_group", "after", 0, 3),
]
_ORIGIN = [
    *traits("backward"),
    *traits("previous previous_form exposures_since events_before suspect_after", "form"),
    *traits("exposures_since events_since", "previous"),
    # Repeats make a feature cheaper under the penalty, and less often dropped out.
    *traits("changed_since", "form") * 3,
    *traits("previous_form", "adjoins") * 3,
    Window("token", "inside", -2, 0),
    Window("word", "before", -1, 0),
    Window("word", "after", 0, 1),
    Window("frame", "after", 0, 2),
    Window("group", "before", -2, 0, "form"),
    Window("group", "after", 0, 4, "form"),
    Window("frame_group", "since", -4, 0, "form"),
    Window("word", "since", -1, 0, "previous"),
]
_LINK = [
    *traits("distance rival form use events_with_time assertion", "side"),
    Window("word", "before", -1, 0, "side"),
    Window("word", "after", 0, 1, "side"),
    Window("word", "head_before", -1, 0, "side"),
    Window("word", "head_after", 0, 1, "side"),
    Window("frame_group", "head_before", -2, 0, "side"),
    Window("frame_group", "head_after", 0, 2, "side"),
    Window("group", "between", 0, 4, "side"),
    Window("group", "between", -2, 0, "side"),
]
_ONSET = [
    *traits("distance form use events_with_time section", "side"),
    *traits("days form use", "about"),
    *traits("use days", "form"),
    Window("token", "head_inside", -1, 0),
    Window("token", "inside", -1, 0),
    Window("frame", "before", -1, 0, "side"),
    Window("frame", "after", 0, 1, "side"),
    Window("frame", "head_before", -1, 0, "side"),
    Window("frame", "head_after", 0, 1, "side"),
    Window("frame_group", "before", -2, 0, "side"),
    Window("frame_group", "after", 0, 2),
    Window("frame_group", "head_before", -3, 0),
    Window("frame_group", "head_after", 0, 3, "form"),
    Window("frame_group", "between", 0, 4, "use"),
]

_MARKUP = re.compile(r"@([SCTH])|@E(~?)(\d?)|@([xda])|<([^>]+)>(\w)")
_WORDS = {"S": "lamotrigine", "C": "metformin", "T": "prednisone", "H": "asthma"}
_PRODUCT = re.compile("@S|(?i:vax|vacc|shot)")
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
    lines = [line.replace("\\n", "\n") for line in lines[1:]]
    # Each that names no product is also told of a drug.
    lines += [f"{line}\n\nSuspect drug: @S" for line in lines if not _PRODUCT.search(line)]
    parsed = [_parse(line, _DATE_STEPS[number % 3]) for number, line in enumerate(lines)]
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
    line: str, step: int
) -> tuple[Document, list[tuple[int, int, int, int]], list[tuple[int, bool]]]:
    text, position = "", 0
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
            links.append((int(number or 0), bool(number) and not tilde))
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
    timed.uses[(kinds == DATE) & (days > 0) & (onsets <= days) & (days <= onsets + 14)] = STORY
    is_first = np.diff(owners, prepend=-1) > 0
    is_onset = (shifts >= 0) & (anchors != AGO) & (abs(shifts - onsets) <= (shifts > 0))
    timed.origins[is_first & (kinds == CLOCK)] = resolution.UNKNOWN
    is_onset |= (kinds == CLOCK) & (onsets <= 1)
    timed.origins[is_first & (anchors == SPAN)] = resolution.UNKNOWN
    timed.origins[is_first & is_onset] = resolution.FROM_EXPOSURE
    # Nothing happened before the onset, so "later" after the onset's date does not start afresh.
    follows_onset = ~is_first & (
        np.roll(np.maximum(days, shifts * (anchors == AFTER_DOSE)), 1) >= onsets
    )
    is_too_soon = (anchors == LATER) & (shifts >= 0) & (shifts < onsets - 1)
    timed.origins[follows_onset & is_too_soon] = resolution.FROM_PREVIOUS
    return timed


class TimePairs(NamedTuple):
    """Pairs of a list of events and a point, with the list's first mention and the point's days."""

    events: Longs
    points: Longs
    days: Ints
    examples: Examples

    @classmethod
    def of(cls, timed: Timed, classifiers: Classifiers) -> "TimePairs":
        uses, resolved = resolve_times(timed.cases, classifiers)
        (lists, points), examples = pair_with_events(timed.cases, uses, resolved.days)
        days = resolved.days[timed.cases.get(points_in_time).indexes[points]]
        return cls(timed.cases.get(event_lists).leaders[lists], points, days, examples)

    def likeliest(self, link: MentionClassifier) -> Flags:
        """Mark the pair that the timeline would choose for each list."""
        chosen = np.zeros(len(self.events), np.bool_)
        chosen[best_of_each(self.events, link.probability(self.examples))] = True
        return chosen

    def labelled(self, is_known: Flags, is_true: Flags) -> Labelled:
        return Labelled(self.examples, np.where(is_known, is_true, UNKNOWN))


def stated_links(timed: Timed, pairs: TimePairs) -> Flags:
    """Mark the pairs that the labels link."""
    both = zip(pairs.events.tolist(), pairs.points.tolist(), strict=True)
    return np.array([point in timed.links[event] for event, point in both])


def against_fields(cases: CaseBatch, pairs: TimePairs) -> tuple[Flags, Flags, Flags]:
    """Mark the pairs that could be onsets, those that NUMDAYS speaks of, and those that it fits.

    NUMDAYS is the first onset, so it speaks of the first sentence that has an event.
    """
    is_present = cases.having("event") & (cases.assertions == "present")
    sentences = cases.batch.sentence_ids[cases.spans.first]
    firsts = np.unique(cases.reports[is_present], return_index=True)[1]
    is_leading = is_present & np.isin(sentences, sentences[is_present][firsts])
    onsets = np.array([meta["onset_days"] for meta in cases.metas])[cases.reports[pairs.events]]
    is_dose = (pairs.examples.traits["use"].ids == EXPOSURE) & (pairs.days == 0)
    is_possible = is_present[pairs.events] & (pairs.days >= 0) & ~is_dose
    is_date = pairs.examples.traits["form"].ids == DATE
    slack = np.maximum(1, _ROUNDING * pairs.days * ~is_date)
    return is_possible, is_leading[pairs.events], abs(pairs.days - onsets) <= slack


def train(invented: Timed, annotated: Timed, fields: Timed) -> dict[str, MentionClassifier]:
    """Train each classifier on what those before it decide."""

    def of_times(
        name: str, classes: Sequence[str], windows: list[Window], *sets: Timed
    ) -> MentionClassifier:
        labelled = [Labelled(one.cases.get(time_examples), getattr(one, name)) for one in sets]
        return fit(labelled[:1] * _PATTERN_COPIES + labelled[1:], classes, windows, c1=0.2, c2=1.0)

    classifiers = {
        "use": of_times("uses", USES, _USE, invented, fields),
        "origin": of_times("origins", ORIGINS, _ORIGIN, invented, annotated, fields),
    }
    written, marked, dated = (
        TimePairs.of(one, classifiers) for one in (invented, annotated, fields)
    )
    is_possible, is_leading, fits = against_fields(fields.cases, dated)
    is_linked = stated_links(invented, written)

    # Where one of a leading list's times fits NUMDAYS, the list goes with none that does not.
    is_onset = is_possible & is_leading & fits
    in_sentence = dated.examples.traits["side"].lookup(SAME_SENTENCE) > 0
    is_rival = np.isin(dated.events, dated.events[is_onset]) & (dated.days >= 0) & ~fits
    links = [
        *[Labelled(written.examples, is_linked.astype(np.int64))] * _PATTERN_COPIES,
        *[Labelled(marked.examples, stated_links(annotated, marked).astype(np.int64))] * 3,
        dated.labelled((is_onset & in_sentence) | is_rival, is_onset),
    ]
    classifiers["link"] = link = fit(links, YES_OR_NO, _LINK, c1=0.4, c2=4.0)

    # The first list that could have an onset is judged too, wherever it stands.
    is_possible &= dated.likeliest(link)
    reports = fields.cases.reports[dated.events]
    is_leading[is_possible.nonzero()[0][np.unique(reports[is_possible], return_index=True)[1]]] = (
        True
    )
    began = is_linked & np.array(invented.began)[written.events]
    onsets = [
        *[written.labelled(written.likeliest(link), began)] * _PATTERN_COPIES,
        dated.labelled(is_possible & is_leading, fits),
    ]
    classifiers["onset"] = fit(onsets, YES_OR_NO, _ONSET, c1=0.3, c2=3.0)
    return classifiers


@click.command(help=__doc__)
@sample_option
def main(build: Build) -> None:
    reports = [
        one
        for year in build.take(TRAINING_YEARS, 1)
        for one in build.take(vaers_reports(year, "train"), 300)
        if {"start_date", "onset_days"} <= one.meta.keys()
    ]
    tagged = [
        *Pipeline.load("vaers", steps=()).run(reports[::2]),
        *Pipeline.load(steps=()).run(reports[1::2]),
    ]
    annotated = fda(build.take(load_dataset("vaers_fda", "train"), 40))
    save_classifiers(train(patterns(), annotated, vaers(tagged)), build.output(TIMES_FILE))


if __name__ == "__main__":
    main()
