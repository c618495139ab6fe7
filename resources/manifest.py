"""Checks the inputs against `manifest.toml`: `python -m resources.manifest`."""

import hashlib
import sys
import tomllib
from pathlib import Path

from aetagger.formats.datasets.catalogue import data_folder


def read_manifest() -> dict[str, list[dict[str, str]]]:
    """Return the manifest's lists: `input`, `package`, `model` and `recipe`."""
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def digest(files: list[Path]) -> str:
    """Return a file's SHA-256, or for several that of the lines that `sha256sum` prints."""
    digests = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
    lines = "".join(f"{one}  {file.name}\n" for one, file in zip(digests, files, strict=True))
    return digests[0] if len(files) == 1 else hashlib.sha256(lines.encode()).hexdigest()


def faults() -> list[str]:
    """Say which inputs are absent or differ from those behind the shipped files."""
    found = []
    for entry in read_manifest()["input"]:
        files = sorted(data_folder().glob(entry["path"]))
        if not files:
            found.append(f"{entry['path']} is absent; get it from {entry['source']}")
        elif digest(files) not in (entry["sha256"], entry.get("upstream_sha256")):
            found.append(f"{entry['path']} differs from the copy behind the shipped files")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
