"""Losses say how wrong predictions are. Each is called as `loss(y_true, y_predicted)`."""

from dataclasses import dataclass

import autograd.numpy as anp
import numpy as np
from numpy.typing import ArrayLike

from .checks import Array


def _same_shape(y_true: ArrayLike, y_predicted: ArrayLike) -> None:
    if anp.shape(y_true) != anp.shape(y_predicted):
        raise ValueError(
            f"y_true has shape {anp.shape(y_true)} but the predictions have shape "
            f"{anp.shape(y_predicted)}. Reshape one, or every pair would be compared."
        )


@dataclass(frozen=True)
class LeastSquares:
    """The mean over points of (prediction − target)², summed over outputs.

    >>> float(rc.LeastSquares()([1, 2], [1, 5]))
    4.5
    """

    def __call__(self, y_true: Array, y_predicted: Array) -> float:
        _same_shape(y_true, y_predicted)
        return anp.sum(anp.subtract(y_predicted, y_true) ** 2) / len(y_true)


@dataclass(frozen=True)
class LeastAbsolute:
    """The mean over points of abs(prediction − target), summed over outputs.

    An outlier pulls on the fit no harder than any other point.

    >>> float(rc.LeastAbsolute()([1, 2], [1, 5]))
    1.5
    """

    def __call__(self, y_true: Array, y_predicted: Array) -> float:
        _same_shape(y_true, y_predicted)
        return anp.sum(anp.abs(anp.subtract(y_predicted, y_true))) / len(y_true)


@dataclass(frozen=True)
class Softmax:
    """The mean over points of −log(probability of the true class). Makes the model a classifier.

    With two classes the model has one score, the log-odds of the second label in sorted order.
    With more, it has one score per class. Called alone, it takes the scores, and a `y_true` of
    the same shape that is 1 at the true class and 0 elsewhere.

    >>> float(rc.Softmax()([[0, 1, 0]], [[1000, 0, -1000]]))
    1000.0
    """

    def __call__(self, y_true: Array, y_predicted: Array) -> float:
        _same_shape(y_true, y_predicted)
        truth = np.reshape(y_true, (len(y_true), -1))
        scores = anp.reshape(y_predicted, truth.shape)
        if truth.shape[1] == 1:
            return anp.mean(anp.logaddexp(0, (1 - 2 * truth) * scores))
        scores = scores - anp.max(scores, axis=1, keepdims=True)  # so that exp cannot overflow
        return anp.mean(anp.log(anp.sum(anp.exp(scores), axis=1)) - anp.sum(truth * scores, axis=1))


def misclassification(y_true: ArrayLike, y_predicted: ArrayLike) -> float:
    """The fraction of labels that are wrong. It has no gradient, so use it as `metric=`.

    >>> rc.misclassification(["cat", "dog"], ["cat", "cat"])
    0.5
    """
    _same_shape(y_true, y_predicted)
    return float(np.mean(np.asarray(y_true) != np.asarray(y_predicted)))
