"""Trains the classifiers of `times.model`: python -m resources.times"""

from collections.abc import Sequence
from typing import NamedTuple

import click
import numpy as np

from aetagger import load_dataset
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import NEXT, Examples, Window
from aetagger.cases.classifier.model import Classifiers, MentionClassifier, save_classifiers
from aetagger.cases.classifier.training import UNKNOWN, Labelled
from aetagger.cases.pairs import SAME_SENTENCE, best_of_each
from aetagger.cases.times.examples import event_lists, points_in_time, time_examples
from aetagger.cases.times.expressions import (
    DATE,
)
from aetagger.cases.times.resolution import EXPOSURE, ORIGINS, USES
from aetagger.cases.times.timeline import TIMES_FILE, pair_with_events, resolve_times
from aetagger.kernels import Flags, Ints, Longs
from aetagger.pipeline import Pipeline
from resources.cases.fitting import YES_OR_NO, fit
from resources.cases.windows import traits
from resources.recipe import Build, sample_option
from resources.time_labels import Timed, fda, patterns, vaers
from resources.vaers_fields import vaers_reports

TRAINING_YEARS = ("1993", "1997", "2001", "2004", "2005", "2021")
# "Two weeks later" is a round number, so NUMDAYS may differ from it by this share.
_ROUNDING = 0.5

_USE = [
    *traits("form section"),
    *traits("previous exposures_since events_before suspect_before suspect_after", "form"),
    Window("word", "before", -1, 0),
    Window("word", "after", 0, 1),
    Window("word", "before", -2, 0, NEXT),
    Window("word", "after", 0, 2, NEXT),
    Window("frame", "before", -3, 0),
    Window("frame", "after", 0, 4),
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
        # The patterns, which come first, count three times.
        return fit(labelled[:1] * 2 + labelled, classes, windows, c1=0.2, c2=0.3)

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
        Labelled(written.examples, is_linked.astype(np.int64)),
        *[Labelled(marked.examples, stated_links(annotated, marked).astype(np.int64))] * 3,
        dated.labelled((is_onset & in_sentence) | is_rival, is_onset),
    ]
    classifiers["link"] = link = fit(links, YES_OR_NO, _LINK, c1=0.4, c2=4.0)

    # The first list that could have an onset is judged too, wherever it stands.
    is_possible &= dated.likeliest(link)
    reports = fields.cases.reports[dated.events]
    firsts = np.unique(reports[is_possible], return_index=True)[1]
    is_leading[is_possible.nonzero()[0][firsts]] = True
    began = is_linked & np.array(invented.began)[written.events]
    onsets = [
        *[written.labelled(written.likeliest(link), began)] * 2,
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
