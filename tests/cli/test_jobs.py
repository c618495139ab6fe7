"""All narratives here are invented."""

import logging
import tempfile
import zipfile

import joblib
import pytest
from click.testing import CliRunner

from aetagger.cli import tag
from aetagger.cli.main import main
from aetagger.formats import shares


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Archives whose members share a name, with malformed rows, a bad file and an unknown one."""
    monkeypatch.setattr(shares, "SMALLEST_INPUT", 1)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    for name in "temporary", "reports":
        (tmp_path / name).mkdir()
    for year in range(6):
        with zipfile.ZipFile(tmp_path / f"reports/{year}.zip", "w") as archive:
            rows = f"text,site\nRash on day {year}.,A\nFever.,B\nPain.,C,cut,off\n,Total\n"
            archive.writestr(f"cases{year % 4}.csv", rows)
    (tmp_path / "reports/3b.xlsx").write_bytes(b"damaged")
    (tmp_path / "reports/notes.pdf").write_bytes(b"%PDF")
    return tmp_path / "reports"


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_workers_that_read_give_the_same_lines_and_messages(backend, folder, monkeypatch, caplog):
    def run(jobs):
        caplog.clear()
        result = CliRunner().invoke(main, ["tag", str(folder), "--jobs", jobs])
        return result.exit_code, result.stdout, result.stderr, caplog.messages

    caplog.set_level(logging.INFO, "aetagger.formats")
    run("1")  # any notice of compiling comes here
    serial = run("1")
    assert serial[0] == 3
    assert "4.zip/cases0:1" in serial[1]
    monkeypatch.delattr(tag, "map_batches")  # the parent must not read for the workers
    with joblib.parallel_config(backend):
        assert run("2") == serial
    assert not list(folder.with_name("temporary").glob("aetagger-*"))


def test_a_failing_worker_leaves_no_files(folder, monkeypatch):
    def fail(pipeline, documents):
        raise MemoryError

    monkeypatch.setattr(tag, "_tagged_lines", fail)
    with joblib.parallel_config("threading"):
        arguments = ["tag", str(folder), "--jobs", "2", "-o", str(folder.with_name("out.jsonl"))]
        assert "out of memory" in CliRunner().invoke(main, arguments).stderr
    assert sorted(path.name for path in folder.parent.iterdir()) == ["reports", "temporary"]
    assert not list(folder.with_name("temporary").iterdir())
