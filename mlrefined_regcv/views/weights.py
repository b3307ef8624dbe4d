"""The weights along a sweep."""

import numpy as np

from ..protocols import Array
from ..sweep import Sweep
from .scales import padded


def weight_table(sweep: Sweep, indices: Array) -> tuple[Array, tuple[float, float]]:
    """A row of weights for each index, and limits that the last, exploding ones may run past."""
    count = sweep.fitted.problem.form.n_weights
    weights = np.array([sweep.fitted.theta(k)[:count] for k in indices])
    reach = 2.5 * np.abs(sweep.weights()).max() or np.inf
    return weights, padded(np.append(weights.clip(-reach, reach), 0), 0.08, 0.16)
