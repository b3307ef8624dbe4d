"""Softmax with ℓ₂, by Newton's method, each λ starting from a guess based on the last few."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from ..blocks import row_blocks
from ..checks import Array
from ..fast.losses import probabilities, softmax_total
from .axes import Whitened
from .curvature import TOLERANCE, backtrack, inverse_of, softmax_hessian
from .design import Design, Solution


def solve(design: Design, targets: Array, lambdas: Array, max_steps: int) -> Iterator[Solution]:
    white = Whitened(design)
    newton = Newton(white, targets)
    v = np.zeros((white.columns.shape[1], targets.shape[1]))
    found: dict[float, Array] = {}
    for lam in lambdas.tolist():
        v, converged = newton.minimize(_guess(found, lam, v), lam, min(max_steps, 300))
        found = dict(list(found.items())[-3:]) | {lam: v}
        yield Solution(white.coefficients(v)[None], [converged])


def _guess(found: dict[float, Array], lam: float, last: Array) -> Array:
    """Carry the polynomial in log λ through the last few minimizers on to this λ, if it is near."""
    if not found or lam < min(found) / 3 or lam == 0:
        return last
    shares = [
        math.prod(math.log(lam / other) / math.log(own / other) for other in found if other != own)
        for own in found
    ]
    if max(map(abs, shares)) > 10:  # the known points are bunched, and would magnify their errors
        return last
    return sum((share * v for share, v in zip(shares, found.values(), strict=True)), 0 * last)


class Newton:
    """Keeps its last factorization, and uses it for as long as it still gives quick progress."""

    def __init__(self, white: Whitened, targets: Array) -> None:
        self.x, self.stiffness, self.targets = white.columns, white.stiffness[:, None], targets
        self.inverse: Callable[[Array], Array] | None = None
        self.factored_at = np.inf

    def measure(self, v: Array) -> tuple[float, Array, Array]:
        """The mean loss, its gradient and the probabilities, from one pass over the rows."""
        loss, gradient, chances = 0.0, np.zeros_like(v), np.empty_like(self.targets)
        for rows in row_blocks(*self.x.shape):
            x, targets = self.x[rows], self.targets[rows]
            scores = x @ v
            chances[rows] = probabilities(scores)
            loss += float(softmax_total(targets, scores))
            gradient += x.T @ (chances[rows] - targets)
        return loss / len(self.x), gradient / len(self.x), chances

    def minimize(self, v: Array, lam: float, max_steps: int) -> tuple[Array, bool]:
        x, targets, springs = self.x, self.targets, lam * self.stiffness

        def cost(v: Array) -> float:
            return softmax_total(targets, x @ v) / len(x) + np.vdot(springs * v, v)

        stale, last_promise = lam < self.factored_at / 2, np.inf
        for _ in range(max_steps):
            loss, slope, chances = self.measure(v)
            value, gradient = loss + np.vdot(springs * v, v), (slope + 2 * springs * v).ravel()
            fresh = stale or lam == 0
            if fresh or self.inverse is None:
                hessian = softmax_hessian(x, chances, np.arange(v.size))
                hessian.flat[:: v.size + 1] += 2 * np.repeat(springs, v.shape[1])
                self.inverse, self.factored_at = inverse_of(hessian), lam
            step = -self.inverse(gradient).reshape(v.shape)
            if v.shape[1] > 1:  # adding the same to every class's score changes nothing
                step -= step.mean(axis=1, keepdims=True)
            promise = -gradient @ step.ravel()
            if promise <= TOLERANCE * (value if lam > 0 else 0.01):
                # With no minimum, the gains vanish but the steps do not: the scores run away.
                return v + step * (lam > 0), bool(lam > 0 or np.abs(x @ step).max() < 0.1)
            moved = backtrack(cost, v, value, step, promise)
            if moved is None and fresh:
                return v, bool(promise <= 1e-7 * value)
            v = v if moved is None else moved[0]
            stale, last_promise = promise > last_promise / 30, promise
        return v, False
