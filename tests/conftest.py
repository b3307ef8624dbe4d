import os
from pathlib import Path

import matplotlib
import pytest
from hypothesis import settings

import mlrefined_regcv as rc

matplotlib.use("agg")
settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture
def toy():
    return rc.split(*rc.noisy_sinusoid())


@pytest.fixture(scope="session")
def textbook():
    folder = os.environ.get("REGCV_TEXTBOOK_DATA")
    if not folder:
        pytest.skip(
            "the textbook's data is not ours to ship: set REGCV_TEXTBOOK_DATA to its folder"
        )
    return Path(folder)
