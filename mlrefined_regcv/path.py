"""Regularizers: each notch of the dial is a complete minimization of g + λh."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .checks import Array
from .data import Split
from .losses import LeastSquares
from .problem import Loss, Problem
from .progress import with_progress
from .regularizers import L2
from .solvers import Penalty, Regularizer, minimizers
from .sweep import Sweep, lowest

DEFAULT_REGULARIZER, DEFAULT_LOSS = L2(), LeastSquares()


def regularization_path(
    model: Any,
    data: Split,
    lambdas: ArrayLike,
    *,
    regularizer: Regularizer = DEFAULT_REGULARIZER,
    penalize_bias: bool = False,
    max_steps: int = 5000,
    loss: Loss = DEFAULT_LOSS,
    metric: Loss | None = None,
    standardize: bool = True,
    seed: int = 0,
    progress: bool = True,
) -> Sweep:
    """Minimize mean training loss + λ · regularizer(weights) for each λ, largest first.

    Interrupting the work returns the λ finished so far, with a warning.

    Args:
        model: A model with more capacity than the data needs.
        data: Made by `split`.
        lambdas: The values of λ, none negative, in any order.
        regularizer: `L2()`, `L1()`, `TotalVariation()`, or any autograd function of the weights.
        penalize_bias: Let the regularizer see the biases too, after the weights. Rarely wise.
        max_steps: The most iterations that an iterative solver may spend from one start.
        loss: What training minimizes.
        metric: `metric(y_true, y_predicted)`, lower being better, to use as the error in place
            of the loss.
        standardize: Scale the inputs by the training rows' mean and standard deviation.
        seed: Fixes the starting weights, where the model needs random ones.
        progress: Show a bar once the work has taken two seconds.

    >>> data = rc.split(*rc.noisy_sinusoid())
    >>> path = rc.regularization_path(rc.Polynomial(10), data, [1000], regularizer=rc.L1())
    >>> int(np.count_nonzero(path.weights()))
    0
    """
    grid = checks.lambda_grid(lambdas)
    problem = Problem(model, data, loss, metric, standardize)
    penalty = Penalty(regularizer, penalize_bias)
    [thetas], [converged], [train] = solve([problem], penalty, grid, max_steps, seed, progress)
    if metric is not None or np.isnan(train).any():
        train = problem.path_errors(thetas, problem.train)
    errors = train, validation_errors(problem, thetas)
    method = f"Regularization path with {penalty.name}"
    path = Sweep(
        problem, method, "λ", grid[: len(thetas)], errors, dict(enumerate(thetas)), converged
    )
    report_doubts(path, len(grid))
    return path


def solve(
    problems: Sequence[Problem],
    penalty: Penalty,
    grid: Array,
    max_steps: int,
    seed: int,
    progress: bool,
) -> list[Array]:
    """The three things that `minimizers` yields, each indexed by problem and then by λ."""
    checks.whole_number("max_steps", max_steps)
    checks.whole_number("seed", seed, least=0)
    size = len(problems) * len(grid) * problems[0].form.size
    checks.fits_in_memory(f"The weights for {len(grid):,} values of λ", size)
    solvers = [minimizers(problem, penalty, grid, max_steps, seed) for problem in problems]
    done = []
    try:
        with np.errstate(all="ignore"):  # a line search may overshoot; solvers judge the outcome
            for solutions in with_progress(zip(*solvers, strict=True), len(grid), " λ", progress):
                done.append(solutions)
    except KeyboardInterrupt:
        if not done:
            raise
    by_problem = [zip(*solutions, strict=True) for solutions in zip(*done, strict=True)]
    return [np.array(part) for part in zip(*by_problem, strict=True)]


def validation_errors(problem: Problem, thetas: Array) -> Array:
    """Scored together for speed; the winner is scored alone, to match `predict` to the last bit."""
    errors = problem.path_errors(thetas, problem.validation)
    rescored = set()
    while problem.metric is None and (best := lowest(errors)) not in rescored:
        errors[best] = problem.error(thetas[best], problem.validation)
        rescored.add(best)
    return errors


def report_doubts(path: Sweep, planned: int) -> None:
    """Warn of anything that makes the path's choice less trustworthy."""
    assert path.converged is not None
    grid, unfinished = path.settings, ~path.converged
    if len(path) < planned:
        path._doubt(
            f"Interrupted after {len(path)} of {planned} values of λ. This is the path so far."
        )
    if grid[-1] == 0 and _has_no_minimum(path):
        path.converged[grid == 0] = unfinished[grid == 0] = False
        path._doubt(
            "At λ = 0 no minimum exists: the training classes are separable, so the cost keeps "
            "falling as the weights grow. That model is only where the solver stopped. Use λ > 0."
        )
    elif grid[-1] == 0 and path.classes is not None and unfinished[-1]:
        unfinished[grid == 0] = False
        path._doubt(
            "At λ = 0 the minimization did not converge. If some training points are separable "
            "from the other classes, no minimum exists: use λ > 0. Otherwise raise max_steps."
        )
    if unfinished.any():
        path._doubt(
            f"The minimization did not converge at {unfinished.sum()} of {len(path)} values of λ, "
            f"the largest being {grid[unfinished][0]:.4g}; see .converged. Raise max_steps, "
            "or use larger λ or a smaller model."
        )
    if not np.isfinite(path.validation_error).all():
        path._doubt("Some validation errors are not finite. Check loss, metric and regularizer.")
    if len(path) < planned or grid[0] == grid[-1]:
        return
    if path.best_setting == grid[0]:
        path._doubt(
            f"The validation error is lowest at the largest λ, {grid[0]:.4g}. "
            "Extend the grid to larger values."
        )
    elif path.best_setting == 0:
        path._doubt("The validation error is lowest at λ = 0: the model may not overfit this data.")
    elif path.best_setting == grid[-1]:
        path._doubt(
            f"The validation error is lowest at the smallest λ, {grid[-1]:.4g}. "
            "Extend the grid to smaller values."
        )


def _has_no_minimum(path: Sweep) -> bool:
    """With every training label right, larger scores always lower the softmax cost."""
    if path.classes is None:
        return False
    problem = path._problem
    labels = problem.predictions(problem.scores(path._theta(-1), problem.train))
    return bool((labels == problem.train.y).all())
