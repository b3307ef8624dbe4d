"""A regularizer's pull, in the plane of a model with two weights."""

import numpy as np
from autograd import grad

from ..protocols import Regularizer
from ..sweep import Sweep
from .landscape import penalty_of, training_costs

SIZE = 46  # lines of the grid, each way


class Plane:
    """Heights are by (y, x), over a grid with lines at `xs` and `ys`.

    Attributes:
        trail: The minimizers, from the largest λ to the smallest.
        penalties, penalty_levels: The regularizer, and the heights at which to draw its level sets.
        costs, cost_levels: The same for the training cost, with the bias at its last value.
        tails, arrows: Places, and the way down the regularizer at each.
    """

    def __init__(self, path: Sweep, regularizer: Regularizer | None = None) -> None:
        if path.weights().size != 2:
            raise ValueError(f"path must have exactly two weights, but has {path.weights().size}.")
        h = penalty_of(path, regularizer).regularizer
        self.trail = np.array([path.weights(k).ravel() for k in path.kept])
        end, bias = self.trail[-1], np.ravel(path.bias(-1))
        reach = 1.45 * np.abs(end).max() or 1.0
        low = -0.5 * reach + 0.5 * np.where(end < 0, -reach, 0)
        self.xs, self.ys = (reach / 30 * np.arange(SIZE) + at for at in low)  # holds both axes
        grid = np.stack(np.meshgrid(self.xs, self.ys), axis=-1).reshape(-1, 2)

        self.penalties = np.reshape([h(w) for w in grid], (SIZE, SIZE))
        self.penalty_levels = np.unique([h(np.array([k / 5 * reach, 0])) for k in range(1, 6)])
        spots = np.stack(np.meshgrid(*[np.arange(0.13, 1.5, 0.25)] * 2), -1).reshape(-1, 2)
        tails = low + reach * spots
        slopes = np.array([grad(h)(w) for w in tails])
        arrows = -slopes * 0.13 * reach / (np.hypot(*slopes.T).max() or 1)
        self.tails, self.arrows = tails[arrows.any(axis=1)], arrows[arrows.any(axis=1)]

        self.costs = training_costs(path, [np.append(w, bias) for w in grid]).reshape(SIZE, SIZE)
        bottom, top = training_costs(path, [np.append(w, bias) for w in (end, [0, 0])])
        self.cost_levels = np.unique(bottom + (top - bottom) * np.array([0.12, 0.3, 0.55]) ** 2)
