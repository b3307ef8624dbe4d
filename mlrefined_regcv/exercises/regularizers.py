"""Exercises on penalties and their paths."""

from functools import partial
from typing import Any

import numpy as np

from ..protocols import Array
from .marking import Exercise, Function


def _points(rng: np.random.RandomState, rows: int, columns: int) -> tuple[Array, Array]:
    x = rng.normal(1, size=(rows, columns))
    return x, 4 + x @ rng.normal(size=columns) + rng.normal(size=rows)


def _ridge(x: Array, y: Array, lambdas: Array, on_bias: int = 0, scale: float = 1) -> Array:
    units = np.column_stack([np.ones(len(x)), x])
    penalty = scale * len(x) * np.diag([on_bias] + [1] * x.shape[1])
    return np.array(
        [np.linalg.solve(units.T @ units + lam * penalty, units.T @ y) for lam in lambdas]
    )


def _shrunk(z: Array, by: float) -> Array:
    return np.sign(z) * np.maximum(np.abs(z) - by, 0)


def _layers(rng: np.random.RandomState, *sizes: int) -> list[tuple[Array, Array]]:
    shapes = zip(sizes, sizes[1:], strict=False)
    return [(rng.normal(size=shape), rng.normal(size=shape[1])) for shape in shapes]


def _notices(answer: Function, layer: int, part: int) -> bool:
    """Whether the penalty changes with one layer's weights (part 0) or its biases (part 1)."""
    before, after = (_layers(np.random.RandomState(0), 2, 3, 1) for _ in range(2))
    after[layer][part][...] += 1
    return not np.isclose(answer(before), answer(after))


def _two_parts(rng: np.random.RandomState) -> list[tuple[Any, ...]]:
    return [(*_points(rng, 12, 3), *_points(rng, 5, 3), lam) for lam in (0.0, 0.1, 1.0, 5.0)]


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
        lambda rng: [(rng.normal(size=n),) for n in (2, 3, 6, 9)] + [(np.full(4, 2.5),)],
        lambda w: np.abs(np.diff(w)).sum(),
        {
            "Your rises and falls cancel each other.": lambda w: np.diff(w).sum(),
            "You squared the differences. That smooths weights, but never makes them equal.": (
                lambda w: np.sum(np.diff(w) ** 2)
            ),
            "You count the last weight as a neighbour of the first.": (
                lambda w: np.abs(w - np.roll(w, 1)).sum()
            ),
        },
        "Equal weights should cost nothing, however large they are.",
    ),
    Exercise(
        "ridge-one-weight",
        lambda rng: [(*rng.normal(size=(2, n)), lam) for n, lam in [(3, 0), (4, 0.5), (9, 2)]],
        lambda x, y, lam: x @ y / (x @ x + len(x) * lam),
        {
            "Repeating every point changes your answer. The cost is a mean, not a sum.": (
                lambda x, y, lam: x @ y / (x @ x + lam)
            ),
            "Your penalty is twice too strong. Both terms get a 2 when you differentiate.": (
                lambda x, y, lam: x @ y / (x @ x + 2 * len(x) * lam)
            ),
        },
        "At λ = 0 it should be least squares, and for a huge λ it should vanish.",
    ),
    Exercise(
        "ridge-path",
        lambda rng: [
            (*_points(rng, rows, columns), np.array([3, 0.2, 0.01]))
            for rows, columns in [(10, 1), (20, 4), (5, 8)]
        ],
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
        "For a huge λ the weights should vanish, and the bias be the mean of y.",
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
        "The starter's fit was right. Look only at what is returned.",
        bug=(
            "it is right at λ = 0, and too high at every other λ.",
            partial(_score, fault="penalty"),
        ),
    ),
    Exercise(
        "soft-threshold",
        lambda rng: [(2 * rng.normal(size=12), lam) for lam in (0, 0.5, 2, 4)],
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
        "Minimize separately over w > 0 and w < 0. If neither has a level point, what is left?",
    ),
    Exercise(
        "network-penalty",
        lambda rng: [(_layers(rng, *sizes),) for sizes in [(1, 4, 1), (2, 3, 1), (3, 4, 5, 2)]],
        lambda layers: sum(np.sum(weights**2) for weights, _ in layers),
        {
            "You took a square root. The penalty is the squared norm.": (
                lambda layers: sum(np.sum(weights**2) for weights, _ in layers) ** 0.5
            ),
        },
        "Every entry of every weight matrix should count once, squared.",
        symptoms={
            "Your penalty changes when only the output's bias does.": lambda f: _notices(f, -1, 1),
            "Your penalty changes when only a hidden unit's bias does.": lambda f: _notices(
                f, 0, 1
            ),
            "Your penalty ignores the inner weights.": lambda f: not _notices(f, 0, 0),
            "Your penalty ignores the outer weights.": lambda f: not _notices(f, -1, 0),
        },
    ),
    Exercise(
        "rescaled-targets",
        lambda rng: [(0.1, 0.3, 10), (2.0, 0.05, 0.5), (0.02, 0.7, 1000)],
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
        "The same fit needs weights c times as large. How much does each term of the cost grow?",
    ),
    Exercise(
        "refine-grid",
        lambda rng: [
            (np.geomspace(100, 1e-4, size), best, count)
            for size, best, count in [(4, 1, 5), (7, 3, 9), (7, 5, 3)]
        ],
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
        "The ends should be the best value's two neighbours.",
    ),
    Exercise(
        "largest-lambda",
        lambda rng: [
            (x, sign * y) for x, y in (_points(rng, 9, 3), _points(rng, 20, 6)) for sign in (1, -1)
        ],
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
        "With all weights zero, what is the bias, and what is the loss's slope in each weight?",
    ),
]
