import re
from pathlib import Path

import pytest

from aetagger import Document, Entity, read_corpus


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples"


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
