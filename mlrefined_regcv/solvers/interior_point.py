"""Least absolute deviations with ℓ₂, by a primal-dual interior-point method.

Write each residual as above − below, both positive. At the minimum every point pulls on the fit
with a force in [−1, 1], which is +1 if it lies above and −1 if below. We soften "if" by a gap, take
a Newton step, and shrink the gap. The gap bounds how far the cost is from its minimum.
"""

from collections.abc import Iterator

import numpy as np

from ..protocols import Array
from .axes import Whitened
from .curvature import inverse_of
from .design import Design
from .outliers import brought_in
from .task import Minima, Task


def solve(task: Task, lambdas: Array) -> Iterator[Minima]:
    design = Design(task)
    white, steps = Whitened(design), min(task.max_steps, 200)
    for lam in lambdas:
        springs = 2 * len(design.targets) * lam * white.stiffness

        def minimize(y: Array, springs: Array = springs) -> tuple[Array, bool]:
            level = design.free.T @ y / len(y)
            v, converged = _minimize(white.columns, y - design.free @ level, springs, steps)
            v[: len(level)] += level
            return v, converged

        fits = [brought_in(y, minimize, white.columns.dot) for y in design.targets.T]
        v = np.column_stack([v for v, _ in fits])
        yield design.minima(white.coefficients(v)[None], [all(met for _, met in fits)])


def _minimize(x: Array, y: Array, springs: Array, max_steps: int) -> tuple[Array, bool]:
    v, scale = np.zeros(x.shape[1]), np.abs(y).mean()
    if scale == 0:
        return v, True
    parts = np.array([np.maximum(y, 0), np.maximum(-y, 0)]) + scale  # above, below
    slack = np.ones_like(parts)  # 1 − force, 1 + force
    for _ in range(max_steps):
        residual, force = y - x @ v, (slack[1] - slack[0]) / 2
        gap = np.vdot(parts, slack)
        if gap <= 1e-10 * (np.abs(residual).sum() + springs @ v**2 / 2) + 1e-15 * scale * len(y):
            return v, True
        aim = 0.2 * gap / parts.size
        give = (parts / slack).sum(axis=0)
        mismatch = residual - aim / slack[0] + aim / slack[1]
        inverse = inverse_of((x.T / give) @ x + np.diag(springs))
        step = inverse(x.T @ (force + mismatch / give) - springs * v)
        slack_step = np.outer([-1, 1], (mismatch - x @ step) / give)
        parts_step = (aim - parts * (slack + slack_step)) / slack
        steepest = max((-slack_step / slack).max(), (-parts_step / parts).max())
        length = 0.99 / max(steepest, 0.99)  # stay inside, where all of them are positive
        v, slack, parts = (
            v + length * step,
            slack + length * slack_step,
            parts + length * parts_step,
        )
    return v, False
