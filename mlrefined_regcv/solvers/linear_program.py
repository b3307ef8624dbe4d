"""Least absolute deviations with ℓ₁, as a linear program for scipy's solvers.

We pose the dual, which is the smaller: choose a force in [−1, 1] for each point to maximize
y·forces, with |column·forces| at most Pλ for penalized columns and zero for free ones. The
multipliers of those constraints are the weights, and are exactly zero where one is slack.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..engine import checks
from ..protocols import Array
from .design import Design, lengths
from .outliers import brought_in
from .task import Minima, Task

with checks.libraries_for("LeastAbsolute with ℓ₁ or total variation"):
    from scipy.optimize import linprog

OPTIONS = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
MANY_ROWS = 1000  # the simplex method's time grows faster than the rows, and interior points' not


def solve(task: Task, lambdas: Array) -> Iterator[Minima]:
    design = Design(task)
    columns = np.hstack([design.free, design.penalized])
    for lam in lambdas:
        fits = [
            brought_in(y, partial(_minimize, design, lam), columns.dot) for y in design.targets.T
        ]
        coefficients = np.column_stack([w for w, _ in fits])
        yield design.minima(coefficients[None], [all(met for _, met in fits)])


def _minimize(design: Design, lam: float, y: Array) -> tuple[Array, bool]:
    level = design.free.T @ y / len(y)
    y = y - design.free @ level
    sizes, scale = lengths(design.penalized), np.abs(y).max() or 1.0
    sizes[sizes == 0] = 1
    rows, limits = (design.penalized / sizes).T, len(y) * lam / sizes
    result = linprog(
        -y / scale,
        A_ub=np.vstack([rows, -rows]),
        b_ub=np.tile(limits, 2),
        A_eq=design.free.T,
        b_eq=np.zeros(design.free.shape[1]),
        bounds=(-1, 1),
        method="highs-ds" if len(y) < MANY_ROWS else "highs-ipm",
        options=OPTIONS,
    )
    if not result.success:
        return np.zeros(design.free.shape[1] + len(sizes)), False
    upper, lower = np.split(result.ineqlin.marginals, 2)
    free, weights = -scale * result.eqlin.marginals, scale * (lower - upper) / sizes
    residual = y - design.free @ free - design.penalized @ weights
    cost = np.abs(residual).sum() + len(y) * lam * np.abs(weights).sum()
    gap = abs(cost + scale * result.fun)
    return np.concatenate([free + level, weights]), bool(gap <= 1e-6 * cost + 1e-13 * scale)
