"""What a run of the speed benchmark times, and on which reports."""

import random
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path

from aetagger.document import Document
from aetagger.formats.datasets.catalogue import data_folder
from aetagger.formats.reading import read_reports
from aetagger.resources.loader import DEFAULT_MODEL

# The inputs, in reports. No report is in two of them.
_SIZES = (100, 500, 4_000, 10_000)
_PUBLISHED = {"VAERS 2005": "vaers/2005VAERSData.zip", "VAERS 2021": "vaers/2021VAERSData.zip"}
_TUNING = {"VAERS 2004": "vaers/2004VAERSData.zip", "COVID-19": "covid/narratives.csv"}


@dataclass(frozen=True)
class Setting:
    cache: Path
    repeats: int
    model: str = DEFAULT_MODEL
    tuning: bool = False
    encoder: str | None = None

    @property
    def files(self) -> dict[str, Path]:
        """An older year of VAERS, then narratives of 2021."""
        names = _TUNING if self.tuning else _PUBLISHED
        return {title: data_folder() / "reports" / name for title, name in names.items()}

    @property
    def year(self) -> Path:
        return next(iter(self.files.values()))

    def mixed(self, count: int) -> list[Document]:
        """Return `count` reports, drawn evenly from both files."""
        return [one for path in self.files.values() for one in shuffled(path)[: count // 2]]


@cache
def shuffled(path: Path) -> list[Document]:
    reports = list(read_reports(path))
    random.Random(0).shuffle(reports)
    return reports


def by_size(path: Path) -> list[list[Document]]:
    """Return an input of each size, the smallest first, until the file runs out."""
    ends = zip(_SIZES, accumulate(_SIZES), strict=True)
    return [part for size, end in ends if (part := shuffled(path)[end - size : end])]
