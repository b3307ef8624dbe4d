import functools

import pytest

from tests.helpers import ROOT, run_cells


@pytest.fixture(scope="session")
def chapter():
    """A chapter's variables, as attributes, after all its cells have run."""
    return functools.cache(lambda name: type(name, (), run_cells(ROOT / f"book/{name}.ipynb")))
