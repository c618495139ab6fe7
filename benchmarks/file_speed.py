"""The time and memory that it takes to read VAERS files, join them and write JSON Lines.

The 2005 archive is timed as it is. Its rows are then repeated under new IDs, in a temporary
folder that needs 750 bytes a report, to show that memory does not grow with the input.
"""

import os
import resource
import tempfile
import time
import zipfile
from pathlib import Path

import click
from tabulate import tabulate

from aetagger.formats.datasets import data_folder
from aetagger.formats.reading import read_reports
from aetagger.formats.writing import write_documents


def enlarge(archive_path: Path, folder: Path, copies: int) -> None:
    """Unpack the archive with its rows repeated. No row of 2005 spans lines."""
    with zipfile.ZipFile(archive_path) as archive:
        for name in archive.namelist():
            header, *rows = archive.read(name).splitlines(keepends=True)
            with (folder / name).open("wb") as file:
                file.write(header)
                for copy in range(1, copies + 1):
                    file.writelines(b"%d%s" % (copy, row) for row in rows)


def measure(path: Path, reports: int) -> list[str]:
    """Return a table row. The peak is that of the whole process so far, as Linux reports it."""
    start = time.process_time()
    write_documents(read_reports(path), os.devnull)
    microseconds = (time.process_time() - start) / reports * 1e6
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return [f"{reports:,}", f"{microseconds:.0f}", f"{megabytes:.0f}"]


@click.command(help=__doc__)
@click.option("--copies", default=129, show_default=True)
def main(copies: int) -> None:
    archive = data_folder() / "reports/vaers/2005VAERSData.zip"
    reports = sum(1 for _ in read_reports(archive))
    rows = [measure(archive, reports)]
    with tempfile.TemporaryDirectory() as folder:
        enlarge(archive, Path(folder), copies)
        rows.append(measure(Path(folder), reports * copies))
    print(tabulate(rows, ["Reports", "Microseconds a report", "Peak MB"], "github"))


if __name__ == "__main__":
    main()
