"""How a command ends when something other than its input goes wrong."""

import os
import signal
import subprocess
import sys

import pytest

from aetagger.cli import convert

# Runs `convert` with a reader that stops the process in one of the ways that are hard to catch.
STOPPED = """
import os, signal, sys, time
from aetagger import Document
from aetagger.cli import convert, main

def send():
    os.kill(os.getpid(), int(sys.argv[2]))
    time.sleep(5)

class Callback:
    __del__ = lambda self: send()

def reports(*inputs, **options):
    yield from [Document("Rash")] * 300
    if sys.argv[1] == "callback":
        Callback()
        for _ in range(500):
            time.sleep(0.01)
    try:
        send()
    except KeyboardInterrupt:
        if sys.argv[1] == "kernel":
            raise SystemError("returned a result with an exception set") from None
        raise

convert.read_reports = reports
main.main(["convert", "-", "-o", "out.xlsx"])
"""


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(
    ("place", "name"), [("plain", "SIGHUP"), ("kernel", "SIGINT"), ("callback", "SIGTERM")]
)
def test_a_signal_leaves_no_draft_and_no_traceback(place, name, tmp_path, checkout):
    number = getattr(signal, name)
    result = subprocess.run(
        [sys.executable, "-c", STOPPED, place, str(int(number))],
        capture_output=True,
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(tmp_path), "PYTHONPATH": str(checkout)},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    assert (result.returncode, result.stderr) == (130, b"Interrupted.\n")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("can't start new thread")])
def test_running_out_of_memory_is_one_line(error, command, monkeypatch):
    def fail(*inputs, **options):
        raise error

    monkeypatch.setattr(convert, "read_reports", fail)
    assert command("convert", "-", status=1).startswith("Error: out of memory")


@pytest.mark.parametrize("arguments", [["convert", ""], ["convert", "-", "-o", ""], ["stats", ""]])
def test_an_empty_argument_is_refused(arguments, command):
    assert "an argument is empty" in command(*arguments, status=2)


@pytest.mark.parametrize("arguments", [["-", "-o", "\x1b]0;x\x07/a.csv"], ["\x1b]0;x\x07.csv"]])
def test_names_in_errors_are_inert(arguments, command):
    assert command("convert", *arguments, status=1).strip().isprintable()
