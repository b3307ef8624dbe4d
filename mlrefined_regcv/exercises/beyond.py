"""Exercises on descent against ridge, on classifiers, and on other libraries."""

import numpy as np

from ..protocols import Array
from .cases import Dice
from .exercise import Exercise


def _losses(scores: Array, labels: Array) -> Array:
    return np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(labels)), labels]


def _through_probabilities(scores: Array, labels: Array) -> float:
    powers = np.exp(scores)
    return -np.mean(np.log(powers[np.arange(len(labels)), labels] / powers.sum(axis=1)))


def _scores(dice: Dice) -> tuple[Array, Array]:
    """Ordinary scores, or with some rows far up or down, or with single scores far apart."""
    scores = dice.numbers(dice.count(1, 4), dice.count(2, 4))
    shape = dice.pick((1, 1), (len(scores), 1), scores.shape)
    return scores + 1000 * dice.randint(-1, 2, size=shape), dice.randint(
        scores.shape[1], size=len(scores)
    )


def _shifted_once(scores: Array, labels: Array) -> float:
    scores = scores - scores.max()
    return np.mean(np.log(np.exp(scores).sum(axis=1)) - scores[np.arange(len(labels)), labels])


EXERCISES = [
    Exercise(
        "descent-from-anywhere",
        lambda dice: (
            *dice.numbers(2),
            dice.between(0.5, 2),
            dice.pick(0.05, 0.1, 0.4),
            dice.count(0, 9),
        ),
        lambda start, w_star, d, alpha, t: w_star + (1 - 2 * alpha * d) ** t * (start - w_star),
        {
            "That is for a start of zero. After no steps you should be at `start`.": (
                lambda start, w_star, d, alpha, t: (1 - (1 - 2 * alpha * d) ** t) * w_star
            ),
            "Your steps are half as long as they should be. The slope is 2d(w − w*).": (
                lambda start, w_star, d, alpha, t: w_star + (1 - alpha * d) ** t * (start - w_star)
            ),
        },
    ),
    Exercise(
        "softmax-overflow",
        _scores,
        lambda scores, labels: _losses(scores, labels).mean(),
        {
            "You shift all the points by one number, so a point whose scores are all low "
            "underflows. Shift each row.": _shifted_once,
            "You shift all the points by one number, so a point whose scores are all low gets "
            "0 / 0. Shift each row.": (
                lambda scores, labels: _through_probabilities(scores - scores.max(), labels)
            ),
            "You add the points' losses. Average them.": (
                lambda scores, labels: _losses(scores, labels).sum()
            ),
            "The overflow is gone, but a confident mistake has probability 0, and its log is "
            "infinite. Take the log by algebra.": (
                lambda scores, labels: _through_probabilities(
                    scores - scores.max(axis=1, keepdims=True), labels
                )
            ),
        },
        bug=("it gives NaN or infinity when scores are large.", _through_probabilities),
    ),
    Exercise(
        "confident-mistakes",
        lambda dice: (dice.numbers(dice.count(1, 7)),),
        lambda margins: np.maximum(-margins, 0).mean(),
        {
            "That holds only if every point is right. A wrong one costs more and more.": (
                lambda m: 0
            ),
            "That is the fraction of wrong points. How wrong each is matters too.": (
                lambda margins: np.mean(margins < 0)
            ),
            "You averaged over the wrong points only. The loss is a mean over all of them.": (
                lambda m: -m[m < 0].mean()
            ),
        },
        tolerance=1e-3,
    ),
    Exercise(
        "convert-lambda",
        lambda dice: (dice.between(0.05, 20), dice.count(2, 600)),
        lambda c, points: 1 / (2 * points * c),
        {
            "Twice too large: their penalty has a ½, and ours has none.": lambda c, p: 1 / (p * c),
            "Their loss is a sum and ours a mean, so the number of points must come in.": (
                lambda c, points: 1 / (2 * c)
            ),
            "C is an inverse strength, but there is more to it. Compare both terms.": (
                lambda c, points: 1 / c
            ),
        },
    ),
]
