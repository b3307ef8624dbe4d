"""Least absolute deviations with a target so far out that rounding would swamp the others.

A point pulls just as hard however far beyond the fit it lies. So it can be moved closer, and as
long as the fit stays short of it the minimizer is the same.
"""

from collections.abc import Callable

import numpy as np

from ..engine.scaling import near_the_rest
from ..protocols import Array


def brought_in(
    y: Array, minimize: Callable[[Array], tuple[Array, bool]], fit: Callable[[Array], Array]
) -> tuple[Array, bool]:
    """`minimize` takes targets, and `fit` gives the predictions of its answer."""
    reach = 1e3
    while True:
        near = near_the_rest(y, reach)
        answer, converged = minimize(near)
        moved, centre = near != y, np.median(y)
        if not moved.any() or (abs(fit(answer) - centre) < abs(near - centre) / 2)[moved].all():
            return answer, converged
        reach *= 1e3
