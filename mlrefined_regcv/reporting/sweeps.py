"""Putting a finished path or run into a `Sweep`. Nothing is fitted or chosen here."""

from collections.abc import Mapping
from dataclasses import replace
from sys import intern

import numpy as np

from ..engine.history import History
from ..fitting.cost import Penalty
from ..fitting.measuring import PathErrors
from ..fitting.minimizing import PathMinima
from ..fitting.problem import Problem
from ..fitting.run_settings import RunSettings
from ..protocols import Array, Optimizer
from ..regularizers import name_of
from ..sweep import PATH, STOPPING, Sweep, SweepInfo, label
from ..trained import Trained
from . import advice


def path_as_sweep(
    problem: Problem,
    penalty: Penalty,
    grid: Array,
    minima: PathMinima,
    errors: PathErrors,
    best: int,
    *,
    is_default_grid: bool,
    is_validated: bool,
) -> Sweep:
    """Return the λ of `grid` that were measured, which are all of them but for an interrupt."""
    count = len(errors.validation)
    lambdas = grid[:count]
    converged, messages = advice.about_minima(
        minima.lambdas, minima.converged, minima.separates_classes
    )
    if is_validated:
        messages += advice.about_choice(grid, errors.validation, best, is_default_grid)
    info = SweepInfo(
        method=PATH,
        title=f"Regularization path with {penalty.name}",
        data=problem.data,
        loss=problem.loss,
        metric=problem.metric,
        regularizer=penalty.regularizer,
        penalize_bias=penalty.includes_bias,
        standardized_penalty=not problem.has_fixed_features,
        interrupted=count < len(grid),
    )
    thetas = dict(enumerate(minima.thetas[:count]))
    return Sweep(
        info=info,
        settings=lambdas,
        train_error=errors.train[:count],
        validation_error=errors.validation,
        best_index=best,
        models=_models(problem, thetas, PATH, lambdas),
        converged=converged[:count],
        doubts=messages,
    )


def run_as_sweep(
    history: History, problem: Problem, settings: RunSettings, optimizer: Optimizer
) -> Sweep:
    """Return the measurements in `history`, with the models whose weights it kept."""
    count = len(history)
    steps = np.minimum(np.arange(count) * settings.measure_every, settings.steps)
    train = np.array(history.train[:count])
    validation = np.array(history.validation[:count])
    best = history.best.position
    planned_steps = steps[-1] if history.has_stopped else settings.steps
    step_size = getattr(optimizer, "step_size", None)

    title = f"Early stopping with {optimizer!r}"
    if settings.regularizer is not None:
        title += f" and {name_of(settings.regularizer)} at λ = {settings.strength:g}"
    info = SweepInfo(
        method=STOPPING,
        title=title,
        data=problem.data,
        loss=problem.loss,
        metric=problem.metric,
        regularizer=settings.regularizer,
        standardized_penalty=not problem.has_fixed_features,
        interrupted=bool(steps[-1] < planned_steps),
    )
    return Sweep(
        info=info,
        settings=steps,
        train_error=train,
        validation_error=validation,
        best_index=best,
        models=_models(problem, history.thetas(), STOPPING, steps),
        converged=None,
        doubts=advice.about_run(steps, train, validation, best, planned_steps, step_size),
    )


def note_folds(sweep: Sweep, finished: int, planned: int) -> None:
    """Say in the sweep's title how many folds it had, and warn if some were not finished."""
    title = sweep.info.title.removeprefix("Regularization ")
    sweep.info = replace(
        sweep.info,
        title=f"{finished}-fold {title[0].lower()}{title[1:]}",
        interrupted=sweep.info.interrupted or finished < planned,
    )
    sweep.doubts = (*advice.about_interrupt(finished, planned, "folds"), *sweep.doubts)


def _models(
    problem: Problem, thetas: Mapping[int, Array], method: str, settings: Array
) -> dict[int, Trained]:
    """Return a `Trained` model for each θ, under the same index."""
    listed = settings.tolist()
    models = {}
    for index, theta in thetas.items():
        name = intern(label(method, listed[index]))  # so that many runs share one copy of it
        models[index] = Trained(problem.predictor, theta, name)
    return models
