"""BFGS with a bracketing line search, which keeps making progress at kinks where scipy's stops."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy.linalg.blas import dsymv, dsyr2

from ..checks import Array

Objective: TypeAlias = Callable[[Array], tuple[float, Array]]

WINDOW = 30  # converged: the cost fell by less than the tolerance over this many steps


def bfgs(objective: Objective, w: Array, max_steps: int, tolerance: float) -> tuple[Array, bool]:
    value, gradient = objective(w)
    inverse = np.eye(len(w), order="F")  # the estimate of the inverse Hessian; upper half only
    values = [value]
    for _ in range(max_steps):
        moved = _line_search(objective, w, value, gradient, dsymv(-1.0, inverse, gradient))
        if moved is None:  # no step lowers the cost, as far as floating point can tell
            return w, bool(np.isfinite(value) and np.isfinite(gradient).all())
        step, change = moved[0] - w, moved[2] - gradient
        w, value, gradient = moved
        values.append(value)
        if len(values) > WINDOW and values[-WINDOW - 1] - value <= tolerance * abs(value):
            return w, True
        if (bend := step @ change) > 0:
            image = dsymv(1.0, inverse, change)
            other = (1 + change @ image / bend) / 2 * step - image
            inverse = dsyr2(1 / bend, step, other, a=inverse, overwrite_a=True)
    return w, False


def _line_search(
    objective: Objective, w: Array, value: float, gradient: Array, direction: Array
) -> tuple[Array, float, Array] | None:
    """Find a step that is short enough to lower the cost, and long enough to ease the slope."""
    slope = gradient @ direction
    low, high, length, found = 0.0, np.inf, 1.0, None
    for _ in range(120 if slope < 0 else 0):
        trial = w + length * direction
        trial_value, trial_gradient = objective(trial)
        if trial_value < value + 1e-4 * length * slope:
            found, low = (trial, trial_value, trial_gradient), length
            if trial_gradient @ direction >= 0.9 * slope:
                break
        else:
            high = length
        length = 2 * low if high == np.inf else (low + high) / 2
        if (high - low) * -slope <= 1e-16 * abs(value):
            break
    return found
