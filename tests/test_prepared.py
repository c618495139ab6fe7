import pickle

import numpy as np
import pytest

import aetagger.prepared as prepared
from aetagger import CRFTagger
from aetagger.resources.loader import model_path

REPORT = "Hives and wheezing two days after Keflex 500 mg, treated with Benadryl."


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Return a function that loads as a new process would, and says whether it had to build."""
    monkeypatch.setattr(prepared, "_folder", lambda: tmp_path)

    def load():
        built = []

        def build(name):
            built.append(name)
            return {"name": name, "table": np.arange(1000, dtype=np.int32)}

        value = prepared.prepared(build)("own")
        assert value["name"] == "own"
        assert value["table"].tolist() == list(range(1000))
        value["table"][:] = 0  # which must not reach the file
        return bool(built)

    return load


def test_tables_are_built_once_until_the_package_changes(load, monkeypatch):
    assert [load(), load(), load()] == [True, False, False]
    monkeypatch.setattr(prepared, "_SOURCES", b"another version")
    assert [load(), load()] == [True, False]


@pytest.mark.parametrize("size", [0, 10, 2000])
def test_a_cut_file_is_built_again(load, tmp_path, size):
    load()
    [file] = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:size])
    assert [load(), load()] == [True, False]


@pytest.mark.parametrize("folder", [None, "missing"])
def test_no_writable_folder_is_needed(load, tmp_path, monkeypatch, folder):
    monkeypatch.setattr(prepared, "_folder", lambda: folder and tmp_path / folder)
    assert [load(), load()] == [True, True]


def test_a_shipped_model_is_its_file_and_travels_by_name(tmp_path):
    by_name, by_path = CRFTagger.load("faers"), CRFTagger.load(model_path("faers"))
    assert by_name.tag(REPORT) == by_path.tag(REPORT)
    by_name.save(tmp_path / "name.model")
    by_path.save(tmp_path / "path.model")
    assert (tmp_path / "name.model").read_bytes() == (tmp_path / "path.model").read_bytes()
    sent = pickle.dumps(by_name.pipeline())
    assert len(sent) < 100_000
    assert pickle.loads(sent).run([REPORT]) == [by_path.tag(REPORT)]
