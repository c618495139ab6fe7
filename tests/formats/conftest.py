"""All narratives in these tests are invented."""

from collections import Counter
from types import SimpleNamespace

import pytest

from aetagger.formats.reading import read_reports


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read():
    """Read with a handler, and return the documents with all that was reported."""

    def read(path, **options):
        errors, losses = [], Counter()
        documents = list(read_reports(path, on_error=errors.append, losses=losses, **options))
        return SimpleNamespace(
            documents=documents,
            rows=[(document.id, document.text) for document in documents],
            spans=[(e.text, e.label) for document in documents for e in document.entities],
            errors=list(map(str, errors)),
            losses=losses,
        )

    return read
