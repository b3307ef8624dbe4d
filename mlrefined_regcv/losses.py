"""Losses say how wrong predictions are. Each is called as `loss(y_true, y_predicted)`."""

from dataclasses import dataclass
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd.tracer import isbox
from numpy.typing import ArrayLike

from .protocols import Array


def _same_shape(y_true: ArrayLike, y_predicted: ArrayLike) -> None:
    if anp.shape(y_true) != anp.shape(y_predicted):
        raise ValueError(
            f"y_true has shape {anp.shape(y_true)} but the predictions have shape "
            f"{anp.shape(y_predicted)}. Reshape one, or every pair would be compared."
        )


def _columns(values: Array) -> Array:
    """One row per point. `values` may be a list, a pandas object, or autograd's stand-in."""
    return (values if isbox(values) else np.asarray(values)).reshape(len(values), -1)


class MeanLoss:
    """A loss that is a mean over points.

    Each one below is defined by its `total`. That takes arrays of shape
    (..., points, outputs), so that it can measure a whole stack of models at once.
    """

    def __call__(self, y_true: Array, y_predicted: Array) -> Any:
        _same_shape(y_true, y_predicted)
        targets, scores = (_columns(values) for values in (y_true, y_predicted))
        return self.total(targets, scores) / len(targets)

    def total(self, targets: Array, scores: Array) -> Array:
        """The loss summed over points."""
        raise NotImplementedError

    def slope(self, targets: Array, scores: Array) -> Array:
        """The derivative of `total` by each score, where backpropagation starts."""
        raise NotImplementedError


@dataclass(frozen=True)
class LeastSquares(MeanLoss):
    """The mean over points of (prediction − target)², summed over outputs.

    >>> float(rc.LeastSquares()([1, 2], [1, 5]))
    4.5
    """

    def total(self, targets: Array, scores: Array) -> Array:
        return ((scores - targets) ** 2).sum(axis=(-2, -1))

    def slope(self, targets: Array, scores: Array) -> Array:
        return 2 * (scores - targets)


@dataclass(frozen=True)
class LeastAbsolute(MeanLoss):
    """The mean over points of abs(prediction − target), summed over outputs.

    An outlier pulls on the fit no harder than any other point.

    >>> float(rc.LeastAbsolute()([1, 2], [1, 5]))
    1.5
    """

    def total(self, targets: Array, scores: Array) -> Array:
        miss = scores - targets  # autograd's second derivative of abs() is noise, and of this 0
        return (miss * anp.sign(miss)).sum(axis=(-2, -1))

    def slope(self, targets: Array, scores: Array) -> Array:
        return np.sign(scores - targets)


@dataclass(frozen=True)
class Softmax(MeanLoss):
    """The mean over points of −log(probability of the true class). Makes the model a classifier.

    With two classes the model has one score, the log-odds of the second label in sorted order.
    With more, it has one score per class. Called alone, it takes the scores, and a `y_true` of
    the same shape that is 1 at the true class and 0 elsewhere.

    >>> float(rc.Softmax()([[0, 1, 0]], [[1000, 0, -1000]]))
    1000.0
    """

    def total(self, targets: Array, scores: Array) -> Array:
        xp = anp if isbox(scores) else np  # the same functions, and numpy's are quicker
        # Both forms take out the largest exponent first, so that exp cannot overflow.
        if scores.shape[-1] == 1:
            wrong = (1 - 2 * targets) * scores  # the wrong class's lead; the loss is log(1 + e^it)
            top = wrong * (wrong > 0)
            return (top + xp.log1p(xp.exp(wrong - 2 * top))).sum(axis=(-2, -1))
        scores = scores - scores.max(axis=-1, keepdims=True)
        each = xp.log(xp.exp(scores).sum(axis=-1)) - (targets * scores).sum(axis=-1)
        return each.sum(axis=-1)

    def slope(self, targets: Array, scores: Array) -> Array:
        return probabilities(scores) - targets


def probabilities(scores: Array) -> Array:
    """Softmax of the scores; for a single score, the probability of the second class."""
    if scores.shape[-1] == 1:
        return 1 / (1 + np.exp(np.minimum(-scores, 700)))
    exponentials = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def misclassification(y_true: ArrayLike, y_predicted: ArrayLike) -> float:
    """The fraction of labels that are wrong. It has no gradient, so use it as `metric=`.

    >>> rc.misclassification(["cat", "dog"], ["cat", "cat"])
    0.5
    """
    _same_shape(y_true, y_predicted)
    return float(np.mean(np.asarray(y_true) != np.asarray(y_predicted)))
