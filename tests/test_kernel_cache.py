import subprocess
import sys

import pytest

KERNEL = """
from aetagger.kernels import kernel
from parts import STEP, double

@kernel
def grow(number):
    return double(number) + STEP
"""
PARTS = """
from aetagger.kernels import kernel
STEP = {step}

@kernel
def double(number):
    return number * {factor}
"""
RUN = "from growing import grow; print(grow(10), sum(grow.stats.cache_hits.values()))"


@pytest.fixture
def run(tmp_path, checkout):
    (tmp_path / "growing.py").write_text(KERNEL)

    def run(**parts):
        if parts:
            (tmp_path / "parts.py").write_text(PARTS.format(**parts))
        script = f"import sys; sys.path[:0] = {[str(tmp_path), str(checkout)]}; {RUN}"
        return subprocess.check_output([sys.executable, "-B", "-c", script], text=True).split()

    return run


def test_a_kernel_follows_changes_to_what_it_inlines(run):
    assert run(step=1, factor=2) == ["21", "0"]
    assert run() == ["21", "1"]
    assert run(step=5, factor=2) == ["25", "0"]
    assert run(step=5, factor=3) == ["35", "0"]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_is_rebuilt(run, tmp_path, suffix):
    run(step=1, factor=2)
    for file in tmp_path.rglob(f"*.{suffix}"):
        file.write_bytes(file.read_bytes()[:40])
    assert run() == ["21", "0"]
    assert run() == ["21", "1"]


def test_a_kernel_that_makes_an_array_runs_from_the_cache(run, tmp_path):
    making = KERNEL.replace("double(number)", "int(np.zeros(3).sum()) + double(number)")
    (tmp_path / "growing.py").write_text(f"import numpy as np{making}")
    assert run(step=1, factor=2) == ["21", "0"]
    assert run() == ["21", "1"]
