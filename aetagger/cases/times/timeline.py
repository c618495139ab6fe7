"""Gives each report its times, and each event its time and its days to onset."""

from itertools import pairwise
from operator import attrgetter

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.times.context import choose_times, read_contexts
from aetagger.cases.times.pairs import (
    DATE,
    NOT_RECORDED,
    RELATIVE_TIME,
    score_pairs,
    shipped_weights,
)
from aetagger.cases.times.resolution import resolve
from aetagger.cases.times.runs import TEXT, tabulate_runs
from aetagger.cases.times.scene import Scene
from aetagger.cases.times.word_marks import PLAIN
from aetagger.document import Time
from aetagger.kernels import Floats, Ints

_ROLES = {"date": DATE, "relative": RELATIVE_TIME, "time": PLAIN, "duration": PLAIN}
_SENTENCES_BACK = 2


def time_table(scene: Scene) -> Ints:
    """Return a row for each time, laid out as for mentions."""
    batch, times = scene.batch, scene.times
    kinds = map(attrgetter("kind"), times.expressions)
    roles = np.frombuffer(bytearray(map(_ROLES.__getitem__, kinds)), np.uint8)
    bounds = batch.sentence_bounds, batch.document_bounds
    return tabulate_runs(times.first, times.stop, roles, roles, *bounds)


def score_times(
    scene: Scene, table: Ints, weights: Floats, record: Ints = NOT_RECORDED
) -> tuple[Ints, Floats]:
    """Return the times near each event and their scores, as `score_pairs` does."""
    sentences = scene.batch.sentence_bounds
    return score_pairs(
        scene.marks, sentences, scene.mentions, table, _SENTENCES_BACK, weights, record
    )


def build_timeline(cases: CaseBatch) -> None:
    """The timeline step: set each report's times, and each event's time and days to onset."""
    scene = Scene.of(cases)
    batch, (first, stop, texts, expressions) = scene.batch, scene.times
    if not expressions:
        return
    table = time_table(scene)
    flags = read_contexts(
        scene.marks, scene.exposures, batch.sentence_bounds, batch.document_bounds, table
    )
    shifts = batch.text_starts.take(table[:, TEXT])
    starts, ends = batch.starts.take(first) - shifts, batch.ends.take(stop - 1) - shifts
    kinds, values = (map(attrgetter(name), expressions) for name in ("kind", "value"))
    times = list(map(Time, starts.tolist(), ends.tolist(), texts, kinds, values))

    bounds, contexts = first.searchsorted(batch.document_bounds).tolist(), flags.tolist()
    cases.times = [times[low:high] for low, high in pairwise(bounds)]
    for own, low, high, meta in zip(cases.times, bounds, bounds[1:], cases.metas, strict=False):
        if own:
            resolve(own, expressions[low:high], contexts[low:high], meta)

    scored = score_times(scene, table, shipped_weights()["times"])
    chosen = choose_times(scene.marks, batch.document_bounds, scene.mentions, table, flags, *scored)
    owners = table[:, TEXT].tolist()
    for row, time, began in zip(*chosen.tolist(), strict=True):
        days = times[time].days
        cases.time_indexes[row] = time - bounds[owners[time]]
        if began and days is not None and days >= 0:
            cases.onset_days[row] = days
