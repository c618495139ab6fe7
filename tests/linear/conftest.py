import pytest

from aetagger import CRFTagger, read_corpus
from aetagger.features.catalogue import build_groups
from aetagger.linear.matrix import FeatureMatrix
from aetagger.models.linear.training import build_training_data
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
    return FeatureMatrix.of(batch, build_groups("all", CRFTagger().sources()))


@pytest.fixture(scope="session")
def problem(design, batch, documents):
    return build_training_data(batch, documents, labels_of(documents), design.matrix)
