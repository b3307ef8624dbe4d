"""Exercises on folds, luck and test sets."""

from functools import partial
from typing import Any

import numpy as np

from ..protocols import Array
from .marking import Exercise, Function


def _line(x_train: Array, y_train: Array, x_new: Array) -> Array:
    return np.polyval(np.polyfit(x_train, y_train, 1), x_new)


def _dealt(rng: np.random.RandomState) -> list[tuple[Any, ...]]:
    return [
        (*rng.normal(size=(2, rows)), np.array_split(rng.permutation(rows), folds), _line)
        for rows, folds in [(8, 2), (11, 3), (17, 5)]
    ]


def _fold_errors(
    x: Array, y: Array, folds: list[Array], fit: Function, leak: bool = False
) -> Array:
    errors = []
    for rows in folds:
        rest = np.setdiff1d(np.arange(len(x)), [] if leak else rows)
        errors.append(np.mean((fit(x[rest], y[rest], x[rows]) - y[rows]) ** 2))
    return np.array(errors)


def _cautious(errors: Array, ddof: int = 1, root: bool = True, end: int = 0) -> int:
    mean = errors.mean(axis=0)
    spread = errors[:, mean.argmin()].std(ddof=ddof) / (len(errors) ** 0.5 if root else 1)
    return np.flatnonzero(mean <= mean.min() + spread)[end]


EXERCISES = [
    Exercise(
        "k-fold",
        _dealt,
        lambda *case: _fold_errors(*case).mean(),
        {
            "Your error is too hopeful: each fold is among the points that were fitted.": (
                lambda *case: np.mean(partial(_fold_errors, leak=True)(*case))
            ),
            "Only the last fold counts.": lambda *case: _fold_errors(*case)[-1],
            "You added the folds' errors. Average them.": lambda *case: _fold_errors(*case).sum(),
            "You averaged over points. That is fair, but here each fold counts equally.": (
                lambda *case: np.average(_fold_errors(*case), weights=[len(f) for f in case[2]])
            ),
        },
        "Fit to every row outside a fold, and score on the rows inside it.",
    ),
    Exercise(
        "one-standard-error",
        lambda rng: [
            (
                2
                + np.linspace(-1, 0.7, 200) ** 2
                + 0.3 * rng.normal(size=(folds, 1)) * np.linspace(0.5, 1.5, 200),
            )
            for folds in (3, 5, 10)
        ],
        _cautious,
        {
            "That is the lowest mean error. Move toward simpler models from there.": (
                lambda errors: errors.mean(axis=0).argmin()
            ),
            "You used the folds' standard deviation. Their mean is surer than that.": (
                partial(_cautious, root=False)
            ),
            "You took the most complex model within the limit.": partial(_cautious, end=-1),
            "Nearly. Use the sample standard deviation, with ddof=1.": partial(_cautious, ddof=0),
        },
        "The best model sets one limit for all. Check that your K is the number of folds.",
    ),
    Exercise(
        "winners-luck",
        lambda rng: [(1, 3), (10, 3), (100, 7), (1000, 10)],
        lambda models, points: 1 - (1 - 0.5**points) ** models,
        {
            "That is the chance for one model. More models mean more chances.": (
                lambda models, points: 0.5**points
            ),
            "Your chance can pass 1: it counts twice the cases where two models are lucky.": (
                lambda models, points: models * 0.5**points
            ),
            "That is the chance that none is perfect.": (
                lambda models, points: (1 - 0.5**points) ** models
            ),
        },
        "Start from the chance that one model is not perfect.",
    ),
    Exercise(
        "choosing-on-test",
        lambda rng: [tuple(rng.uniform(size=(2, n))) for n in (3, 8, 20, 50)],
        lambda validation, test: test[validation.argmin()],
        {
            "That is the winner's validation error, which flatters it just as much.": (
                lambda validation, test: validation.min()
            ),
            "That averages over models that you would never use.": lambda _, test: test.mean(),
        },
        "One array should choose the model, and the other should score it.",
        bug=("the validation errors make no difference to it.", lambda _, test: test.min()),
    ),
]
