"""Standardizing: every input gets mean 0 and standard deviation 1 on the training rows."""

from typing import NamedTuple

import numpy as np

from ..protocols import Array


class Scaling(NamedTuple):
    mean: Array
    deviation: Array

    def apply(self, x: Array) -> Array:
        return (x - self.mean) / self.deviation


def learn_scaling(x: Array) -> Scaling:
    """A constant input is shifted to zero. One that varies only by rounding is always zero."""
    low, high = x.min(axis=0), x.max(axis=0)
    power = np.frexp(np.maximum(-low, high))[1]
    near_one = np.ldexp(x, -power)  # exact, and its squares neither overflow nor vanish
    mean, deviation = np.ldexp([near_one.mean(axis=0), near_one.std(axis=0)], power)
    deviation[high / 2 - low / 2 <= 4e-15 * np.maximum(-low, high)] = np.inf
    constant = low == high
    return Scaling(np.where(constant, x[0], mean), np.where(constant, 1.0, deviation))


def near_the_rest(y: Array, reach: float = 1e3) -> Array:
    """`y`, cut off at `reach` times its typical distance from its median."""
    centre = np.median(y, axis=0)
    distances = abs(y - centre)
    limit = reach * np.median(distances[distances > 0]) if distances.any() else 0
    return np.clip(y, centre - limit, centre + limit)
