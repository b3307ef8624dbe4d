"""Each built-in loss and its slope, for scores of shape (..., points, outputs)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..checks import Array
from ..losses import LeastAbsolute, LeastSquares, Softmax


class Formulas(NamedTuple):
    """The loss summed over points, and its derivative by each score."""

    total: Callable[[Array, Array], Array]
    slope: Callable[[Array, Array], Array]


def probabilities(scores: Array) -> Array:
    """Softmax of the scores; for a single score, the probability of the second class."""
    if scores.shape[-1] == 1:
        return 1 / (1 + np.exp(np.minimum(-scores, 700)))
    exponentials = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def softmax_total(targets: Array, scores: Array) -> Array:
    if scores.shape[-1] == 1:
        wrong = (1 - 2 * targets) * scores
        return (np.maximum(wrong, 0) + np.log1p(np.exp(-np.abs(wrong)))).sum(axis=(-2, -1))
    scores = scores - scores.max(axis=-1, keepdims=True)
    return (np.log(np.exp(scores).sum(axis=-1)) - (targets * scores).sum(axis=-1)).sum(axis=-1)


def _squares_total(targets: Array, scores: Array) -> Array:
    return np.square(scores - targets).sum(axis=(-2, -1))


# Looked up by exact type: a subclass may have changed the formula.
FORMULAS: dict[type, Formulas] = {
    LeastSquares: Formulas(_squares_total, lambda targets, scores: 2 * (scores - targets)),
    LeastAbsolute: Formulas(
        lambda targets, scores: np.abs(scores - targets).sum(axis=(-2, -1)),
        lambda targets, scores: np.sign(scores - targets),
    ),
    Softmax: Formulas(softmax_total, lambda targets, scores: probabilities(scores) - targets),
}
