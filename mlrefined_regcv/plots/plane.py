"""A regularizer's pull, in the plane of a model with two weights."""

from collections.abc import Callable

import numpy as np
from autograd import grad
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..checks import Array
from ..landscape import training_costs
from ..sweep import Sweep
from . import style
from .frames import Move, moving, require_sweep
from .style import BLUE, GREY, INK, LIGHT_BLUE, RED


def pull(ax: Axes, path: Sweep, regularizer: Callable[[Array], float]) -> Move:
    """The regularizer's level sets and downhill arrows, the cost's contours, and the path's route.

    The model must have exactly two weights. The contours hold the bias at its last value.

    >>> path = rc.regularization_path(rc.Polynomial(2), rc.split(*rc.noisy_sinusoid()), [0.1])
    >>> figure, (ax,) = rc.plots.panels(1)
    >>> move = rc.plots.pull(ax, path, rc.L2())
    """
    require_sweep(path)
    if path.weights().size != 2:
        raise ValueError(f"path must have exactly two weights, but has {path.weights().size}.")
    trail = np.array([path.weights(k).ravel() for k in path.kept])
    reach = 1.45 * np.abs(trail[-1]).max() or 1.0
    low = -0.5 * reach + 0.5 * np.where(trail[-1] < 0, -reach, 0)
    xs, ys = (reach / 30 * np.arange(46) + start for start in low)  # a grid that holds both axes
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)

    heights = np.reshape([regularizer(w) for w in grid], (46, 46))
    levels = [regularizer(np.array([size * reach, 0])) for size in (0.2, 0.4, 0.6, 0.8, 1.0)]
    ax.contour(xs, ys, heights, np.unique(levels), colors=style.PALE, linewidths=1)
    tails = low + reach * np.stack(np.meshgrid(*[np.arange(0.13, 1.5, 0.25)] * 2), -1).reshape(
        -1, 2
    )
    slopes = np.array([grad(regularizer)(w) for w in tails])
    arrows = -slopes * 0.13 * reach / (np.hypot(*slopes.T).max() or 1)
    tails, arrows = tails[arrows.any(axis=1)], arrows[arrows.any(axis=1)]
    ax.quiver(
        *tails.T, *arrows.T, color=GREY, angles="xy", scale_units="xy", scale=1, pivot="mid",
        width=0.006, headwidth=4.5, alpha=0.8,
    )  # fmt: skip

    bias = np.ravel(path.bias(-1))
    costs = training_costs(path, [np.append(w, bias) for w in grid]).reshape(46, 46)
    bottom, top = training_costs(path, [np.append(w, bias) for w in (trail[-1], [0, 0])])
    rings = np.unique(bottom + (top - bottom) * np.array([0.12, 0.3, 0.55]) ** 2)
    ax.contour(xs, ys, costs, rings, colors=LIGHT_BLUE, linewidths=1.3)
    ax.plot(*trail.T, color=INK, lw=1.8)
    ax.plot(*trail[-1], "X", color=BLUE, ms=8, mew=0.5)
    ax.plot(0, 0, "+", color=INK, ms=7)

    alt = f"The minimizer runs from {trail[0].round(2)} to {trail[-1].round(2)} as λ falls."
    style.name(ax, "The pull", "w₁", "w₂", alt=f"The plane of two weights. {alt}")
    ax.set(xlim=xs[[0, -1]], ylim=ys[[0, -1]], aspect="equal")
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5]))

    def draw(index: int) -> None:
        ax.plot(*path.weights(index).ravel(), "o", color=RED, mec="white", ms=8, zorder=5)

    return moving(ax, draw, path.best_index)
