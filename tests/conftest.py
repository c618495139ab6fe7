import os
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from aetagger import Document, Entity, read_corpus
from aetagger.cli.main import main

# The first example of a property may compile a kernel, so there is no deadline.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_folder():
    if "AETAGGER_DATA" not in os.environ:
        pytest.skip("set AETAGGER_DATA to run the tests that need corpora")
    return Path(os.environ["AETAGGER_DATA"])


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parents[1]


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run `aetagger` in this process, in an empty folder, and check its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture(scope="session")
def examples(checkout):
    return checkout / "examples"


@pytest.fixture(scope="session")
def corpus(examples):
    return read_corpus(examples / "train.jsonl")[:12]


@pytest.fixture(scope="session")
def marked():
    """Build a document from invented text that is marked up as `no [rash:AE] today`."""

    def build(markup, **fields):
        text, entities = "", []
        for plain, mention, label in re.findall(r"([^\[]*)(?:\[(.*?):(\w+)\])?", markup):
            text += plain + mention
            if mention:
                entities.append(Entity(len(text) - len(mention), len(text), label))
        return Document(text, entities, **fields)

    return build
