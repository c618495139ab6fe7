import hashlib
from importlib.util import find_spec

from aetagger.resources.loader import resource_path
from resources.manifest import faults, read_manifest


def test_every_built_file_has_a_recipe():
    folder, recipes = resource_path(""), read_manifest()["recipe"]
    built = [path for suffix in ("model", "npz", "json") for path in folder.rglob(f"*.{suffix}")]
    names = {path.relative_to(folder).as_posix() for path in built}
    assert names == {recipe["builds"] for recipe in recipes if "builds" in recipe}
    assert all(find_spec(recipe["command"].split()[0]) for recipe in recipes)


def test_absent_and_altered_inputs_are_named(tmp_path, monkeypatch):
    (tmp_path / "same.txt").write_bytes(b"rash")
    (tmp_path / "altered.txt").write_bytes(b"fever")
    inputs = [
        {"path": f"{name}.txt", "source": "here", "sha256": hashlib.sha256(b"rash").hexdigest()}
        for name in ("same", "altered", "absent")
    ]
    monkeypatch.setenv("AETAGGER_DATA", str(tmp_path))
    monkeypatch.setattr("resources.manifest.read_manifest", lambda: {"input": inputs})
    assert [fault.split()[:2] for fault in faults()] == [
        ["altered.txt", "differs"],
        ["absent.txt", "is"],
    ]
