"""What a new process needs in order to tag."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import aetagger

HEAVY = {"sklearn", "scipy.stats", "nltk", "torch", "pandas", "matplotlib", "openpyxl"}


def python(script, *arguments, **options):
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True, **options)


def test_tagging_imports_nothing_heavy(checkout, tmp_path):
    script = (
        "import sys; from aetagger.cli.main import main; "
        "main(standalone_mode=False); print(*sys.modules)"
    )
    output = tmp_path / "out.jsonl"
    result = python(script, "tag", checkout / "examples/report.txt", "-o", output)
    assert "lisinopril" in output.read_text()
    assert "aetagger.pipeline" in result.stdout.split()
    assert not HEAVY & set(result.stdout.split())


def test_every_public_name_resolves_and_is_in_the_reference(checkout):
    reference = (checkout / "docs/api.md").read_text()
    for name in aetagger.__all__:
        assert getattr(aetagger, name).__doc__
        assert f"`{name}" in reference


def test_kernels_run_where_no_folder_is_writable(tmp_path):
    # Permissions do not bind root, so a file stands wherever a cache folder would go.
    package = tmp_path / "aetagger"
    leave_out = shutil.ignore_patterns("__pycache__", "resources")
    shutil.copytree(Path(aetagger.__file__).parent, package, ignore=leave_out)
    for init in list(package.rglob("__init__.py")):
        (init.parent / "__pycache__").touch()
    blocked = str(package / "__pycache__")
    environment = os.environ | {"HOME": blocked, "XDG_CACHE_HOME": blocked, "NUMBA_CACHE_DIR": ""}
    script = "from aetagger.text import batch; print(batch.__file__, len(batch.Batch(['a rash'])))"
    result = python(script, cwd=tmp_path, env=environment)
    assert result.stdout == f"{package / 'text' / 'batch.py'} 2\n"
    assert result.stderr.count("compiling") == 1
    assert not list(tmp_path.rglob("*.nbi"))
