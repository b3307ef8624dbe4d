"""Softmax with ℓ₂, by Newton's method, each λ starting from a guess based on the last few."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from ..engine.blocks import row_blocks
from ..losses import Softmax, probabilities
from ..protocols import Array
from .axes import Whitened
from .curvature import TOLERANCE, backtrack, inverse_of, softmax_hessian
from .design import Design
from .task import Minima, Task

SOFTMAX = Softmax()


def solve(task: Task, lambdas: Array) -> Iterator[Minima]:
    design = Design(task)
    return design.gathered(_solutions(design, lambdas, min(task.max_steps, 300)))


def _solutions(design: Design, lambdas: Array, max_steps: int) -> Iterator[tuple[Array, bool]]:
    white = Whitened(design)
    newton = Newton(white, design.targets)
    v = np.zeros((white.columns.shape[1], design.targets.shape[1]))
    found: dict[float, Array] = {}
    for lam in lambdas.tolist():
        v, converged = newton.minimize(_guess(found, lam, v), lam, max_steps)
        found = dict(list(found.items())[-3:]) | {lam: v}
        yield white.coefficients(v), converged


def _guess(found: dict[float, Array], lam: float, last: Array) -> Array:
    """Carry the polynomial in log λ through the last few minimizers on to this λ, if it is near."""
    if not found or lam < min(found) / 3 or lam == 0:
        return last
    logs = [math.log(own / lam) for own in found]
    shares = [math.prod([other / (other - own) for other in logs if other != own]) for own in logs]
    if len(set(logs)) < len(logs) or max(map(abs, shares)) > 10:
        return last  # the known points are bunched, and would magnify their errors
    return (np.array(list(found.values())).T @ shares).T


class Newton:
    """Keeps its last factorization, and uses it for as long as it still gives quick progress."""

    def __init__(self, white: Whitened, targets: Array) -> None:
        self.x, self.stiffness, self.targets = white.columns, white.stiffness[:, None], targets
        self.blocks = row_blocks(*self.x.shape)
        self.inverse: Callable[[Array], Array] | None = None
        self.factored_at = np.inf

    def measure(self, v: Array) -> tuple[float, Array, Array]:
        """The mean loss, its gradient and the probabilities, from one pass over the rows."""
        loss, gradient, chances = 0.0, np.zeros(v.shape), np.empty(self.targets.shape)
        for rows in self.blocks:
            x, targets = self.x[rows], self.targets[rows]
            scores = x @ v
            chances[rows] = own = probabilities(scores)
            loss += float(SOFTMAX.total(targets, scores))
            gradient += x.T @ (own - targets)
        return loss / len(self.x), gradient / len(self.x), chances

    def minimize(self, v: Array, lam: float, max_steps: int) -> tuple[Array, bool]:
        x, springs = self.x, lam * self.stiffness
        gradient = chances = v

        def cost(v: Array) -> float:
            """Also leaves the gradient and the probabilities at v, for the next step."""
            nonlocal gradient, chances
            loss, slope, chances = self.measure(v)
            pull = springs * v
            gradient = (slope + 2 * pull).ravel()
            return loss + float(np.vdot(pull, v))

        value, stale, last_promise = cost(v), lam < self.factored_at / 2, np.inf
        for _ in range(max_steps):
            fresh = stale or lam == 0
            if fresh or self.inverse is None:
                hessian = softmax_hessian(x, chances, np.arange(v.size))
                hessian.flat[:: v.size + 1] += 2 * np.repeat(springs, v.shape[1])
                self.inverse, self.factored_at = inverse_of(hessian), lam
            step = -self.inverse(gradient).reshape(v.shape)
            if v.shape[1] > 1:  # adding the same to every class's score changes nothing
                step -= step.mean(axis=1, keepdims=True)
            promise = -float(gradient @ step.ravel())
            if promise <= TOLERANCE * (value if lam > 0 else 0.01):
                # With no minimum, the gains vanish but the steps do not: the scores run away.
                return v + step * (lam > 0), bool(lam > 0 or np.abs(x @ step).max() < 0.1)
            moved = backtrack(cost, v, value, step, promise)
            if moved is None and fresh:
                return v, bool(promise <= 1e-7 * value)
            v, value = moved or (v, cost(v))
            stale, last_promise = promise > last_promise / 30, promise
        return v, False
