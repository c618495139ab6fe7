"""The sections that time the command. Every figure includes its start-up."""

import filecmp
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from aetagger.cli.train import LEARNERS
from aetagger.errors import require
from aetagger.formats.datasets.catalogue import data_folder
from aetagger.formats.reading import read_reports
from aetagger.formats.views.result_tables import Cell, Table
from aetagger.formats.writing import WRITERS, write_documents
from benchmarks.speed import systems
from benchmarks.speed.input_files import enlarge, write_inputs
from benchmarks.speed.measuring import WARM_UP, rate, time_calls, time_command, time_python, times
from benchmarks.speed.setting import Setting, shuffled

_FORMAT_REPORTS = 4_000
_SCALE_REPORTS = 2_000_000
_SMALL_ABLATION = Path(__file__).parents[2] / "features/learners.toml"


def archive(setting: Setting) -> Table:
    loader = partial(systems.predict, setting.model)
    rows: list[list[Cell]] = []
    with _scratch(setting) as folder:
        for title, path, repeats in (
            ("One year", setting.year, setting.repeats),
            ("Every year", setting.year.parent, 1),
        ):
            reports = list(read_reports(path))
            in_memory = time_calls([loader], [reports], repeats).item()
            line = "tag", path, "-m", setting.model, "-o", folder / "tagged.jsonl"
            command = time_command(*line, repeats=repeats).cpu
            ratio = times(command / in_memory)
            rows.append([title, len(reports), command, in_memory, ratio])
    header = ["Input", "Reports", "aetagger tag", "predict", "Ratio"]
    return Table("VAERS zips to JSON Lines, in seconds", header, rows)


def formats(setting: Setting) -> Table:
    skip = [] if find_spec("pyarrow") else ["parquet"]
    reports = shuffled(setting.year)[:_FORMAT_REPORTS]
    pairs: list[tuple[str, str, float]] = []
    with _scratch(setting) as folder:
        tag = partial(time_command, "tag", "-m", setting.model)
        inputs = write_inputs(reports, folder, skip)
        for name in (name for name in WRITERS if name not in skip):
            output = folder / f"tagged.{name}"
            pairs.append(("jsonl", name, tag(*inputs["jsonl"], "--to", name, "-o", output).cpu))
            if WRITERS[name].holds is not None:  # a corpus format, which can be read back
                inputs[name] = [output, *(() if output.is_dir() else ("--format", name))]
        del inputs["jsonl"]
        for name, arguments in inputs.items():
            pairs.append((name, "jsonl", tag(*arguments, "-o", folder / "tagged.jsonl").cpu))
    return Table(
        f"aetagger tag on {len(reports):,} reports, by format",
        ["Input", "Output", "Seconds", "Against the first"],
        [[*pair, times(pair[2] / pairs[0][2])] for pair in pairs],
        "One run each. JSON inputs also hold dates and coded fields, and corpus formats hold "
        "entities. " + " ".join(f"{name} is skipped, as its extra is missing." for name in skip),
    )


def startup(setting: Setting) -> Table:
    require("sklearn_crfsuite", extra="benchmarks")
    with _scratch(setting) as folder:
        narrative = folder / "narrative.txt"
        narrative.write_text(next(one.text for one in setting.mixed(200) if len(one.text) > 999))
        ours = time_command("tag", narrative, "-m", setting.model, repeats=setting.repeats).cpu
        with patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "empty")):
            first = time_command("tag", narrative, "-m", setting.model).cpu
    line = "-c", "import sklearn_crfsuite"
    time_python(*line)  # its own first run
    theirs = time_python(*line, repeats=setting.repeats).cpu
    return Table(
        "The command on one narrative, in seconds",
        ["The first run", "Later runs", "import sklearn_crfsuite"],
        [[first, ours, theirs]],
    )


def jobs(setting: Setting) -> Table:
    rows: list[list[Cell]] = []
    with _scratch(setting) as folder:
        for title, path in (
            ("One year, ten times in one file", enlarge(setting.year, folder / "ten", 10)),
            ("Every year", setting.year.parent),
        ):
            line = "tag", path, "-m", setting.model
            outputs = {count: folder / f"{count}.jsonl" for count in (1, 2)}
            one, two = (
                time_command(*line, "--jobs", count, "-o", output).wall
                for count, output in outputs.items()
            )
            identical = "yes" if filecmp.cmp(outputs[1], outputs[2], shallow=False) else "NO"
            rows.append([title, one, two, times(one / two), identical])
    header = ["Input", "One job", "Two jobs", "Ratio", "Identical output"]
    return Table("Two jobs on VAERS files, in seconds by the clock", header, rows)


def memory(setting: Setting) -> Table:
    year = len(shuffled(setting.year))
    rows: list[list[Cell]] = []
    with _scratch(setting) as folder:
        for title, path, count in (
            ("One VAERS year", setting.year, year),
            (
                "That year, ten times in one file",
                enlarge(setting.year, folder / "ten", 10),
                10 * year,
            ),
            ("Every VAERS year, none repeated", *_every_year()),
        ):
            costs = (
                time_command("tag", path, "-m", setting.model),
                time_command("convert", path, "-o", folder / "converted.jsonl"),
            )
            cells = (cell for one in costs for cell in (rate(count, one.cpu), round(one.megabytes)))
            rows.append([title, count, *cells])
    return Table(
        "Streaming VAERS files to JSON Lines",
        ["Input", "Reports", "tag: reports a second", "Peak MB", "convert: the same", "Peak MB"],
        rows,
        "convert reads and writes, without tagging.",
    )


def training(setting: Setting) -> Table:
    options: dict[str, list[str]] = {name: [] for name in LEARNERS}
    options["bilstm"] = ["--set", "epochs=1"]
    options["transformer"] = [*options["bilstm"], "--set", f"encoder={setting.encoder}"]
    skip = ["bilstm", "transformer"] if not find_spec("torch") else []
    skip = skip or ([] if setting.encoder else ["transformer"])
    rows: list[list[Cell]] = []
    with _scratch(setting) as folder:
        for name in (name for name in LEARNERS if name not in skip):
            line = "--learner", name, *options[name], "-o", folder / "trained.model"
            small, large = (
                time_command("train", corpus, *line) for corpus in ("vaers_gbs", "phee")
            )
            title = f"{name}, one epoch" if options[name] else name
            rows.append([title, f"{small.cpu:.1f}", f"{large.cpu:.1f}", round(large.megabytes)])
    return Table(
        "aetagger train",
        ["Learner", "GBS, seconds", "PHEE, seconds", "PHEE, peak MB"],
        rows,
        f"Skipped, for want of the neural extra or --encoder: {', '.join(skip)}." if skip else "",
    )


def tools(setting: Setting) -> Table:
    model = "-m", setting.model
    ablation = "ablate", "vaers_gbs", "--experiment", _SMALL_ABLATION, "--folds", 3
    with _scratch(setting):
        costs = {
            "ablate: three folds of GBS, for each learner": time_command(*ablation, "--jobs", 1),
            "The same with two jobs": time_command(*ablation, "--jobs", 2),
            "evaluate: PHEE validation": time_command(
                "evaluate", "phee", "--split", "validation", *model
            ),
            "summarize: one VAERS year": time_command("summarize", setting.year, *model),
        }
    rows: list[list[Cell]] = [[name, f"{cost.wall:.1f}"] for name, cost in costs.items()]
    return Table("Other commands", ["Command", "Seconds by the clock"], rows)


def scale(setting: Setting) -> Table:
    path, distinct = _every_year()
    copies = -(-_SCALE_REPORTS // distinct)
    with _scratch(setting):
        cost = time_command("tag", *[path] * copies, "-m", setting.model)
    count = copies * distinct
    return Table(
        "Two million reports, from VAERS zips to JSON Lines, with one job",
        ["Reports", "Seconds by the clock", "Reports a second", "Peak MB"],
        [[count, round(cost.wall), rate(count, cost.wall), round(cost.megabytes)]],
        f"These are {distinct:,} reports, read {copies} times, and the output is discarded. "
        "As many distinct reports would bring more new words and mentions, which cost more than "
        "known ones. Most of these are also older and shorter than today's.",
    )


def _every_year() -> tuple[Path, int]:
    path = data_folder() / "reports/vaers"
    return path, sum(1 for _ in read_reports(path))


@contextmanager
def _scratch(setting: Setting) -> Iterator[Path]:
    """Yield a temporary folder, once a first run has compiled the kernels."""
    with TemporaryDirectory() as name:
        write_documents([WARM_UP], first := Path(name) / "first.jsonl")
        time_command("tag", first, "-m", setting.model)
        yield Path(name)
