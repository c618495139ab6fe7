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
from datetime import date
from pathlib import Path

import click
import numpy as np

from aetagger import Document, Entity, load_dataset
from aetagger.cases.assertion.step import assert_mentions
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Window
from aetagger.cases.classifier.model import MentionClassifier, save_classifiers
from aetagger.cases.classifier.training import UNKNOWN, Labelled
from aetagger.cases.pairs import best_of_each
from aetagger.cases.times import resolution
from aetagger.cases.times.calendar import settle
from aetagger.cases.times.examples import points_in_time, time_examples
from aetagger.cases.times.finding import find_times
from aetagger.cases.times.resolution import ASIDE, EXPOSURE, ORIGINS, STORY, USES
from aetagger.cases.times.timeline import TIMES_FILE, resolve_times
from aetagger.kernels import Longs
from aetagger.pipeline import Pipeline
from resources.cases.corpora import in_order
from resources.cases.fitting import YES_OR_NO, fit
from resources.cases.windows import PAIR, sentence, traits
from resources.recipe import Build, sample_option
from resources.vaers_fields import vaers_reports

TRAINING_YEARS = ("1993", "1997", "2001", "2004", "2005", "2021")
# The patterns are few, and each is the only example of its kind.
_PATTERN_COPIES = 12

_TIME = [
    *traits("form section backward"),
    *traits("previous previous_form exposures_since events_since events_before", "form"),
    *traits("suspect_before suspect_after other_drug_before other_drug_after", "form"),
    *traits("exposures_since events_since", "previous"),
    *traits("changed_since", "form") * 4,
    *traits("previous_form", "adjoins") * 4,
    *sentence(),
    Window("token", "inside", -3, 0),
    Window("group", "before", -3, 0, "form"),
    Window("group", "after", 0, 4, "form"),
    Window("frame_group", "since", -5, 0, "form"),
    Window("word", "since", -2, 0, "previous"),
]
_PAIR = [
    *PAIR,
    *traits("form use events_with_time assertion", "side"),
    Window("use"),
    Window("token", "head_inside", -2, 0),
    Window("frame_group", "head_before", -4, 0),
    Window("frame_group", "head_after", 0, 4),
    Window("frame_group", "between", 0, 6, "use"),
]
_ONSET = [*_PAIR, *traits("days form use", "about"), Window("form", partner="use")]

_MARKUP = re.compile(r"@([SCTH])|@E(~?)(\d?)|@([xda])|<([^>]+)>(\w)")
_WORDS = {"S": "lamotrigine", "C": "metformin", "T": "prednisone", "H": "asthma"}
_USES = {"x": EXPOSURE, "d": STORY, "a": ASIDE}
_ORIGINS = {"u": "unknown", "x": "exposure", "p": "previous", "r": "restates"}


@dataclass
class Timed:
    """Reports, with what is known of each of their `points_in_time`, and of each mention.

    `links` holds each mention's points, or None if unknown; `began` whether its link is an onset.
    """

    cases: CaseBatch
    uses: Longs
    origins: Longs
    links: list[set[int] | None]
    began: list[bool | None]

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Timed":
        cases = CaseBatch.of_labelled(documents)
        assert_mentions(cases)
        unknown = np.full(len(cases.get(points_in_time)), UNKNOWN)
        return cls(cases, unknown, unknown.copy(), *([None] * len(cases.texts) for _ in range(2)))  # type: ignore[arg-type]

    def point_at(self, report: int, start: int, end: int) -> int | None:
        """Return the first point that overlaps a span of a report."""
        batch, points = self.cases.batch, self.cases.get(points_in_time)
        times, shift = batch.get(find_times), batch.text_starts[report]
        index = int(
            times.stop[points].searchsorted(
                batch.ends.searchsorted(np.int32(shift + start), "right"), "right"
            )
        )
        found = index < len(points) and batch.starts[times.first[points[index]]] < shift + end
        return index if found else None


def patterns() -> Timed:
    """Return the invented sentences."""
    lines = (Path(__file__).parent / "model_labelled/times.txt").read_text("utf-8").splitlines()
    parsed = [_parse(line.replace("\\n", "\n")) for line in lines[1:]]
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


def _parse(line: str) -> tuple[Document, list[tuple[int, int, int, int]], list[tuple[int, bool]]]:
    text, position = "", 0
    entities, links = [], []
    times: list[tuple[int, int, int, int]] = []
    for match in _MARKUP.finditer(line):
        name, tilde, number, use, words, letter = match.groups()
        text += line[position : match.start()]
        start, position = len(text), match.end()
        if use or words:
            text += words or f"{3 * len(times) + 2} May 2021"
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
    expressions = timed.cases.batch.get(find_times).expressions
    for report, (document, own) in enumerate(zip(documents, ordered, strict=True)):
        points = [timed.point_at(report, time.start, time.end) for time in document.times]
        places = {
            id(one): place for place, one in enumerate(own.entities, timed.cases.bounds[report])
        }
        for place in places.values():
            timed.links[place] = set()
        for entity, index, _ in document.meta["time_links"]:
            if index is not None and (point := points[index]) is not None:
                timed.links[places[id(document.entities[entity])]].add(point)  # type: ignore[union-attr]
        previous = None
        for time, point in zip(document.times, points, strict=True):
            if point is None:
                continue
            shift = expressions[timed.cases.get(points_in_time)[point]].days
            if shift is not None and time.days is not None:
                if time.days == shift and previous != 0:
                    timed.origins[point] = resolution.FROM_EXPOSURE
                elif previous and time.days == previous + shift:
                    timed.origins[point] = resolution.FROM_PREVIOUS
            previous = time.days
    return timed


def vaers(reports: Sequence[Document]) -> Timed:
    """Return tagged reports, with the times that their vaccination and onset dates explain."""
    timed = Timed.of(reports)
    batch, points = timed.cases.batch, timed.cases.get(points_in_time)
    times, seen = batch.get(find_times), -1
    for point, index in enumerate(points.tolist()):
        report, expression = batch.document_ids[times.first[index]], times.expressions[index]
        start, onset = (
            date.fromisoformat(reports[report].meta["start_date"]),
            reports[report].meta["onset_days"],
        )
        day = expression.day or settle(expression.readings, "month_first", start.toordinal())
        if day:
            days = day - start.toordinal()
            if days == 0 and onset > 0:
                timed.uses[point] = EXPOSURE
            elif days > 0 and onset <= days <= onset + 14:
                timed.uses[point] = STORY
        elif expression.kind == "time":
            if report != seen:
                timed.origins[point] = (
                    resolution.FROM_EXPOSURE if onset <= 1 else resolution.UNKNOWN
                )
        elif expression.days is not None and expression.anchor != "now" and expression.days >= 0:
            timed.uses[point] = STORY
            if report != seen and abs(expression.days - onset) <= (expression.days > 0):
                timed.origins[point] = resolution.FROM_EXPOSURE
        seen = report
    return timed


def pair_classes(timed: Timed, classifiers: dict[str, MentionClassifier]) -> Labelled:
    """Label the pairs of an event and a time: whether they go together."""
    (events, points), examples, _ = resolve_times(timed.cases, classifiers)
    assert examples is not None
    classes = [
        UNKNOWN if (own := timed.links[e]) is None else p in own
        for e, p in zip(events, points, strict=True)
    ]
    return Labelled(examples, np.array(classes, np.int64))


def onset_classes(timed: Timed, classifiers: dict[str, MentionClassifier]) -> Labelled:
    """Label each event's likeliest time: whether it began then, by its label or by NUMDAYS."""
    cases = timed.cases
    (events, points), examples, days = resolve_times(cases, classifiers)
    assert examples is not None
    classes = np.full(len(events), UNKNOWN)
    leading = cases.having("event") & (cases.assertions == "present")
    sentences = cases.batch.sentence_ids[cases.spans.first]
    firsts = np.unique(cases.reports[leading], return_index=True)[1]
    # NUMDAYS is the first onset, so it speaks only of the first sentence that has an event.
    leading &= np.isin(sentences, sentences[leading][firsts])
    for pair in best_of_each(events, classifiers["link"].probability(examples)).tolist():
        event, found = events[pair], days[points[pair]]
        onset = cases.metas[cases.reports[event]].get("onset_days")
        if timed.links[event] is not None:
            classes[pair] = bool(timed.began[event]) and points[pair] in (timed.links[event] or ())
        elif found >= 0 and leading[event]:
            is_exposure = examples.traits["use"].ids[pair] == EXPOSURE
            classes[pair] = UNKNOWN if is_exposure else abs(found - onset) <= 1
    return Labelled(examples, classes)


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
    invented, annotated = patterns(), fda(build.take(load_dataset("vaers_fda", "train"), 40))
    fields = vaers(tagged)

    def of_times(name: str, classes: Sequence[str], *sets: Timed) -> MentionClassifier:
        labelled = [Labelled(one.cases.get(time_examples), getattr(one, name)) for one in sets]
        return fit(labelled[:1] * _PATTERN_COPIES + labelled[1:], classes, _TIME, c1=0.2, c2=1.0)

    classifiers = {
        "use": of_times("uses", USES, invented, fields),
        "origin": of_times("origins", ORIGINS, invented, annotated, fields),
    }
    links = [pair_classes(invented, classifiers)] * _PATTERN_COPIES + [
        pair_classes(annotated, classifiers)
    ]
    classifiers["link"] = fit(links, YES_OR_NO, _PAIR, c1=0.2, c2=2.0)
    onsets = [onset_classes(invented, classifiers)] * 2 * _PATTERN_COPIES + [
        onset_classes(fields, classifiers)
    ]
    classifiers["onset"] = fit(onsets, YES_OR_NO, _ONSET, c1=0.3, c2=3.0)
    save_classifiers(classifiers, build.output(TIMES_FILE))


if __name__ == "__main__":
    main()
