"""The training cost of a built-in model and loss, with its gradient by hand."""

import numpy as np

from ..blocks import row_blocks
from ..checks import Array
from ..cost import TrainingCost
from ..networks import Layers
from ..problem import Problem
from .layers import Matrices, backward, forward
from .losses import Formulas


def training_cost(problem: Problem) -> TrainingCost:
    """The quickest cost that suits the problem."""
    if problem.formulas and isinstance(problem.form, Layers):
        return FastCost(problem, problem.form, problem.formulas)
    return TrainingCost(problem)


class FastCost(TrainingCost):
    """θ may be a stack of parameter vectors, one per run."""

    def __init__(self, problem: Problem, layers: Layers, formulas: Formulas) -> None:
        super().__init__(problem)
        self.layers, self.formulas = layers, formulas
        self.width = max(map(max, layers.shapes))
        self.measured: tuple[Array, Matrices, list[Array]] | None = None

    def gradient(self, theta: Array) -> Array:
        return self._backward(*self._forward(theta))

    def value_and_gradient(self, theta: Array) -> tuple[float, Array]:
        matrices, outputs = self._forward(theta)
        value = self.formulas.total(self.targets, outputs[-1]) / len(self.targets)
        return float(value), self._backward(matrices, outputs)

    def errors(self, theta: Array) -> list[tuple[float, float]]:
        if self.problem.metric is not None:
            return super().errors(theta)
        matrices, errors = self.layers.matrices(theta), []
        for x, targets, _ in self.problem.validation, self.problem.train:
            outputs = forward(self.layers, matrices, x)
            errors.append((self.formulas.total(targets, outputs[-1]) / len(x)).ravel().tolist())
        self.measured = theta, matrices, outputs
        return list(zip(errors[1], errors[0], strict=True))

    def _forward(self, theta: Array) -> tuple[Matrices, list[Array]]:
        """Measuring one step's training error has already done the next step's forward pass."""
        measured, self.measured = self.measured, None
        if measured and measured[0] is theta and measured[2][0] is self.x:
            return measured[1:]
        matrices = self.layers.matrices(theta)
        return matrices, forward(self.layers, matrices, self.x)

    def _backward(self, matrices: Matrices, outputs: list[Array]) -> Array:
        slope = self.formulas.slope(self.targets, outputs[-1]) / self.targets.shape[-2]
        blocks = row_blocks(slope.shape[-2], self.width)
        if len(blocks) == 1:
            return backward(self.layers, matrices, outputs, slope)
        gradient = np.zeros((*slope.shape[:-2], self.layers.size))
        for rows in blocks:
            pieces = [output[..., rows, :] for output in outputs]
            gradient += backward(self.layers, matrices, pieces, slope[..., rows, :])
        return gradient
