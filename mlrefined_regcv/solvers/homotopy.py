"""Least squares with ℓ₁, exactly, by following the minimizer as λ falls.

For ½‖y − Xw‖² + μ‖w‖₁, with μ = Pλ/2, the minimizer is a straight line in μ between kinks. At
a kink one weight leaves zero or returns to it. So we hop from kink to kink, and read the
requested λ off the lines between.
"""

import math
from collections.abc import Iterator

import numpy as np

from ..protocols import Array
from .design import Design, lengths
from .task import Minima, Task

PIVOT = 1e-9  # a column this close to the span of the active ones adds nothing but rounding
EPSILON = np.finfo(float).eps


def solve(task: Task, lambdas: Array) -> Iterator[Minima]:
    design = Design(task)
    free, y = design.remove_free()
    mus = len(y) * lambdas / 2
    x, y, group = _compress(design.penalized, y)
    weights = np.zeros((len(mus), x.shape[1], y.shape[1]))
    converged = np.ones(len(mus), dtype=bool)
    for output, column in enumerate(y.T if x.size else []):
        weights[:, :, output] = follow(x, column, mus)
        residuals = column - weights[:, :, output] @ x.T
        converged &= is_optimal(x, column, mus, weights[:, :, output], residuals)
    shared = weights[:, group] / np.bincount(group)[group, None]
    frees = np.broadcast_to(free, (len(mus), *free.shape))
    yield design.minima(np.concatenate([frees, shared], axis=1), converged)


def _compress(x: Array, y: Array) -> tuple[Array, Array, Array]:
    """The same problem with few rows and no repeated column, and where each column went."""
    rows, count = x.shape
    if rows > count > 0:
        gram = x.T @ x
        try:
            lower = np.linalg.cholesky(gram)
        except np.linalg.LinAlgError:
            pass
        else:
            if (lower.diagonal() ** 2 > 1e-3 * gram.diagonal()).all():  # far from dependent
                return lower.T, np.linalg.solve(lower, x.T @ y), np.arange(count)
    x = np.asfortranarray(x)  # each column in one piece
    seen: dict[bytes, int] = {}
    group = np.array([seen.setdefault(column.tobytes(), len(seen)) for column in x.T], dtype=int)
    if len(seen) < count:
        x = x[:, np.unique(group, return_index=True)[1]]
    if rows > len(seen) + y.shape[1]:
        x, y = np.hsplit(np.linalg.qr(np.vstack([x.T, y.T]).T, mode="r"), [len(seen)])
    return x, y, group


class ActiveSet:
    """An orthonormal basis for the columns whose weights are not zero.

    Each row holds a basis vector q, the weights t with Xt = q, and then q·y and signs·t. All four
    are linear in q, so one row operation updates them together.
    """

    def __init__(self, x: Array, y: Array) -> None:
        self.rows, count = x.shape
        self.x, self.y, self.lengths = np.ascontiguousarray(x), y, lengths(x)
        self.entries = np.hstack([x.T, np.eye(count, count + 2)])  # each column, as such a row
        self.basis = np.zeros((min(x.shape) + 1, self.rows + count + 2))
        self.size = 0
        self.signs = np.zeros(count)

    def add(self, column: int, sign: float) -> None:
        """Gram–Schmidt. Adds nothing if the column is already in the span."""
        rows, basis, new = self.rows, self.basis[: self.size], self.basis[self.size]
        q = new[:rows]
        new[:], new[-1] = self.entries[column], sign
        new -= (basis[:, :rows] @ q).dot(basis)
        length = math.sqrt(q.dot(q))
        if length < 0.1 * self.lengths[column]:  # much cancelled, so clean up its rounding
            new -= (basis[:, :rows] @ q).dot(basis)
            length = math.sqrt(q.dot(q))
        if length > PIVOT * self.lengths[column]:
            new /= length
            new[-2] = q.dot(self.y)
            self.size += 1
            self.signs[column] = sign

    def drop(self, column: int) -> None:
        """Reflect the basis so that only its last vector uses the column, and discard that."""
        basis = self.basis[: self.size]
        mirror = basis[:, self.rows + column].copy()
        mirror[-1] += math.copysign(math.sqrt(mirror.dot(mirror)), mirror[-1])
        basis -= np.dot(mirror[:, None], (2 / mirror.dot(mirror) * mirror).dot(basis)[None])
        basis[:, self.rows + column] = 0
        self.size -= 1
        self.signs[column] = 0

    def lines(self) -> tuple[Array, Array]:
        """(u, v) with weights u − μv, and (c, d) with Xᵀ(residual) = c + μd."""
        basis = self.basis[: self.size]
        sums = basis[:, -2:].T.dot(basis)
        fit = sums[0, : self.rows]
        np.subtract(self.y, fit, out=fit)
        return sums[:, self.rows : -2], sums[:, : self.rows].dot(self.x)


@np.errstate(divide="ignore", invalid="ignore")  # a column that never enters has no kink
def follow(x: Array, y: Array, mus: Array) -> Array:
    """The minimizer at each μ, given largest first."""
    active = ActiveSet(x, y)
    noise = 8 * EPSILON * active.lengths * np.linalg.norm(y)
    floor = noise.copy()  # infinite for columns that cannot enter now
    mu, last, ends, lines = math.inf, float(mus[-1]), [], []
    for _ in range(200 * x.shape[1] + 1000):  # far more kinks than any path has; a guard on cycles
        line, pull = active.lines()
        u, v, c, d = line[0], line[1], pull[0], pull[1]
        # A zero weight enters where |c + μd| reaches μ. An active one leaves where u − μv is 0.
        kinks = c / (np.sign(c) - d)
        kinks[np.abs(c) <= floor] = 0.0
        np.divide(u, v, out=kinks, where=active.signs * u < 0.0)
        column = int(kinks.argmax())
        if (kink := kinks.item(column)) > mu * (1 - 1e-12):  # a tie: the lowest index never cycles
            column = int((kinks > mu * (1 - 1e-12)).argmax())
        else:
            mu = kink
        ends.append(-mu)
        lines.append(line)
        if mu <= last:
            break
        if active.signs[column]:
            active.drop(column)
            floor = np.where(active.signs, np.inf, noise)
        else:
            active.add(column, 1 if c[column] > 0 else -1)
            floor[column] = np.inf
    chosen = np.array([lines[at] for at in np.searchsorted(ends[:-1], -mus)])
    weights = chosen[:, 0] - mus[:, None] * chosen[:, 1]
    # A λ that falls on a kink can leave rounding where there should be a zero.
    weights[np.abs(weights) * active.lengths < 8 * EPSILON * np.linalg.norm(y)] = 0
    return weights


def is_optimal(x: Array, y: Array, mus: Array, weights: Array, residuals: Array) -> Array:
    """At a minimum Xᵀ(residual) is μ·sign(w) where w is not zero, and at most μ where it is."""
    pull, mu, sizes = residuals @ x, mus[:, None], lengths(x)
    excess = np.where(weights, np.abs(pull - mu * np.sign(weights)), np.abs(pull) - mu)
    rounding = PIVOT * np.linalg.norm(y) + 1e3 * EPSILON * (np.abs(weights) @ sizes)
    return (excess <= 1e-7 * mu + rounding[:, None] * sizes).all(axis=1)
