"""K-fold selection of λ: every point takes one turn as a validation point."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .data import Split, distinct, require_split
from .engine import checks, doubts
from .engine.fitted import Fitted
from .engine.method import Penalizing
from .engine.penalty import Penalty
from .engine.problem import Part, pose
from .engine.progress import until_interrupted, with_progress
from .losses import Softmax
from .path import DEFAULT_LOSS, DEFAULT_REGULARIZER, follow
from .protocols import Array, Loss, Metric, Model, Regularizer
from .solvers import Task
from .sweep import Sweep


class KFoldSweep(Sweep):
    """A `Sweep` whose validation error is the mean over folds. Made by `k_fold`.

    Its models, and `train_error`, are refitted to all the rows of all the folds.

    Attributes:
        fold_errors: Validation errors, one row per fold and one column per λ.
        fold_rows: The row numbers in each fold.
    """

    def __init__(
        self,
        fitted: Fitted,
        settings: Array,
        train_error: Array,
        fold_errors: Array,
        fold_rows: list[Array],
        converged: Array | None,
        doubts: Sequence[str],
    ) -> None:
        super().__init__(fitted, settings, train_error, fold_errors.mean(axis=0), converged, doubts)
        self.fold_errors, self.fold_rows = fold_errors, fold_rows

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
    model: Model,
    data: Split,
    lambdas: ArrayLike,
    *,
    folds: int = 5,
    regularizer: Regularizer = DEFAULT_REGULARIZER,
    penalize_bias: bool = False,
    max_steps: int = 5000,
    loss: Loss = DEFAULT_LOSS,
    metric: Metric | None = None,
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

    def task_without(held_out: Array) -> Task:
        rest = replace(data, train_rows=np.setdiff1d(pool, held_out), validation_rows=held_out)
        problem = pose(model, rest, loss, metric, standardize)
        return Task(problem, Penalty(regularizer, penalize_bias), max_steps, seed)

    whole = task_without(pool[:0])
    order = checks.random_state(seed).permutation(pool)
    if isinstance(loss, Softmax):
        order = _grouped_by_label(order, data.y[order])
    fold_rows = [np.sort(order[fold::folds]) for fold in range(folds)]

    thetas, converged, train_error = _whole_path(whole, grid, whole.problem.train, progress)
    fold_errors: list[Array] = []
    with until_interrupted(fold_errors):
        for held_out in with_progress(fold_rows, folds, " folds", progress):
            fold = task_without(held_out)
            _, met, errors = _whole_path(fold, grid, fold.problem.validation, False)
            converged &= met
            fold_errors.append(errors)

    converged, found = doubts.about_minima(whole.problem, grid, thetas[-1], converged)
    found += doubts.about_interrupt(len(fold_errors), folds, "folds")
    found += doubts.about_choice(grid, np.mean(fold_errors, axis=0))
    method = Penalizing(f"{folds}-fold path with {whole.penalty.name}", whole.penalty)
    fitted = Fitted(whole.problem, method, dict(enumerate(thetas)))
    finished = np.array(fold_errors), fold_rows[: len(fold_errors)]
    return doubts.announced(KFoldSweep(fitted, grid, train_error, *finished, converged, found))


def _whole_path(task: Task, grid: Array, part: Part, progress: bool) -> list[Array]:
    """Part of one fold's path cannot be averaged with the others, so its interrupt is passed on."""
    found = follow(task, grid, [part], progress)
    if len(found[0]) < len(grid):
        raise KeyboardInterrupt
    return found


def _grouped_by_label(rows: Array, labels: Array) -> Array:
    groups = [rows[labels == label] for label in distinct(labels)]
    for group in groups:
        if len(group) == 1:
            raise ValueError(
                f"Row {group[0]} is the only one with its label in y, so the fold that holds it "
                "out could not learn it. Give each class at least two rows."
            )
    return np.concatenate(groups)
