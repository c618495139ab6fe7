"""The invented reports and the tiny encoder of the neural tests serve every tagger."""

import pytest

from aetagger import CRFTagger
from tests.models.neural.conftest import encoder, held_out, split_labels, torch, training

__all__ = ["encoder", "held_out", "split_labels", "torch", "training"]


@pytest.fixture(scope="session")
def crf(training):
    return CRFTagger(steps=()).fit(training)
