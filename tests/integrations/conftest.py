from pathlib import Path

import pytest

from aetagger import CRFTagger, Document, Entity, ReportCoder, read_corpus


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


@pytest.fixture(scope="session")
def user_files(tmp_path_factory):
    """An invented lexicon and a coder, as options."""
    folder = tmp_path_factory.mktemp("user")
    (folder / "terms.csv").write_text("term,label\npump,Device\n")
    reports = [
        Document(f"On day {day} she had {event}.", meta={"coded_events": [term]})
        for day in range(12)
        for event, term in (("hives", "Skin trouble"), ("nausea", "Stomach trouble"))
    ]
    ReportCoder().fit(reports).save(folder / "my.coder")
    return {"lexicon": str(folder / "terms.csv"), "coder": str(folder / "my.coder")}
