from pathlib import Path

import pytest

from aetagger import CRFTagger, Document, Entity, read_corpus


@pytest.fixture(scope="session")
def example_tagger():
    glued = Document(
        "Took aspirin81mg today.", [Entity(5, 12, "Medication"), Entity(12, 16, "Dosage")]
    )
    corpus = read_corpus(Path(__file__).parents[2] / "examples/train.jsonl")
    return CRFTagger(features=["lexical"]).fit([*corpus, *[glued] * 5])


@pytest.fixture
def model_file(example_tagger, tmp_path):
    example_tagger.save(tmp_path / "example.model")
    return tmp_path / "example.model"
