"""Exercises on runs: their steps, and when to stop them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..protocols import Array
from .marking import Exercise


def _stop(errors: list[float], patience: int, fault: str = "") -> tuple[int, int]:
    best = waited = 0
    for index in range(1, len(errors)):
        is_low = errors[index] < errors[best] or fault == "ties" and errors[index] == errors[best]
        best = index if is_low else best
        if is_low or fault == "previous" and errors[index] < errors[index - 1]:
            waited = waited if fault == "no reset" else 0
        else:
            waited += 1
        if waited >= patience + (fault == "late"):
            return index, best
    return len(errors) - 1, best


def _descend(
    gradient: Callable[[Array], Array],
    w: Array,
    size: float,
    beta: float,
    steps: int,
    fault: str = "",
) -> Array:
    direction = np.zeros_like(w)
    for _ in range(steps):
        previous = direction * (fault != "forgets")
        direction = beta * previous + (1 - beta if fault == "averages" else 1) * gradient(w)
        w = w - size * (previous if fault == "stale" else direction)
    return w


def _runs(rng: np.random.RandomState) -> list[tuple[Any, ...]]:
    """Descents toward 1 from 0. Validation is best at the start, or some way along."""
    return [
        (lambda w: 2 * (w - 1), lambda w, best=best: np.sum((w - best) ** 2), np.zeros(2), 0.05, 30)
        for best in (0.0, 0.3, 0.55, 0.8)
    ]


def _best(gradient: Any, error: Any, w: Array, size: float, steps: int, fault: str = "") -> Array:
    history = [w]
    for _ in range(steps):
        history.append(history[-1] - size * gradient(history[-1]))
    errors = np.array([error(weights) for weights in history])
    best = int(errors.argmin())
    if fault == "aliased" or fault == "start aliased" and best == 0:
        best = -1
    if fault == "record stands":
        best = np.flatnonzero(errors < errors[0]).max(initial=0)
    return history[best]


EXERCISES = [
    Exercise(
        "patience",
        lambda rng: [
            ([3, 1, 2], 5),
            ([3, 2, 2.5, 1], 1),
            ([5, 2, 4, 3, 2.5, 1, 6], 3),
            ([5, 6, 4, 5, 3, 4, 5, 1], 2),
            ([4, 2, 2, 2, 1], 2),
        ],
        _stop,
        {
            "You wait one measurement too long.": partial(_stop, fault="late"),
            "Any fall restarts your count. Only a new lowest error should.": (
                partial(_stop, fault="previous")
            ),
            "Your count is never restarted, so scattered rises add up to a stop.": (
                partial(_stop, fault="no reset")
            ),
            "You treat an error equal to the lowest as a new low.": partial(_stop, fault="ties"),
            "The two indices are in the wrong order.": lambda e, p: _stop(e, p)[::-1],
        },
        "Trace it by hand on 5, 2, 4, 3, 2.5, 1 with patience 3, and on a list that never stops.",
    ),
    Exercise(
        "momentum",
        lambda rng: [
            (lambda w: w**3 - 1, rng.normal(size=3), 0.05, beta, steps)
            for beta, steps in [(0, 4), (0.5, 1), (0.5, 5), (0.9, 12)]
        ],
        _descend,
        {
            "Momentum has no effect: the direction is forgotten between steps.": (
                partial(_descend, fault="forgets")
            ),
            "You multiply the gradient by 1 − β. Some books do; this rule does not.": (
                partial(_descend, fault="averages")
            ),
            "You step before updating the direction, so the first step goes nowhere.": (
                partial(_descend, fault="stale")
            ),
        },
        "With β = 0 it should be plain gradient descent, for exactly `steps` steps.",
    ),
    Exercise(
        "aliased-best",
        _runs,
        _best,
        {
            "It works unless the start is the best model. Then you return the last weights.": (
                partial(_best, fault="start aliased")
            ),
            "You return the last weights that beat the start. The record to beat must fall too.": (
                partial(_best, fault="record stands")
            ),
        },
        "Are the weights that you return a real copy? A slice is only a view.",
        bug=("it always returns the last weights.", partial(_best, fault="aliased")),
    ),
    Exercise(
        "bagging",
        lambda rng: [(rng.standard_cauchy(size=shape),) for shape in [(3, 5), (4, 4), (7, 2)]],
        lambda predictions: np.median(predictions, axis=0),
        {
            "One wild run drags your result along with it: that is the mean.": (
                lambda predictions: predictions.mean(axis=0)
            ),
            "You combined across the points. Combine across the runs.": (
                lambda predictions: np.median(predictions, axis=1)
            ),
            "With an even number of runs, take the mean of the middle two.": (
                lambda predictions: np.sort(predictions, axis=0)[len(predictions) // 2]
            ),
        },
        "Each point's result should be the middle of the runs' predictions for that point.",
    ),
    Exercise(
        "largest-steplength",
        lambda rng: [(rng.uniform(0.1, 9, size=n),) for n in (1, 2, 5, 8)],
        lambda d: 1 / d.max(),
        {
            "Twice too large. The slope of d·w² has a factor 2.": lambda d: 2 / d.max(),
            "That step lands on the steepest parabola's bottom. Longer ones still converge, by "
            "zigzagging.": lambda d: 0.5 / d.max(),
            "You used the flattest parabola. Which one blows up first?": lambda d: 1 / d.min(),
        },
        "Write one step as w ← (factor) × w. When does every weight shrink in size?",
    ),
    Exercise(
        "steps-to-best",
        lambda rng: [(900, 0.04, 0.02), (300, 0.01, 0.03), (1200, 0.02, 0.005), (500, 0.01, 0.01)],
        lambda step, old, new: step * old / new,
        {
            "You predict no change, but shorter steps cover less ground.": lambda step, old, new: (
                step
            ),
            "It is the wrong way round: longer steps arrive sooner.": (
                lambda step, old, new: step * new / old
            ),
        },
        "With small steps, the route is the same. What fixes how far along it you are?",
        tolerance=0.02,
    ),
]
