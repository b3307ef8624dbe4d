"""Ridge with one row left out at a time, from a single factorization.

Leaving row i out divides its residual by 1 − hᵢ, where hᵢ is how much its own target counts in
its own prediction.
"""

import numpy as np

from ..losses import LeastSquares
from ..protocols import Array
from ..regularizers import L2
from ..units import Linear, Polynomial, Sines
from .ridge import WELL_CONDITIONED
from .task import Task


def errors(task: Task, lambdas: Array) -> Array | None:
    """A row for each training row, and a column for each λ. None where the formula does not hold.

    It needs every fold to have the same units, so nothing may be learnt from the rows.
    """
    problem, predictor = task.problem, task.problem.predictor
    is_ridge = type(problem.loss) is LeastSquares and type(task.penalty.regularizer) is L2
    is_plain = predictor.scaling is None and problem.data.x.dtype != object
    if not (is_ridge and is_plain and type(predictor.model) in (Linear, Polynomial, Sines)):
        return None
    if problem.metric is not None or task.penalty.includes_bias:
        return None

    x, y = (values - values.mean(axis=0) for values in problem.train[:2])
    shifts = (len(x) - 1) * lambdas
    tall = x.shape[0] > x.shape[1]
    squares, vectors = np.linalg.eigh(x.T @ x if tall else x @ x.T)
    if not squares[-1] + shifts[-1] < WELL_CONDITIONED * (squares[0] + shifts[-1]):
        return None
    z = x @ vectors if tall else vectors * np.sqrt(np.maximum(squares, 0))  # orthogonal columns
    shrink = 1 / (squares[:, None] + shifts)
    rest = 1 - 1 / len(x) - z**2 @ shrink
    if rest.min() < 1e-6:  # a row that is fitted all but exactly: the division would lose digits
        return None
    total = np.zeros_like(rest)
    for target in y.T:
        total += ((target[:, None] - z @ (shrink * (target @ z)[:, None])) / rest) ** 2
    return total
