"""A change of variables that lets two kinds of solver, ℓ₂ and ℓ₁, serve every built-in penalty."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..engine.blocks import row_blocks
from ..protocols import Array
from ..regularizers import TotalVariation
from .task import Minima, Task

ROUNDING = 1e-13  # a column that shrinks by this factor on centring was constant


class Design:
    """The units, rewritten as `free` columns and `penalized` columns orthogonal to them.

    The bias is a free column of ones. For total variation the unknowns become the differences
    between neighbouring weights, so the penalty is their ℓ₁ norm; the weights' common level is
    then a second free column. Free columns have mean square 1.
    """

    def __init__(self, task: Task) -> None:
        units, self.targets, _ = task.problem.brief
        ones = np.ones((len(units), 1))
        self.has_bias = not task.penalty.includes_bias
        self.differences = isinstance(task.penalty.regularizer, TotalVariation)
        self.level_size = 0.0
        columns = units if self.has_bias else np.hstack([units, ones])
        self.sizes = lengths(columns)  # before any cancellation: the scale of rounding errors
        if self.differences:
            columns = np.cumsum(columns[:, ::-1], axis=1)[:, ::-1]
            self.sizes = np.sqrt(np.cumsum(self.sizes[::-1] ** 2))[::-1]
        self.free = ones[:, : int(self.has_bias)]
        self.means = columns.mean(axis=0) * self.has_bias
        columns = columns - self.means
        if self.has_bias:  # a mean's rounding grows with the rows, and would pass for a real column
            drift = columns.mean(axis=0)
            columns -= drift
            self.means += drift

        if self.differences:
            level, columns = columns[:, :1], columns[:, 1:]
            if lengths(level)[0] > ROUNDING * self.sizes[0]:  # bumps sum to 1, so theirs vanishes
                self.level_size = float(np.sqrt(np.mean(level**2)))
                self.free = np.hstack([ones, level / self.level_size])
                self.overlaps = _take_out(self.free[:, 1:], columns)
            self.sizes = self.sizes[1:]
        columns[:, np.flatnonzero(lengths(columns) <= ROUNDING * self.sizes)] = 0
        self.penalized = columns

    def remove_free(self) -> tuple[Array, Array]:
        """The free columns' least-squares coefficients, and what they leave unexplained."""
        coefficients = self.free.T @ self.targets / len(self.targets)
        return coefficients, self.targets - self.free @ coefficients

    def minima(self, coefficients: Array, converged: Array | Sequence[bool]) -> Minima:
        """From (λ, free + penalized, outputs) back to the model's own weights and bias."""
        return Minima(self._thetas(coefficients), np.asarray(converged))

    def gathered(self, solutions: Iterator[tuple[Array, bool]]) -> Iterator[Minima]:
        """One λ's answer after another. Where each is quick, several are handed on together."""
        held: list[tuple[Array, bool]] = []
        work = (self.penalized.size + len(self.targets)) * self.targets.shape[1]

        def hand_on() -> Iterator[Minima]:
            if held:
                yield self.minima(np.array([w for w, _ in held]), [met for _, met in held])
                held.clear()

        try:
            for solution in solutions:
                held.append(solution)
                if len(held) * work > 200_000:
                    yield from hand_on()
        except KeyboardInterrupt:
            yield from hand_on()
            raise
        yield from hand_on()

    def _thetas(self, coefficients: Array) -> Array:
        count = len(coefficients)
        if not self.has_bias:
            return coefficients.reshape(count, -1)
        n_free = self.free.shape[1]
        free, weights = coefficients[:, :n_free], coefficients[:, n_free:]
        if self.differences:
            level = np.zeros_like(free[:, 0])
            if self.level_size:
                level = (free[:, 1] - self.overlaps @ weights) / self.level_size
            weights = np.concatenate([level[:, None], weights], axis=1)
        bias = free[:, 0] - self.means @ weights
        if self.differences:
            weights = np.cumsum(weights, axis=1)
        return np.hstack([weights.reshape(count, -1), bias])


def _take_out(level: Array, columns: Array) -> Array:
    """Subtract each column's overlap with `level`, in place, and return the overlaps.

    A matrix product might round equal columns differently, and they must stay equal to the bit.
    """
    blocks = row_blocks(*columns.shape)
    overlaps = np.sum([(level[rows] * columns[rows]).sum(axis=0) for rows in blocks], axis=0)
    overlaps /= len(columns)
    for rows in blocks:
        columns[rows] -= level[rows] * overlaps
    return overlaps


def lengths(columns: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->j", columns, columns))
