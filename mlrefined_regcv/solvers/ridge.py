"""Least squares with ℓ₂, exactly: one factorization serves every λ.

With X = U diag(s) Vᵀ and P points, the minimizer is V diag(s / (s² + Pλ)) Uᵀy.
"""

from collections.abc import Iterator

import numpy as np

from ..protocols import Array
from .axes import principal_axes
from .design import Design
from .task import Minima, Task

WELL_CONDITIONED = 1e7  # past this, forming XᵀX loses digits that we need


def solve(task: Task, lambdas: Array) -> Iterator[Minima]:
    design = Design(task)
    x = design.penalized
    free, y = design.remove_free()
    shifts = len(x) * lambdas[:, None]

    # The smaller Gram matrix has the same s², and is several times quicker than the SVD.
    tall = x.shape[0] > x.shape[1]
    squares, vectors = np.linalg.eigh(x.T @ x if tall else x @ x.T)
    condition = (squares[-1] + shifts[-1, 0]) / max(squares[0] + shifts[-1, 0], 1e-300)
    if 0 < condition < WELL_CONDITIONED:
        directions = vectors if tall else x.T @ vectors
        amounts = vectors.T @ (x.T @ y if tall else y)
    else:
        u, s, directions = principal_axes(design)
        squares, amounts = s**2, s[:, None] * (u.T @ y)

    shrunk = amounts.T[:, None, :] / (squares + shifts)  # (outputs, λ, directions)
    weights = (shrunk @ directions.T).transpose(1, 2, 0)
    frees = np.broadcast_to(free, (len(lambdas), *free.shape))
    coefficients = np.concatenate([frees, weights], axis=1)
    yield design.minima(coefficients, np.isfinite(weights).all(axis=(1, 2)))
