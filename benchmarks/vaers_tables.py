"""The tables that `vaers_paper report` prints."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from aetagger.annotation.corpus_statistics import corpus_statistics
from aetagger.document import Document
from aetagger.evaluation.error_types import error_table
from aetagger.evaluation.intervals import bootstrap_interval, mean_interval, paired_bootstrap
from aetagger.evaluation.mismatches import align
from aetagger.evaluation.scores import Counts, Scores, score_documents
from aetagger.formats.datasets.catalogue import load_dataset
from aetagger.formats.views.result_tables import Cell, Table, p_cell
from aetagger.models.saved import SavedModel
from aetagger.pipeline import Pipeline
from benchmarks import vaers_published as published
from benchmarks.vaers_systems import System, cached_systems, ensembles

COUNTERPARTS = {
    "crf": "CRF",
    "bilstm": "LSTM",
    "bert-base-cased": "BERT base",
    "best per label": "Ensemble",
}
Results = Mapping[str, Sequence[Scores]]


def tables(cache: Path, split: str) -> Iterator[Table]:
    splits = {name: load_dataset("vaers_gbs", name) for name in ("train", "validation", "test")}
    validation, gold = splits["validation"], splits[split]
    singles = sorted(cached_systems(cache), key=lambda system: system.mean_f1(validation))
    combined = ensembles(singles, validation)
    systems = [*singles, *combined]
    found = {
        system.name: [Pipeline(SavedModel(run, True), steps=()).run(gold) for run in system.runs]
        for system in systems
    }
    exact, lenient = (
        {name: [score_documents(gold, run, lenient=mode) for run in found[name]] for name in found}
        for mode in (False, True)
    )
    best = max(combined, key=lambda system: system.mean_f1(validation)).name

    yield corpus_table(splits)
    yield summary_table(systems, validation, gold, exact, best)
    yield label_table(f"Table 3: exact F1 on the {split} split", exact, published.EXACT)
    yield label_table(f"Table 4: lenient F1 on the {split} split", lenient, published.LENIENT)
    yield errors_table(best, gold, found[best])


def corpus_table(splits: Mapping[str, Sequence[Document]]) -> Table:
    ours = corpus_statistics(splits, whole_reports=False)

    def beside(own: Cell, theirs: int | None) -> Cell:
        shown = "-" if own is None else f"{own:,}"
        return shown if theirs is None else f"{shown} ({theirs:,})"

    rows = [
        [name, *map(beside, cells, published.CORPUS.get(str(name).rstrip(" †"), [None] * 5))]
        for name, *cells in ours.rows
    ]
    return replace(ours, title="Table 2: the corpus (published figures in brackets)", rows=rows)


def summary_table(
    systems: Sequence[System],
    validation: Sequence[Document],
    gold: Sequence[Document],
    exact: Results,
    best: str,
) -> Table:
    rows: list[list[Cell]] = []
    for system in systems:
        name, runs, speed, members = system
        gap, p = paired_bootstrap(gold, exact[best], exact[name])
        rows.append(
            [
                f"{name} ({members})" if members else name,
                len(runs),
                system.mean_f1(validation),
                str(bootstrap_interval(gold, exact[name])),
                *((None, None) if name == best else (str(gap), p_cell(p))),
                speed and round(float(f"{speed:.2g}")),
            ]
        )
    return Table(
        "Systems",
        ["System", "Runs", "Validation F1", "Exact F1", f"Behind '{best}'", "p", "Tokens a second"],
        rows,
        "Intervals are 95%, from resampling the split's blocks of sentences. Speed is on one CPU "
        "core; an ensemble's is worked out from its members'. Validation data chose the members.",
    )


def label_table(title: str, results: Results, theirs: Mapping[str, Sequence[float]]) -> Table:
    def published_row(name: str, mark: str) -> list[Cell]:
        return [f"Published: {name}{mark}", 10, *theirs[name][:-1], f"{theirs[name][-1]:.3f}"]

    rows: list[list[Cell]] = []
    for name, runs in results.items():
        by_label = (
            fmean(run.by_label.get(label, Counts()).f1 for run in runs)
            for label in published.LABELS
        )
        rows.append([name, len(runs), *by_label, str(mean_interval([run.f1 for run in runs]))])
        if COUNTERPARTS.get(name) in theirs:
            rows.append(published_row(COUNTERPARTS[name], ""))
    matched = {COUNTERPARTS.get(name) for name in results}
    rows += [published_row(name, " ‡") for name in theirs if name not in matched]
    header = ["System", "Runs", *published.LABELS, "Micro average"]
    return Table(title, header, rows, "Intervals are 95%, over the runs. ‡ Not run here.")


def errors_table(name: str, gold: Sequence[Document], runs: Sequence[list[Document]]) -> Table:
    ours = error_table(*(align(gold, run) for run in runs))
    rows: list[Sequence[Cell]] = []
    for row in ours.rows:
        rows.append(row)
        if theirs := published.ERRORS.get(str(row[0])):
            cells = (f"{count:g}/{total:g}, {count / total:.1%}" for count, total in theirs)
            rows.append([f"Published: {row[0]}", *cells])
    return replace(ours, title=f"Table 6: the errors of '{name}'", rows=rows)
