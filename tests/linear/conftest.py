import pytest

from aetagger import CRFTagger, read_corpus
from aetagger.features.catalogue import build_groups
from aetagger.linear.matrix import Design
from aetagger.models.linear_training import pose_problem
from aetagger.text.batch import Batch
from aetagger.text.spans import labels_of


@pytest.fixture(scope="session")
def documents(checkout):
    return read_corpus(checkout / "examples/train.jsonl")


@pytest.fixture(scope="session")
def batch(documents):
    return Batch([document.text for document in documents])


@pytest.fixture(scope="session")
def design(batch):
    return Design.of(batch, build_groups("all", CRFTagger().sources()))


@pytest.fixture(scope="session")
def problem(design, batch, documents):
    return pose_problem(design, batch, documents, labels_of(documents))
