"""Exercises on errors, capacity and choosing."""

import math

import numpy as np

from ..engine.fitted import lowest
from ..protocols import Array
from .marking import Exercise


def _scaled(parts: tuple[Array, Array], by: Array, axis: int | None = 0, ddof: int = 0) -> Array:
    return (np.array(parts) - by.mean(axis)) / by.std(axis, ddof=ddof)


EXERCISES = [
    Exercise(
        "mean-squared-error",
        lambda rng: [
            (rng.normal(size=shape[0]), rng.normal(size=shape))
            for shape in [(3,), (8,), (5, 1), (2, 1)]
        ],
        lambda y, p: np.mean((y - p.ravel()) ** 2),
        {
            "It fails when the predictions are a column: every target is compared with every "
            "prediction. Look at the shape of the difference.": lambda y, p: np.mean((y - p) ** 2),
            "Your error grows with the number of points. It should be a mean.": (
                lambda y, p: np.sum((y - p.ravel()) ** 2)
            ),
            "You took a square root. The errors in this book have none.": (
                lambda y, p: np.mean((y - p.ravel()) ** 2) ** 0.5
            ),
        },
        "Try targets 1, 2 and predictions 1, 5 by hand, first flat and then as a column.",
    ),
    Exercise(
        "choose-model",
        lambda rng: (
            [
                (np.linspace(1, 0.1, len(errors)), np.array(errors))
                for errors in ([3, 1, 2.0], [4, 3, 2, 2, 5.0], [np.nan, 2, 1, 3], [1, 2, 3.0])
            ]
            + [(np.array([3, 1, 0.1]), np.array([3.1, 1.5, 2]))]
        ),
        lambda train, validation: lowest(validation),
        {
            "You chose by training error, which always favours the most complex model.": (
                lambda train, validation: train.argmin()
            ),
            "You chose a model whose error is NaN. np.argmin stops at the first NaN.": (
                lambda train, validation: validation.argmin()
            ),
            "You chose the smallest gap between the errors. A model can be equally bad on both.": (
                lambda train, validation: lowest(np.abs(validation - train))
            ),
            "On a tie you chose the more complex model.": (
                lambda train, validation: len(train) - 1 - lowest(validation[::-1])
            ),
            "You returned the lowest error. Return its position.": (
                lambda train, validation: np.nanmin(validation)
            ),
        },
        "Try a list with a tie, and one with a NaN.",
    ),
    Exercise(
        "noise-floor",
        lambda rng: [tuple(rng.uniform(0.1, 2, size=2)) for _ in range(4)] + [(0.5, 0.0)],
        lambda noise, offset: noise**2 + offset**2,
        {
            "You give the true curve an error of zero. The points it is scored on are noisy.": (
                lambda noise, offset: offset**2
            ),
            "You added before squaring, as if the noise always pushed the same way as the "
            "offset.": lambda noise, offset: (noise + offset) ** 2,
            "`noise` is a standard deviation, and the error is in squared units.": (
                lambda noise, offset: noise + offset**2
            ),
        },
        "Expand the square of (offset − a point's noise), and average each term.",
    ),
    Exercise(
        "count-units",
        lambda rng: [(1, 10), (2, 2), (10, 2), (3, 4), (5, 3)],
        lambda inputs, degree: math.comb(inputs + degree, degree) - 1,
        {
            "You are one too high: the constant is the bias, and not a unit.": (
                lambda inputs, degree: math.comb(inputs + degree, degree)
            ),
            "You counted each input's powers, but no products of different inputs.": (
                lambda inputs, degree: inputs * degree
            ),
            "You counted only the products of the highest degree.": (
                lambda inputs, degree: math.comb(inputs + degree - 1, degree)
            ),
        },
        "List the units for two inputs at degree 2, and compare.",
    ),
    Exercise(
        "scale-before-split",
        lambda rng: [
            (rng.normal(3, 2, size=(rows, 3)), rng.normal(5, 4, size=(rows, 3)))
            for rows in (4, 6, 9)
        ],
        lambda a, b: _scaled((a, b), a),
        {
            "Each part has its own scale, so one raw input becomes different numbers in training "
            "and in validation.": lambda a, b: [_scaled((x, x), x)[0] for x in (a, b)],
            "All the columns share one mean and deviation. Each input needs its own.": (
                lambda a, b: _scaled((a, b), a, axis=None)
            ),
            "The leak is gone, but you changed the deviation's divisor. Keep numpy's default.": (
                lambda a, b: _scaled((a, b), a, ddof=1)
            ),
        },
        "Change one validation point. Does anything else in the result change?",
        bug=(
            "changing a validation point changes the scaled training points.",
            lambda a, b: _scaled((a, b), np.vstack([a, b])),
        ),
    ),
]
