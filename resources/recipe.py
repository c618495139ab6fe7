"""What every recipe shares: `--sample FOLDER` builds from part of the inputs, into FOLDER."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import click
import numpy as np

from aetagger.files import replacing
from aetagger.resources.loader import resource_path

Item = TypeVar("Item")


@dataclass(frozen=True)
class Build:
    """A full build, which replaces the shipped file, or a sample, which goes to `sample_folder`."""

    sample_folder: Path | None = None

    def take(self, items: Iterable[Item], sample_size: int) -> list[Item]:
        """Return all the items, or in a sample only the first few."""
        return list(islice(items, sample_size if self.sample_folder else None))

    def size(self, full: int, sample: int) -> int:
        """Choose between a full build's number and a sample's."""
        return sample if self.sample_folder else full

    def output(self, name: str) -> Path:
        """Return where to write the file that ships as `aetagger/resources/NAME`."""
        path = self.sample_folder / name if self.sample_folder else resource_path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def write_arrays(self, name: str, **arrays: Any) -> None:
        """Write the archive that ships as `aetagger/resources/NAME`."""
        with replacing(self.output(name)) as draft:
            np.savez_compressed(draft, **arrays)


sample_option = click.option(
    "--sample",
    "build",
    type=Path,
    metavar="FOLDER",
    callback=lambda _context, _option, folder: Build(folder),
    help="Build from a small part of the inputs, into this folder.",
)
