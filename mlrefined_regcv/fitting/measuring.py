"""From parameters θ to errors. No error includes a penalty.

A model's *error* is the problem's metric if it has one, and otherwise its mean loss. Its *scores*
are its outputs, of shape (rows, outputs): a regression's predictions, or a classifier's log-odds.
"""

from collections.abc import Iterable
from typing import NamedTuple, cast

import numpy as np

from ..engine.arrays import flat_if_one, lowest, row_blocks
from ..engine.progress import until_interrupted
from ..losses import MeanLoss, probabilities
from ..metrics import apply_metric, takes_probabilities
from ..networks import Layers, forward
from ..protocols import Array, Metric
from .problem import Problem, Rows

MOST_AT_ONCE = 64  # models
HIDDEN_OUTPUTS_AT_ONCE = 25_000


class PathErrors(NamedTuple):
    """The errors of a path, with one entry for each λ. The loss breaks a metric's ties."""

    train: Array
    validation: Array
    validation_loss: Array


def error(problem: Problem, theta: Array, rows: Rows) -> float:
    """Return the error of one model on these rows."""
    scores = problem.architecture.scores(theta, rows.x)
    if problem.metric is None:
        return loss_of_scores(problem, scores, rows)
    return _metric_of_scores(problem, problem.metric, scores, rows)


def mean_loss(problem: Problem, theta: Array, rows: Rows) -> float:
    """Return the mean loss of one model on these rows, whatever the metric."""
    scores = problem.architecture.scores(theta, rows.x)
    return loss_of_scores(problem, scores, rows)


def loss_of_scores(problem: Problem, scores: Array, rows: Rows) -> float:
    """Return the mean loss of a model that gives these scores on these rows."""
    if problem.is_built_in:  # the same as below, without the checks of shapes
        return float(cast(MeanLoss, problem.loss).total(rows.targets, scores)) / len(scores)
    return float(problem.loss(rows.targets, scores))


def _metric_of_scores(problem: Problem, metric: Metric, scores: Array, rows: Rows) -> float:
    if not np.isfinite(scores).all():
        return np.nan
    if takes_probabilities(metric):
        predicted = flat_if_one(probabilities(scores))
    else:
        predicted = problem.predictor.predictions(scores)
    return apply_metric(metric, rows.y, predicted)


def train_errors(problem: Problem, thetas: Array) -> Array:
    """Return the training error of each model. `thetas` has shape (models, parameters)."""
    if problem.metric is None:
        return mean_losses(problem, thetas, problem.condensed_train)
    return np.array([error(problem, theta, problem.train) for theta in thetas])


def measure(problem: Problem, thetas: Array) -> Iterable[tuple[float, float, float]]:
    """Return each model's training error, validation error and validation loss."""
    train = train_errors(problem, thetas).tolist()
    rows = problem.validation
    if problem.metric is None:
        losses = mean_losses(problem, thetas, rows).tolist()
        return zip(train, losses, losses, strict=True)

    errors = []
    losses = []
    for theta in thetas:
        scores = problem.architecture.scores(theta, rows.x)
        errors.append(_metric_of_scores(problem, problem.metric, scores, rows))
        losses.append(loss_of_scores(problem, scores, rows))
    return zip(train, errors, losses, strict=True)


def measure_path(problem: Problem, thetas: Array) -> PathErrors:
    """Return the errors of a path's models. With no validation rows, those errors are NaN."""
    if len(problem.data.validation_rows) == 0:
        unknown = np.full(len(thetas), np.nan)
        return PathErrors(train_errors(problem, thetas), unknown, unknown)

    if problem.metric is not None:  # it may be slow, so an interrupt keeps what was measured
        measured: list[tuple[float, float, float]] = []
        with until_interrupted(measured):
            for theta in thetas:
                measured.extend(measure(problem, theta[None]))
        return PathErrors(*np.array(measured).T)

    validation = mean_losses(problem, thetas, problem.validation)
    # Measuring models together changes the last digit. So measure the best one again alone, and
    # its error is exactly what `predict` gives. That can make another the best.
    measured_alone = set()
    best = lowest(validation)
    while best not in measured_alone:
        validation[best] = mean_loss(problem, thetas[best], problem.validation)
        measured_alone.add(best)
        best = lowest(validation)
    return PathErrors(train_errors(problem, thetas), validation, validation)


def models_at_once(problem: Problem) -> int:
    """Return how many of a run's models to measure together, in one pass over the rows."""
    if not problem.is_built_in or problem.metric is not None:
        return 1
    if problem.has_fixed_features:
        return MOST_AT_ONCE
    # Each network has hidden units of its own, and all their outputs must fit in the cache.
    n_rows = len(problem.data.train_rows) + len(problem.data.validation_rows)
    outputs_of_one = n_rows * cast(Layers, problem.architecture).width
    return int(np.clip(HIDDEN_OUTPUTS_AT_ONCE // outputs_of_one, 1, MOST_AT_ONCE))


def losses_of_scores(problem: Problem, all_scores: list[Array], rows: Rows) -> list[float]:
    """Return the `loss_of_scores` of each model: all at once, where that is possible."""
    if len(all_scores) == 1 or not problem.is_built_in:
        return [loss_of_scores(problem, scores, rows) for scores in all_scores]
    totals = cast(MeanLoss, problem.loss).total(rows.targets, np.array(all_scores))
    return (totals / len(rows.x)).tolist()


def mean_losses(problem: Problem, thetas: Array, rows: Rows) -> Array:
    """Return the `mean_loss` of each model: all at once, where that is possible."""
    if len(thetas) == 1 or not problem.is_built_in:
        return np.array([mean_loss(problem, theta, rows) for theta in thetas])
    layers = cast(Layers, problem.architecture)
    loss = cast(MeanLoss, problem.loss)
    if problem.has_fixed_features:
        totals = _total_losses_of_linear_models(layers, loss, thetas, rows)
    else:
        totals = loss.total(rows.targets, layers.scores(thetas, rows.x))
    return totals / len(rows.x)


def _total_losses_of_linear_models(
    layers: Layers, loss: MeanLoss, thetas: Array, rows: Rows
) -> Array:
    """Return each model's summed loss. Side by side, the models are one layer with many outputs."""
    x = rows.x
    [(weights, bias)] = layers.matrices(thetas)
    weights = weights.swapaxes(1, 2).reshape(-1, x.shape[1]).T  # (features, models × outputs)
    used = np.flatnonzero(weights.any(axis=1))
    if 2 * len(used) < x.shape[1]:  # boosting and ℓ₁ leave most features out
        weights = weights[used]
        x = x.take(used, axis=1)

    totals = np.zeros(len(thetas))
    for block in row_blocks(len(x), bias.size, numbers=12_000, fewest_rows=64):
        scores = forward([(weights, bias.ravel())], layers.activations, x[block], {})[-1]
        scores_by_model = scores.reshape(len(scores), len(thetas), -1).swapaxes(0, 1)
        totals += loss.total(rows.targets[block], scores_by_model)
    return totals
