"""The cached systems of `vaers_paper`, and the ensembles that validation data chooses from them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, harmonic_mean
from typing import NamedTuple

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.models.base import Model
from aetagger.models.ensemble import AverageModel, BestPerLabelModel, Ensemble
from aetagger.taggers.validation import best_per_label, score_model
from benchmarks.vaers_runs import Recording


class System(NamedTuple):
    """A model for each repeated run. `speed` is in tokens a second, if it was measured."""

    name: str
    runs: Sequence[Model]
    speed: float | None
    members: str = ""

    def mean_f1(self, gold: Sequence[Document]) -> float:
        return fmean(score_model(run, gold, drop_lone_times=True).f1 for run in self.runs)


def cached_systems(cache: Path) -> list[System]:
    systems = []
    for folder in sorted(cache.glob("*/")):
        timing = folder / "speed.txt"
        if runs := [Recording.load(path) for path in sorted(folder.glob("[0-9]*.npz"))]:
            systems.append(
                System(folder.name, runs, float(timing.read_text()) if timing.exists() else None)
            )
    if not systems:
        raise InputError(f"{cache} holds no runs")
    return systems


def ensembles(systems: Sequence[System], validation: Sequence[Document]) -> list[System]:
    """Return the best model per label, the average seed by seed, and the average of all runs.

    An average is of the best k systems, with the k that does best on `validation`.
    """
    ranked = sorted(systems, key=lambda system: -system.mean_f1(validation))
    source = {run: system for system in systems for run in system.runs}
    count = min((len(system.runs) for system in systems if len(system.runs) > 1), default=1)
    by_seed = [[one.runs[seed % len(one.runs)] for one in ranked] for seed in range(count)]
    pooled = [[AverageModel(system.runs) for system in ranked]]

    def leaves(model: Model) -> Iterator[System]:
        if isinstance(model, Ensemble):
            for member in model.members:
                yield from leaves(member)
        else:
            yield source[model]

    def described(name: str, runs: Sequence[Model]) -> System:
        used = [system for run in runs for system in leaves(run)]
        speeds = [system.speed for system in used if system.speed]
        # Members take turns on the one core, so their times add up.
        speed = harmonic_mean(speeds) * len(runs) / len(used) if len(speeds) == len(used) else None
        return System(name, runs, speed, ", ".join(sorted({system.name for system in used})))

    def best_average(name: str, rows: Sequence[Sequence[Model]], least: int) -> System:
        sizes = range(min(least, len(ranked)), len(ranked) + 1)
        choices = (described(name, [AverageModel(row[:k]) for row in rows]) for k in sizes)
        return max(choices, key=lambda system: system.mean_f1(validation))

    chosen = [BestPerLabelModel(best_per_label(row, validation, True)) for row in by_seed]
    return [
        described("best per label", chosen),
        best_average("average, seed by seed", by_seed, 2),
        best_average("average of all seeds", pooled, 1),
    ]
