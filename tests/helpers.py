from pathlib import Path

import numpy as np
import pytest

import mlrefined_regcv as rc

ROOT = Path(__file__).parent.parent
PENALTIES = [rc.L2(), rc.L1(), rc.TotalVariation()]

# For tests whose grids and runs are too short to hold a validation minimum.
any_best = pytest.mark.filterwarnings("ignore:The validation error is lowest")


def all_training(x, y):
    """A split that trains on every given row; a copy of the first row validates."""
    x, y = np.asarray(x), np.asarray(y)
    return rc.split(np.concatenate([x, x[:1]]), np.concatenate([y, y[:1]]), validation=[len(x)])


def all_weights(sweep):
    return np.array([sweep.weights(k) for k in range(len(sweep))])
