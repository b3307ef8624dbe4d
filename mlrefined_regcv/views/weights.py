"""The weights along a sweep."""

import numpy as np

from ..protocols import Array
from ..sweep import Sweep, require_sweep
from .scales import notches, padded


def weight_table(sweep: Sweep) -> tuple[Array, Array, tuple[float, float]]:
    """Indices, their weights, and limits that the last, exploding weights may run past."""
    require_sweep(sweep)
    indices = notches(sweep, 200)
    weights = np.array([sweep.weights(k).ravel() for k in indices])
    reach = 2.5 * np.abs(sweep.weights()).max() or np.inf
    return indices, weights, padded(np.append(weights.clip(-reach, reach), 0), 0.08, 0.16)
