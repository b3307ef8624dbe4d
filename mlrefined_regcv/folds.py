"""K-fold selection of λ: every point takes one turn as a validation point."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .checks import Array
from .data import Split, distinct, require_split
from .losses import Softmax
from .path import DEFAULT_LOSS, DEFAULT_REGULARIZER, report_doubts, solve
from .problem import Loss, Problem
from .solvers import Penalty, Regularizer
from .sweep import Sweep


class KFoldSweep(Sweep):
    """A `Sweep` whose validation error is the mean over folds. Made by `k_fold`.

    Its models, and `train_error`, are refitted to all the rows of all the folds.

    Attributes:
        fold_errors: Validation errors, one row per fold and one column per λ.
        fold_rows: The row numbers in each fold.
    """

    fold_errors: Array
    fold_rows: list[Array]

    @property
    def standard_error(self) -> Array:
        """For each λ, the folds' sample standard deviation over √K."""
        return self.fold_errors.std(axis=0, ddof=1) / np.sqrt(len(self.fold_errors))

    @property
    def one_standard_error_index(self) -> int:
        """The simplest model whose error is within one standard error of the lowest."""
        limit = self.validation_error[self.best_index] + self.standard_error[self.best_index]
        return int(np.argmax(self.validation_error <= limit))


def k_fold(
    model: Any,
    data: Split,
    lambdas: ArrayLike,
    *,
    folds: int = 5,
    regularizer: Regularizer = DEFAULT_REGULARIZER,
    penalize_bias: bool = False,
    max_steps: int = 5000,
    loss: Loss = DEFAULT_LOSS,
    metric: Loss | None = None,
    standardize: bool = True,
    seed: int = 0,
    progress: bool = True,
) -> KFoldSweep:
    """Pool the training and validation rows, deal them into `folds`, and validate on each in turn.

    Test rows stay out. Each fold learns its own scaling, and classes are dealt evenly. `seed` also
    fixes the deal; the other keywords are those of `regularization_path`.

    >>> data = rc.split(*rc.noisy_sinusoid(60))
    >>> path = rc.k_fold(rc.Polynomial(10), data, np.geomspace(10, 1e-6, 30))
    >>> path.fold_errors.shape, path.one_standard_error_index <= path.best_index
    ((5, 30), True)
    """
    grid = checks.lambda_grid(lambdas)
    require_split(data)
    pool = np.union1d(data.train_rows, data.validation_rows)
    if checks.whole_number("folds", folds, least=2) > len(pool):
        raise ValueError(f"folds is {folds}, but there are only {len(pool)} rows to deal.")

    def problem_without(held_out: Array) -> Problem:
        rest = replace(data, train_rows=np.setdiff1d(pool, held_out), validation_rows=held_out)
        return Problem(model, rest, loss, metric, standardize)

    whole = problem_without(pool[:0])
    checks.fits_in_memory(f"{folds} folds", (folds + 1) * whole.numbers_per_model(len(pool)))
    order = checks.random_state(seed).permutation(pool)
    if isinstance(loss, Softmax):
        order = _grouped_by_label(order, data.y[order])
    fold_rows = [np.sort(order[fold::folds]) for fold in range(folds)]
    problems = [problem_without(rows) for rows in fold_rows]

    penalty = Penalty(regularizer, penalize_bias)
    thetas, converged, _ = solve([*problems, whole], penalty, grid, max_steps, seed, progress)
    fold_errors = np.array(
        [fold.path_errors(thetas[k], fold.validation) for k, fold in enumerate(problems)]
    )
    path = KFoldSweep(
        whole,
        f"{folds}-fold path with {penalty.name}",
        "λ",
        grid[: thetas.shape[1]],
        (whole.path_errors(thetas[-1], whole.train), fold_errors.mean(axis=0)),
        dict(enumerate(thetas[-1].copy())),
        np.logical_and.reduce(converged),
    )
    path.fold_errors, path.fold_rows = fold_errors, fold_rows
    report_doubts(path, len(grid))
    return path


def _grouped_by_label(rows: Array, labels: Array) -> Array:
    groups = [rows[labels == label] for label in distinct(labels)]
    for group in groups:
        if len(group) == 1:
            raise ValueError(
                f"Row {group[0]} is the only one with its label in y, so the fold that holds it "
                "out could not learn it. Give each class at least two rows."
            )
    return np.concatenate(groups)
