"""Exercises on descent against ridge, on classifiers, and on other libraries."""

import numpy as np

from ..protocols import Array
from .marking import Exercise


def _losses(scores: Array, labels: Array) -> Array:
    return np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(labels)), labels]


def _through_probabilities(scores: Array, labels: Array) -> float:
    powers = np.exp(scores)
    return -np.mean(np.log(powers[np.arange(len(labels)), labels] / powers.sum(axis=1)))


def _shifted_once(scores: Array, labels: Array) -> float:
    scores = scores - scores.max()
    return np.mean(np.log(np.exp(scores).sum(axis=1)) - scores[np.arange(len(labels)), labels])


EXERCISES = [
    Exercise(
        "descent-from-anywhere",
        lambda rng: [(*rng.normal(size=2), rng.uniform(0.5, 2), 0.05, t) for t in (0, 1, 7, 20)],
        lambda start, w_star, d, alpha, t: w_star + (1 - 2 * alpha * d) ** t * (start - w_star),
        {
            "That is for a start of zero. After no steps you should be at `start`.": (
                lambda start, w_star, d, alpha, t: (1 - (1 - 2 * alpha * d) ** t) * w_star
            ),
            "Your steps are half as long as they should be. The slope is 2d(w − w*).": (
                lambda start, w_star, d, alpha, t: w_star + (1 - alpha * d) ** t * (start - w_star)
            ),
        },
        "Follow the distance w − w*. What does one step do to it?",
    ),
    Exercise(
        "softmax-overflow",
        lambda rng: [
            (rng.normal(size=(4, 3)), np.array([0, 2, 1, 1])),
            (rng.normal(size=(3, 3)) + 1000, np.array([1, 0, 2])),
            (rng.normal(size=(2, 3)) + [[900], [-900]], np.array([2, 0])),
            (np.array([[1000.0, 0], [0, 1]]), np.array([1, 1])),
        ],
        lambda scores, labels: _losses(scores, labels).mean(),
        {
            "You shift all the points by one number, so a point whose scores are all low "
            "underflows. Shift each row.": _shifted_once,
            "The overflow is gone, but a confident mistake has probability 0, and its log is "
            "infinite. Take the log by algebra.": lambda scores, labels: _through_probabilities(
                scores - scores.max(axis=1, keepdims=True), labels
            ),
        },
        "Do not clip, or add a small constant. Being wrong by a score of 1000 costs 1000.",
        bug=("it gives NaN or infinity when scores are large.", _through_probabilities),
    ),
    Exercise(
        "confident-mistakes",
        lambda rng: [(rng.normal(0.5, size=n),) for n in (9, 15, 40)] + [(np.array([1.0, 2.0]),)],
        lambda margins: np.maximum(-margins, 0).mean(),
        {
            "That holds only if every point is right. A wrong one costs more and more.": lambda m: (
                0
            ),
            "That is the share of wrong points. How wrong each is matters too.": (
                lambda margins: np.mean(margins < 0)
            ),
            "You averaged over the wrong points only. The loss is a mean over all of them.": (
                lambda m: -m[m < 0].mean()
            ),
        },
        "For a huge c, what is log(1 + exp(−c·m)) when m is positive? And when it is negative?",
        tolerance=1e-3,
    ),
    Exercise(
        "convert-lambda",
        lambda rng: [(1.0, 100), (0.05, 30), (20.0, 569)],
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
        "Divide their whole cost by a constant, until its first term is our mean loss.",
    ),
]
