"""Exercises on penalties and their paths."""

from functools import partial
from typing import Any

import numpy as np

from ..protocols import Array
from .cases import Dice
from .exercise import Exercise, Function


def _grid(dice: Dice) -> tuple[Array, int, int]:
    """The values need not be evenly spaced, even by ratio."""
    powers = np.sort(dice.permutation(8)[: dice.count(3, 6)] - 4)[::-1]
    grid = dice.choice([1, 1, 2, 5], len(powers)) * 10.0**powers
    return grid, dice.count(1, len(grid) - 2), dice.count(3, 6)


def _ridge(x: Array, y: Array, lambdas: Array, on_bias: int = 0, scale: float = 1) -> Array:
    units = np.column_stack([np.ones(len(x)), x])
    penalty = scale * len(x) * np.diag([on_bias] + [1] * x.shape[1])
    return np.array(
        [np.linalg.solve(units.T @ units + lam * penalty, units.T @ y) for lam in lambdas]
    )


def _shrunk(z: Array, by: float) -> Array:
    return np.sign(z) * np.maximum(np.abs(z) - by, 0)


def _layers(dice: Dice, *sizes: int) -> list[tuple[Array, Array]]:
    shapes = zip(sizes, sizes[1:], strict=False)
    return [(dice.numbers(*shape), dice.numbers(shape[1])) for shape in shapes]


def _notices(answer: Function, layer: int, part: int) -> bool:
    """Whether the penalty changes with one layer's weights (part 0) or its biases (part 1)."""
    before, after = (_layers(Dice(0), 2, 3, 1) for _ in range(2))
    after[layer][part][...] += 1
    return not np.isclose(answer(before), answer(after))


def _two_parts(dice: Dice) -> tuple[Any, ...]:
    columns = dice.count(1, 3)
    train, validation = (dice.points(dice.count(least, 7), columns) for least in (columns + 2, 1))
    return *train, *validation, dice.pick(0.0, 0.1, 1.0, 5.0)


def _score(x: Array, y: Array, x_new: Array, y_new: Array, lam: float, fault: str = "") -> float:
    bias, *weights = _ridge(x, y, np.array([0 if fault == "no penalty" else lam]))[0]
    x_new, y_new = (x, y) if fault == "training" else (x_new, y_new)
    penalty = lam * np.sum(np.square(weights)) * (fault == "penalty")
    return np.mean((bias + x_new @ weights - y_new) ** 2) + penalty


def _pull(x: Array, y: Array) -> Array:
    return 2 * x.T @ (y - y.mean()) / len(y)


EXERCISES = [
    Exercise(
        "total-variation",
        lambda dice: (dice.numbers(dice.count(2, 7)).round(dice.pick(0, 1, 2)),),
        lambda w: np.abs(np.diff(w)).sum(),
        {
            "Your rises and falls cancel each other.": lambda w: np.diff(w).sum(),
            "You took the mean of the differences. Total variation is their sum.": (
                lambda w: np.abs(np.diff(w)).mean()
            ),
            "That is the ℓ₁ norm of the weights, and not of their differences.": (
                lambda w: np.abs(w).sum()
            ),
            "You took the size of the whole sum, so rises and falls cancel first.": (
                lambda w: abs(np.diff(w).sum())
            ),
            "You squared the differences. That smooths weights, but never makes them equal.": (
                lambda w: np.sum(np.diff(w) ** 2)
            ),
            "You count the last weight as a neighbour of the first.": (
                lambda w: np.abs(w - np.roll(w, 1)).sum()
            ),
        },
    ),
    Exercise(
        "ridge-one-weight",
        lambda dice: (*dice.numbers(2, dice.count(2, 6)), dice.pick(0, 0.5, 2, 7)),
        lambda x, y, lam: x @ y / (x @ x + len(x) * lam),
        {
            "Repeating every point changes your answer. The cost is a mean, not a sum.": (
                lambda x, y, lam: x @ y / (x @ x + lam)
            ),
            "λ has no effect: that is plain least squares.": lambda x, y, lam: x @ y / (x @ x),
            "Your penalty is twice too strong. Both terms get a 2 when you differentiate.": (
                lambda x, y, lam: x @ y / (x @ x + 2 * len(x) * lam)
            ),
        },
    ),
    Exercise(
        "ridge-path",
        lambda dice: (
            *dice.points(dice.count(2, 7), dice.count(1, 4)),
            dice.some(4, 20, 3, 0.2, 0.01),
        ),
        _ridge,
        {
            "Your bias shrinks toward zero as λ grows. Leave it out of the penalty.": (
                partial(_ridge, on_bias=1)
            ),
            "Your penalty is P times too weak: you minimized the sum of squares, not the mean.": (
                lambda x, y, lambdas: _ridge(x, y, lambdas, scale=1 / len(x))
            ),
            "The numbers are right, but the bias should come first in each row.": (
                lambda *case: np.roll(_ridge(*case), -1, axis=1)
            ),
        },
    ),
    Exercise(
        "penalty-in-error",
        _two_parts,
        _score,
        {
            "λ now has no effect at all. The fit still needs its penalty.": (
                partial(_score, fault="no penalty")
            ),
            "That is the training error. Score the validation points.": (
                partial(_score, fault="training")
            ),
        },
        bug=(
            "it is right at λ = 0, and too high at every other λ.",
            partial(_score, fault="penalty"),
        ),
    ),
    Exercise(
        "soft-threshold",
        lambda dice: (
            dice.numbers(dice.count(2, 5)).round(dice.pick(0, 1, 2)),
            dice.pick(0, 0.5, 2, 5),
        ),
        lambda z, lam: _shrunk(z, lam / 2),
        {
            "You shrink twice too far. This cost has no ½ in front of the square.": _shrunk,
            "You zero the small values, but leave the large ones as they were.": (
                lambda z, lam: z * (np.abs(z) > lam / 2)
            ),
            "Small values are pushed through zero to the other side. They should stop there.": (
                lambda z, lam: z - np.sign(z) * lam / 2
            ),
            "All your negative values become zero.": lambda z, lam: np.maximum(z - lam / 2, 0),
        },
    ),
    Exercise(
        "network-penalty",
        lambda dice: (_layers(dice, *dice.randint(1, 4, size=dice.count(2, 6))),),
        lambda layers: sum(np.sum(weights**2) for weights, _ in layers),
        {
            "You took a square root. The penalty is the squared norm.": (
                lambda layers: sum(np.sum(weights**2) for weights, _ in layers) ** 0.5
            ),
        },
        symptoms={
            "Your penalty changes when only the output's bias does.": lambda f: _notices(f, -1, 1),
            "Your penalty changes when only a hidden unit's bias does.": (
                lambda f: _notices(f, 0, 1)
            ),
            "Your penalty ignores the inner weights.": lambda f: not _notices(f, 0, 0),
            "Your penalty ignores the outer weights.": lambda f: not _notices(f, -1, 0),
        },
    ),
    Exercise(
        "rescaled-targets",
        lambda dice: (dice.between(0.01, 3), dice.between(0.01, 3), dice.pick(0.5, 3, 10, 1000)),
        lambda ridge, lasso, c: (ridge, lasso * c),
        {
            "Right for squared ℓ₂. But the ℓ₁ penalty does not grow as fast as the loss does.": (
                lambda ridge, lasso, c: (ridge, lasso)
            ),
            "Right for ℓ₁. But the squared ℓ₂ penalty already grows just as the loss does.": (
                lambda ridge, lasso, c: (ridge * c, lasso * c)
            ),
            "Right for ℓ₁. For squared ℓ₂, see how much the penalty itself grows.": (
                lambda ridge, lasso, c: (ridge * c**2, lasso * c)
            ),
            "You allowed for the loss growing, but the weights grow too, and so the penalties.": (
                lambda ridge, lasso, c: (ridge * c**2, lasso * c**2)
            ),
        },
    ),
    Exercise(
        "refine-grid",
        _grid,
        lambda grid, best, count: np.geomspace(grid[best - 1], grid[best + 1], count),
        {
            "Your values are evenly spaced, so nearly all are close to the larger end.": (
                lambda grid, best, count: np.linspace(grid[best - 1], grid[best + 1], count)
            ),
            "You search on one side only. The true best can be on either.": (
                lambda grid, best, count: np.geomspace(grid[best], grid[best + 1], count)
            ),
            "The values are right, but the largest should come first.": (
                lambda grid, best, count: np.geomspace(grid[best + 1], grid[best - 1], count)
            ),
        },
    ),
    Exercise(
        "largest-lambda",
        lambda dice: dice.points(dice.count(2, 7), dice.count(1, 4)),
        lambda x, y: np.abs(_pull(x, y)).max(),
        {
            "Half of what is needed. The slope of a square has a factor 2.": (
                lambda x, y: np.abs(_pull(x, y)).max() / 2
            ),
            "Repeating every point changes your answer. The loss is a mean, not a sum.": (
                lambda x, y: np.abs(_pull(x, y)).max() * len(y)
            ),
            "Adding a constant to y changes your answer. The free bias would absorb it.": (
                lambda x, y: np.abs(2 * x.T @ y / len(y)).max()
            ),
            "Changing the sign of y changes your answer. A weight can leave zero either way.": (
                lambda x, y: _pull(x, y).max()
            ),
        },
    ),
]
