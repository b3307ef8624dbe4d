"""One model against the data, in whichever picture suits the data. Test rows are never drawn."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..checks import Array
from ..data import Split
from ..networks import Autoencoder, Layers
from ..sweep import Sweep
from . import style
from .classes import COLORS, boundary, confusion
from .frames import Move, moving, require_sweep
from .marks import TRAINING, VALIDATION, input_names, sample
from .style import GREY, RED


def fit(ax: Axes, sweep: Sweep, *, color: str = RED) -> Move:
    """A model with its data: a curve for one input, and a boundary for two inputs with classes.

    An autoencoder with two inputs and a code of one shows the curve that it decodes. Other
    classifiers show a confusion matrix, and other regressions predicted against actual values.

    >>> data = rc.split(*rc.noisy_sinusoid())
    >>> path = rc.regularization_path(rc.Polynomial(9), data, [9, 0.01, 0])
    >>> figure, (ax,) = rc.plots.panels(1)
    >>> last_model = rc.plots.fit(ax, path)(-1)
    """
    require_sweep(sweep)
    data, model = sweep.data, sweep._problem.model
    if sweep.classes is not None:
        flat = data.n_inputs == 2 and len(sweep.classes) <= len(COLORS)
        return boundary(ax, sweep, color) if flat else confusion(ax, sweep)
    if isinstance(model, Autoencoder) and (data.n_inputs, model.code) == (2, 1):
        return _decoded_curve(ax, sweep, color)
    if data.n_inputs == 1 and data.y.ndim == 1:
        return _curve(ax, sweep, color)
    return _predicted_against_actual(ax, sweep)


def points(ax: Axes, data: Split, title: str, alt: str) -> None:
    """The training and validation points of a regression with one input."""
    if data.n_inputs != 1 or data.y.ndim != 1:
        raise ValueError("The data must have one input and one output.")
    _scatter(ax, data, np.column_stack([data.x, data.y]).astype(float))
    names = input_names(data)[0], data.target_name or "y"
    about = f"Training and validation points, {names[1]} against {names[0]}."
    style.name(ax, title, *names, alt=f"{about} {alt}")


def _scatter(ax: Axes, data: Split, xy: Array, most: int = 500) -> None:
    parts = [
        xy[sample(rows, most)] for rows in (data.train_rows, data.validation_rows) if len(rows)
    ]
    size = 5.5 if sum(map(len, parts)) < 60 else 3.8
    handles = [
        ax.plot(*part.T, ms=size, **look)[0]
        for part, look in zip(parts, (TRAINING, VALIDATION), strict=False)
    ]
    x, y = np.vstack(parts).T
    ax.set(xlim=style.padded(x, 0.05, 0.05), ylim=style.padded(y, 0.18, 0.3))
    ax.locator_params(nbins=5)
    style.key(ax, handles, ["training", "validation"][: len(parts)])


def _curve(ax: Axes, sweep: Sweep, color: str) -> Move:
    points(ax, sweep.data, "Fit", "The model's curve runs among them.")
    x, (low, high) = np.linspace(*ax.get_xlim(), 400), style.padded(ax.get_ylim(), 50, 50)

    crowded = len(sweep.data.x) > 150  # then the curve goes over the points, or they would hide it

    def draw(index: int) -> None:
        ax.plot(
            x, sweep.predict(x, index).clip(low, high), color=color, lw=2, zorder=2 + 2 * crowded
        )

    return moving(ax, draw, sweep.best_index)


def _decoded_curve(ax: Axes, sweep: Sweep, color: str) -> Move:
    data, problem = sweep.data, sweep._problem
    layers = problem.form
    assert isinstance(layers, Layers)
    _scatter(ax, data, data.x, most=60)
    alt = "Points in the plane, each joined to its reconstruction on the autoencoder's curve."
    style.name(ax, "Decoded curve", *input_names(data), alt=alt)
    shown = data.x[np.append(sample(data.train_rows, 60), sample(data.validation_rows, 60))]
    middle = len(layers.shapes) // 2

    def draw(index: int) -> None:
        theta = sweep._theta(index)
        codes = layers.scores(theta, problem.train.features, slice(middle))
        between = np.quantile(codes, np.linspace(0, 1, 400))[:, None]
        ax.plot(
            *layers.scores(theta, between, slice(middle, None)).T, color=color, lw=1.6, zorder=4
        )
        joins = np.stack([shown, sweep.predict(shown, index), np.nan * shown], axis=1)
        ax.plot(*joins.reshape(-1, 2).T, color=GREY, lw=0.6, zorder=1.5)

    return moving(ax, draw, sweep.best_index)


def _predicted_against_actual(ax: Axes, sweep: Sweep) -> Move:
    data = sweep.data
    most = max(1, 150 // data.y[0].size)
    parts = [sample(rows, most) for rows in (data.train_rows, data.validation_rows) if len(rows)]
    looks: list[dict[str, Any]] = [TRAINING | {"ms": 3.5}, VALIDATION | {"ms": 3.5}]
    limits = style.padded(data.y[np.concatenate(parts)].astype(float), 0.1, 0.1)
    ax.plot(limits, limits, color=GREY, lw=1)
    target = f" {data.target_name}" if data.target_name else ""
    alt = (
        f"Predicted against actual{target}. A perfect model would put every point on the diagonal."
    )
    style.name(ax, "Predictions", f"actual{target}", f"predicted{target}", alt=alt)
    handles = [ax.plot([], [], **look)[0] for look in looks[: len(parts)]]
    ax.set(xlim=limits, ylim=style.padded(limits, 0, 0.12))
    ax.locator_params(nbins=5)
    style.key(ax, handles, ["training", "validation"][: len(parts)])

    def draw(index: int) -> None:
        for rows, look in zip(parts, looks, strict=False):
            predicted = sweep.predict(data.x[rows], index).clip(*limits)  # strays sit on the edge
            ax.plot(data.y[rows].astype(float).ravel(), predicted.ravel(), **look)

    return moving(ax, draw, sweep.best_index)
