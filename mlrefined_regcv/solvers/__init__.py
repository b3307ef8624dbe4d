"""Complete minimizers of mean loss + λh, and the choice among them."""

from collections.abc import Iterator
from itertools import repeat
from math import nan

from ..checks import Array
from ..losses import LeastAbsolute, LeastSquares, Softmax
from ..problem import Problem
from ..regularizers import L2, TotalVariation
from .design import Design
from .penalty import BUILT_IN, Penalty, Regularizer

__all__ = ["Penalty", "Regularizer", "minimizers"]


def minimizers(
    problem: Problem, penalty: Penalty, lambdas: Array, max_steps: int, seed: int
) -> Iterator[tuple[Array, bool, float]]:
    """For each λ in turn: θ, whether it met the tolerance, and its training loss or else NaN."""
    # Imported here because they bring in scipy, which is slow to load.
    from . import homotopy, interior_point, linear_program, newton, proximal, quasi_newton, ridge

    penalty.check(problem)
    loss, regularizer = type(problem.loss), type(penalty.regularizer)
    solvers = {
        LeastSquares: (ridge, homotopy),
        Softmax: (newton, proximal),
        LeastAbsolute: (interior_point, linear_program),
    }
    if not (problem.has_fixed_units and loss in solvers and regularizer in BUILT_IN):
        for theta, converged in quasi_newton.solve(problem, penalty, lambdas, max_steps, seed):
            yield theta, converged, nan
        return
    for_l2, for_l1 = solvers[loss]
    # At λ = 0 the regularizer plays no part, and the ℓ₂ solvers find the least-norm minimum.
    plain = (lambdas == 0) | (regularizer is L2)
    for solver, grid in (for_l1, lambdas[~plain]), (for_l2, lambdas[plain]):
        if grid.size:
            design = Design(
                problem.train.features,
                has_bias=not penalty.includes_bias,
                differences=regularizer is TotalVariation and solver is for_l1,
            )
            for found in solver.solve(design, problem.train.targets, grid, max_steps):
                losses = repeat(nan) if found.train_loss is None else found.train_loss
                thetas = design.thetas(found.coefficients)
                yield from zip(thetas, found.converged, losses, strict=False)
