import os
from pathlib import Path

import pytest
from hypothesis import settings

# The first example of a property may compile a kernel, so there is no deadline.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_folder():
    if "AETAGGER_DATA" not in os.environ:
        pytest.skip("set AETAGGER_DATA to run the tests that need corpora")
    return Path(os.environ["AETAGGER_DATA"])
