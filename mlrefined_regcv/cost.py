"""The training cost as a function of θ, which is all that an optimizer sees."""

import numpy as np
from autograd import value_and_grad

from .checks import Array
from .problem import Problem


class TrainingCost:
    """The mean loss on the training rows, or on the mini-batch last chosen with `use_rows`.

    Calling it runs the plain model and loss, so autograd can differentiate it to any order.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.x, self.targets, _ = problem.train

    def use_rows(self, rows: Array) -> None:
        self.x, self.targets = self.problem.train.features[rows], self.problem.train.targets[rows]

    def __call__(self, theta: Array) -> float:
        return self.problem.loss(self.targets, self.problem.form.scores(theta, self.x))

    def value_and_gradient(self, theta: Array) -> tuple[float, Array]:
        value, gradient = value_and_grad(self.__call__)(theta)
        return float(value), np.asarray(gradient)

    def errors(self, theta: Array) -> list[tuple[float, float]]:
        """The training and the validation error of each run, always on all their rows."""
        error, train, validation = self.problem.error, self.problem.train, self.problem.validation
        return [(error(row, train), error(row, validation)) for row in np.atleast_2d(theta)]
