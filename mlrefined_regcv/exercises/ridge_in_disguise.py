"""Exercises on priors, dropout and the elastic net."""

import numpy as np

from ..protocols import Array
from .cases import Dice
from .exercise import Exercise


def _elastic(z: Array, cut: float, divisor: float) -> Array:
    return np.sign(z) * np.maximum(abs(z) - cut, 0) / divisor


def _units(dice: Dice) -> tuple[Array, Array, float, bool]:
    count = dice.count(2, 5)
    coins = (dice.randint(100, size=count) + 0.5) / 100  # never exactly p
    return dice.numbers(count), coins, dice.pick(0.1, 0.25, 0.5, 0.8), dice.pick(True, True, False)


EXERCISES = [
    Exercise(
        "laplace-prior",
        lambda dice: (dice.between(0.1, 3), dice.between(0.1, 3), dice.count(2, 100)),
        lambda sigma, b, points: 2 * sigma**2 / (points * b),
        {
            "Half of what is needed. The normal density has 2σ² below the square.": (
                lambda sigma, b, points: sigma**2 / (points * b)
            ),
            "Our loss is a mean, so the number of points must come in.": (
                lambda sigma, b, points: 2 * sigma**2 / b
            ),
            "That is for a normal prior. This one has |w| / b, with no square and no 2.": (
                lambda sigma, b, points: sigma**2 / (points * b**2)
            ),
            "`sigma` is a standard deviation. The density has its square.": (
                lambda sigma, b, points: 2 * sigma / (points * b)
            ),
        },
    ),
    Exercise(
        "elastic-threshold",
        lambda dice: (
            dice.numbers(dice.count(2, 5)).round(dice.pick(0, 2)),
            dice.pick(0, 0.5, 2, 5),
            dice.pick(0, 0.2, 0.5, 1),
        ),
        lambda z, lam, mix: _elastic(z, lam * mix / 2, 1 + lam * (1 - mix)),
        {
            "The zeros are right, but the ℓ₂ part should also shrink what is left.": (
                lambda z, lam, mix: _elastic(z, lam * mix / 2, 1)
            ),
            "Your threshold is twice too large. This cost has no ½ in front of the square.": (
                lambda z, lam, mix: _elastic(z, lam * mix, 1 + lam * (1 - mix))
            ),
            "Small values are pushed through zero to the other side. They should stop there.": (
                lambda z, lam, mix: (z - np.sign(z) * lam * mix / 2) / (1 + lam * (1 - mix))
            ),
            "All your negative values become zero.": (
                lambda z, lam, mix: _elastic(np.maximum(z, 0), lam * mix / 2, 1 + lam * (1 - mix))
            ),
            "You swapped the two fractions. `mix` goes with ℓ₁.": (
                lambda z, lam, mix: _elastic(z, lam * (1 - mix) / 2, 1 + lam * mix)
            ),
            "You shrink and then threshold, which zeroes too much. Threshold first.": (
                lambda z, lam, mix: _elastic(z / (1 + lam * (1 - mix)), lam * mix / 2, 1)
            ),
            "The ℓ₂ part is twice too strong. Both squares get a 2 when you differentiate.": (
                lambda z, lam, mix: _elastic(z, lam * mix / 2, 1 + 2 * lam * (1 - mix))
            ),
        },
    ),
    Exercise(
        "dropout-scale",
        _units,
        lambda h, coins, p, training: h * (coins > p) / (1 - p) if training else h,
        {
            "You divide by the probability of being dropped. Use that of being kept.": (
                lambda h, coins, p, training: h * (coins > p) / p if training else h
            ),
            "You made the kept units smaller still. Divide; do not multiply.": (
                lambda h, coins, p, training: h * (coins > p) * (1 - p) if training else h
            ),
            "Units are dropped in predictions too. Those should use them all, as they are.": (
                lambda h, coins, p, training: h * (coins > p) / (1 - p)
            ),
            "You shrink the predictions instead. That works too, but here they must not change.": (
                lambda h, coins, p, training: h * (coins > p) if training else h * (1 - p)
            ),
            "You keep the units that should be dropped. Keep those whose coin is above p.": (
                lambda h, coins, p, training: h * (coins < p) / (1 - p) if training else h
            ),
            "You rescale the predictions as well, so they are too large.": (
                lambda h, coins, p, training: (h * (coins > p) if training else h) / (1 - p)
            ),
        },
        bug=(
            "on average the units are smaller in training than in predictions.",
            lambda h, coins, p, training: h * (coins > p) if training else h,
        ),
    ),
]
