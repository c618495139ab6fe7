"""Compares the CPU time and peak memory of `summarize` and `listing` with those of `tag`.

python -m benchmarks.summary_speed
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from aetagger.formats.datasets.catalogue import data_folder
from aetagger.formats.reading import read_reports
from aetagger.formats.views.result_tables import Cell, Table
from benchmarks.speed.measuring import time_command

# The archives to read, and how often to repeat each command.
INPUTS = {"2005": ("2005*", 3), "1990–2005 and 2021": ("*", 1)}
COMMANDS = {
    "tag": ("tag", "x.jsonl"),
    "summarize": ("summarize", "x.txt"),
    "listing": ("listing", "x.csv"),
}


def main() -> None:
    rows: list[list[Cell]] = []
    with TemporaryDirectory() as folder:
        for name, (pattern, repeats) in INPUTS.items():
            files = sorted((data_folder() / "reports/vaers").glob(f"{pattern}.zip"))
            costs = [
                time_command(
                    command, *files, "-m", "vaers", "-o", Path(folder, out), repeats=repeats
                )
                for command, out in COMMANDS.values()
            ]
            cells = [f"{one.cpu / costs[0].cpu:.2f}, {one.megabytes:.0f} MB" for one in costs]
            rows.append([name, sum(1 for _ in read_reports(files)), f"{costs[0].cpu:.1f}", *cells])
    print(Table("", ["Years", "Reports", "CPU seconds of tag", *COMMANDS], rows).render("markdown"))


if __name__ == "__main__":
    main()
