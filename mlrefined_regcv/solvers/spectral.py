"""Softmax with ℓ₁ and very many weights, by gradient steps alone, with no Hessian to factorize.

Each step goes down the gradient and then shrinks the weights toward zero. Its length is the one
that fits the curvature met in the step before.
"""

import numpy as np

from ..losses import Softmax, probabilities
from ..protocols import Array

# With no pull left over this share of λ, the cost is within about twice that of its minimum.
TOLERANCE = 5e-7


def descend(x: Array, targets: Array, w: Array, rates: Array, steps: int) -> tuple[Array, bool]:
    """`w` and `rates`, which are λ or 0, are by (column, output)."""
    stiffness = np.maximum(np.einsum("ij,ij->j", x, x)[:, None] / len(x), 1e-300)
    targets = np.asfortranarray(targets)  # a sum over classes is far quicker in this order

    def measure(w: Array) -> tuple[float, Array]:
        scores = (w.T @ x.T).T
        value = Softmax().total(targets, scores) / len(x) + np.vdot(rates, abs(w))
        return float(value), x.T @ (probabilities(scores) - targets) / len(x)

    value, gradient = measure(w)
    recent, curvature = [value], 0.25
    for _ in range(steps):
        pull = np.where(w, abs(gradient + rates * np.sign(w)), abs(gradient) - rates)
        if pull.max() <= TOLERANCE * rates.max():
            return w, True
        length = 1 / (curvature * stiffness)
        trial = w - length * gradient
        trial = np.sign(trial) * np.maximum(abs(trial) - length * rates, 0)
        value, slope = measure(trial)
        distance = np.vdot(stiffness * (trial - w), trial - w)
        if not value <= max(recent[-10:]) * (1 + 1e-14):  # it may rise, but not for long
            curvature *= 3
        elif distance == 0:
            break
        else:
            curvature = max(float(np.vdot(trial - w, slope - gradient) / distance), 1e-8)
            w, gradient = trial, slope
            recent.append(value)
    return w, False
