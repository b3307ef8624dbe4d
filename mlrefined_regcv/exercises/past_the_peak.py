"""Exercises on models with more weights than points."""

import numpy as np

from ..protocols import Array
from .cases import Dice
from .exercise import Exercise, Function


def _wide(dice: Dice) -> tuple[Array, Array]:
    rows = dice.count(1, 3)
    return dice.numbers(rows, rows + dice.count(1, 3)), dice.numbers(rows)


def _by_factors(f: Array, y: Array, factors: Function) -> Array:
    u, s, vt = np.linalg.svd(f, full_matrices=False)
    return (factors(s) * (u.T @ y)) @ vt


def _fits_but_is_large(answer: Function) -> bool:
    f, y = _wide(Dice(3))
    w = np.ravel(answer(f.copy(), y.copy()))
    return np.allclose(f @ w, y) and not np.allclose(w, np.linalg.pinv(f) @ y)


EXERCISES = [
    Exercise(
        "shared-weight",
        lambda dice: (dice.between(-5, 5), dice.count(1, 40)),
        lambda y, units: y**2 / units,
        {
            "That puts all the weight on one unit. Sharing it out is cheaper.": (
                lambda y, units: y**2
            ),
            "That is one weight's square. Add up all of them.": lambda y, units: (y / units) ** 2,
            "That is one weight. Return the sum of the squares.": lambda y, units: y / units,
            "You took a square root. The penalty is the squared norm.": (
                lambda y, units: abs(y) / units**0.5
            ),
        },
    ),
    Exercise(
        "least-norm",
        _wide,
        lambda f, y: np.linalg.pinv(f) @ y,
        {
            "That gives one number for each point. Multiply by Fᵀ to get the weights.": (
                lambda f, y: np.linalg.solve(f @ f.T, y)
            ),
            "Fᵀy has the right form, but does not pass through the points.": lambda f, y: f.T @ y,
        },
        symptoms={
            "Your weights pass through the points, but smaller ones do too.": _fits_but_is_large
        },
        tolerance=1e-4,  # so that ridge with a tiny λ passes
    ),
    Exercise(
        "svd-shares",
        lambda dice: (*dice.points(dice.count(2, 4), dice.count(1, 5)), dice.pick(0.01, 0.5, 3)),
        lambda f, y, lam: _by_factors(f, y, lambda s: s / (s**2 + len(y) * lam)),
        {
            "Your penalty is P times too weak: the loss is a mean, and not a sum.": (
                lambda f, y, lam: _by_factors(f, y, lambda s: s / (s**2 + lam))
            ),
            "The denominator is right. But as λ falls, the whole should become 1 / s.": (
                lambda f, y, lam: _by_factors(f, y, lambda s: 1 / (s**2 + len(y) * lam))
            ),
            "That is the shrinkage factor alone. Divide it by s.": (
                lambda f, y, lam: _by_factors(f, y, lambda s: s**2 / (s**2 + len(y) * lam))
            ),
        },
        bug=(
            "for λ above zero, its weights are not the minimum of that cost.",
            lambda f, y, lam: _by_factors(f, y, lambda s: 1 / (s + len(y) * lam)),
        ),
    ),
]
