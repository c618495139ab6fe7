import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from aetagger.cli.main import main
from aetagger.formats.reading import read_corpus

ENTITIES = [{"start": 0, "end": 6, "label": "Drug"}, {"start": 0, "end": 15, "label": "AE"}]


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record = {"id": "1", "text": "statin myopathy", "entities": ENTITIES}
    (tmp_path / "a.jsonl").write_text(json.dumps(record))


def convert(*arguments):
    return CliRunner().invoke(main, ["convert", *arguments])


def test_a_corpus_passes_through_every_standoff_format():
    last = "a.jsonl"
    for format in ("brat", "knowtator", "clamp", "label-studio", "doccano", "pubtator"):
        result = convert(last, "--to", format, "-o", format)
        assert (result.exit_code, result.output) == (0, "")
        last = format
    assert read_corpus(last) == read_corpus("a.jsonl")


def test_losses_are_counted():
    result = convert("a.jsonl", "-o", "a.conll")
    assert result.exit_code == 0
    assert result.output == "Not kept: spans that overlap a shorter one or cover no token: 1\n"


def test_a_split_is_chosen(tmp_path):
    for name in ("train", "test"):
        (tmp_path / f"{name}.conll").write_text(f"{name} O\n")
    assert "--split train|test" in convert(".").output
    assert json.loads(convert(".", "--split", "test").output)["text"] == "test"


def test_converting_needs_no_kernels():
    script = "import sys, aetagger.cli.convert; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
