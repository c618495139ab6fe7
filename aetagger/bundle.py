"""The model file: a zip of JSON and arrays, ending in a checksum. It never holds or names code."""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aetagger.errors import ModelError
from aetagger.files import PathLike, replacing

FORMAT_VERSION = 2
_MANIFEST = "manifest.json"
_CHECKSUM_LENGTH = 64


@dataclass
class Bundle:
    """Plain data that describes a model. `settings` must be JSON; `parts` are nested models."""

    kind: str
    settings: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    parts: list["Bundle"] = field(default_factory=list)

    def to_bytes(self) -> bytes:
        """Return the file's content. Equal bundles give equal bytes."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            manifest = {"format_version": FORMAT_VERSION, **self._store(archive, "")}
            _add(archive, _MANIFEST, json.dumps(manifest, separators=(",", ":")).encode())
            archive.comment = bytes(_CHECKSUM_LENGTH)
        body = buffer.getvalue()[:-_CHECKSUM_LENGTH]
        return body + _checksum(body)

    @classmethod
    def from_bytes(cls, content: bytes, name: str = "the model") -> "Bundle":
        """Read a file's content; `name` is what errors call it."""
        if not content.startswith(b"PK"):
            raise ModelError(f"{name} is not an aetagger model file")
        if _checksum(content[:-_CHECKSUM_LENGTH]) != content[-_CHECKSUM_LENGTH:]:
            raise ModelError(
                f"{name} is damaged, or is not an aetagger model file: its checksum does not match"
            )
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format_version"] > FORMAT_VERSION:
                raise ModelError(
                    f"{name} has format version {manifest['format_version']}, and this aetagger "
                    f"reads up to {FORMAT_VERSION}: upgrade aetagger"
                )
            return cls._restore(archive, "", manifest)

    def save(self, path: PathLike) -> None:
        """Write the file, whole or not at all."""
        with replacing(path) as draft:
            draft.write_bytes(self.to_bytes())

    @classmethod
    def load(cls, path: PathLike) -> "Bundle":
        """Read and verify a file."""
        return cls.from_bytes(Path(path).read_bytes(), str(path))

    def _store(self, archive: zipfile.ZipFile, folder: str) -> dict[str, Any]:
        for name, array in self.arrays.items():
            buffer = io.BytesIO()
            np.save(buffer, array, allow_pickle=False)
            _add(archive, f"{folder}{name}.npy", buffer.getvalue())
        for name, content in self.files.items():
            _add(archive, folder + name, content)
        return {
            "kind": self.kind,
            "settings": self.settings,
            "arrays": list(self.arrays),
            "files": list(self.files),
            "parts": [part._store(archive, f"{folder}{i}/") for i, part in enumerate(self.parts)],
        }

    @classmethod
    def _restore(cls, archive: zipfile.ZipFile, folder: str, entry: dict[str, Any]) -> "Bundle":
        return cls(
            entry["kind"],
            entry["settings"],
            {
                name: np.load(io.BytesIO(archive.read(f"{folder}{name}.npy")), allow_pickle=False)
                for name in entry["arrays"]
            },
            {name: archive.read(folder + name) for name in entry["files"]},
            [cls._restore(archive, f"{folder}{i}/", part) for i, part in enumerate(entry["parts"])],
        )


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    # Neural weights are large and hardly shrink.
    method = zipfile.ZIP_STORED if name.endswith(".safetensors") else zipfile.ZIP_DEFLATED
    archive.writestr(zipfile.ZipInfo(name), content, method)


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()
