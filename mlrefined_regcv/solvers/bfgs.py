"""BFGS with a bracketing line search, which keeps making progress at kinks where scipy's stops."""

from collections import deque
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..protocols import Array

Objective: TypeAlias = Callable[[Array], tuple[float, Array]]

WINDOW = 30  # converged: the cost fell by less than the tolerance over this many steps
DENSE_LIMIT = 500  # with more parameters, a square matrix costs more than it saves


class FullMemory:
    """The estimate of the inverse Hessian, as a matrix."""

    def __init__(self, size: int) -> None:
        self.matrix = np.eye(size)

    def times(self, vector: Array) -> Array:
        return self.matrix @ vector

    def learn(self, step: Array, change: Array, bend: float) -> None:
        image = self.times(change)
        other = (1 + change @ image / bend) / 2 * step - image
        pair = np.array([step, other / bend])
        self.matrix += pair.T @ pair[::-1].copy()


class ShortMemory:
    """The same estimate from the last few steps alone, with no matrix.

    It is not rescaled by the last step, as is usual, because at a kink that scale collapses.
    """

    def __init__(self) -> None:
        self.past: deque[tuple[Array, Array, float]] = deque(maxlen=40)

    def times(self, vector: Array) -> Array:
        shares = []
        for step, change, bend in reversed(self.past):
            shares.append(step @ vector / bend)
            vector = vector - shares[-1] * change
        for (step, change, bend), share in zip(self.past, reversed(shares), strict=True):
            vector = vector + (share - change @ vector / bend) * step
        return vector

    def learn(self, step: Array, change: Array, bend: float) -> None:
        self.past.append((step, change, bend))


def bfgs(objective: Objective, w: Array, max_steps: int, tolerance: float) -> tuple[Array, bool]:
    value, gradient = objective(w)
    inverse = FullMemory(len(w)) if len(w) <= DENSE_LIMIT else ShortMemory()
    values = [value]
    for _ in range(max_steps):
        moved = _line_search(objective, w, value, gradient, -inverse.times(gradient))
        if moved is None:  # no step lowers the cost, as far as floating point can tell
            return w, bool(np.isfinite(value) and np.isfinite(gradient).all())
        step, change = moved[0] - w, moved[2] - gradient
        w, value, gradient = moved
        values.append(value)
        if len(values) > WINDOW and values[-WINDOW - 1] - value <= tolerance * abs(value):
            return w, True
        if (bend := step @ change) > 0:
            inverse.learn(step, change, bend)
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
